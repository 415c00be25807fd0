"""What the engine knows of classes that declare fields: dataclasses, attrs, pydantic, SQLAlchemy and Django."""

from __future__ import annotations

import sys

from jsengine.api.errors import Misuse, Unconvertible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from jsengine.api.values.converters import Converters

ORM_PACKAGES = ("sqlalchemy", "django")


def package_of(thing: object) -> str:
    module = getattr(thing, "__module__", None)
    return module.partition(".")[0] if isinstance(module, str) else ""


def is_record(cls: type) -> bool:
    """A dataclass or an attrs class."""
    return hasattr(cls, "__dataclass_fields__") or hasattr(cls, "__attrs_attrs__")


def is_first_pydantic_model(cls: type) -> bool:
    """Of pydantic 1, which later versions still hold as `pydantic.v1`."""
    return hasattr(cls, "__exclude_fields__") and hasattr(cls, "parse_obj")


def is_model(cls: type) -> bool:
    """A model or dataclass of pydantic's."""
    return hasattr(cls, "__pydantic_decorators__") or is_first_pydantic_model(cls)


def is_mapped(cls: type) -> bool:
    """A model of SQLAlchemy's or Django's."""
    return hasattr(cls, "__mapper__") or hasattr(getattr(cls, "_meta", None), "concrete_fields")


def record_fields(cls: Any) -> list[Any]:
    if hasattr(cls, "__attrs_attrs__"):
        return list(cls.__attrs_attrs__)
    return list(sys.modules["dataclasses"].fields(cls))


def has_default(field: Any) -> bool:
    """Of a record's field."""
    if hasattr(field, "default_factory"):
        missing = sys.modules["dataclasses"].MISSING
        return field.default is not missing or field.default_factory is not missing
    return field.default is not sys.modules["attr"].NOTHING


def model_fields(cls: Any) -> dict[str, Any]:
    """pydantic's FieldInfo of each."""
    if is_first_pydantic_model(cls):
        return {name: field.field_info for name, field in cls.__fields__.items()}
    return getattr(cls, "__pydantic_fields__", None) or getattr(cls, "model_fields", {})


def computed_fields(cls: Any) -> list[str]:
    decorators = getattr(cls, "__pydantic_decorators__", None)
    return list(decorators.computed_fields) if decorators else []


def excluded_fields(instance: object) -> set[str]:
    """Those that a pydantic model does not serialize."""
    return {
        name
        for name, field in model_fields(type(instance)).items()
        if field.exclude is True or (getattr(field, "exclude_if", None) and field.exclude_if(getattr(instance, name)))
    }


def extra_fields(model: object) -> dict[str, object]:
    """What a model with `extra="allow"` was given beyond its fields."""
    return getattr(model, "__pydantic_extra__", None) or {}


def takes_field_names(cls: Any) -> bool:
    """Whether a model's constructor takes them as well as their aliases."""
    config = getattr(cls, "model_config", {})
    return bool(config.get("populate_by_name") or config.get("validate_by_name"))


def column_names(cls: Any) -> list[str]:
    """The attributes that hold a mapped class's columns."""
    if hasattr(cls, "__mapper__"):
        return [column.key for column in cls.__mapper__.column_attrs]
    return [field.attname for field in cls._meta.concrete_fields]


def relationship_names(cls: Any) -> list[str]:
    """SQLAlchemy keeps these in an instance's `__dict__`, once they have been loaded."""
    return list(cls.__mapper__.relationships.keys()) if hasattr(cls, "__mapper__") else []


def change_reporter(instance: Any, name: str) -> Callable[[], None] | None:
    """SQLAlchemy saves a column's list or dict, as of a JSON column, only if it is told of a change within."""
    if not hasattr(instance, "__mapper__") or name not in instance.__mapper__.column_attrs:
        return None
    held = getattr(instance, name)

    def report() -> None:
        if vars(instance).get(name) is not held:
            raise Misuse(f"Cannot change what {type(instance).__name__}.{name} held before it expired; read it again")
        sys.modules["sqlalchemy.orm.attributes"].flag_modified(instance, name)

    return report


def is_machinery(cls: type, name: str, definition: object) -> bool:
    """Whether a library has put this attribute of its own into the program's class."""
    if is_model(cls) and name in ("model_config", "model_fields", "model_computed_fields", "model_post_init", "Config"):
        return True
    if hasattr(cls, "_sa_registry") or hasattr(cls, "__mapper__"):
        return name in ("metadata", "registry", "type_annotation_map")
    if not is_mapped(cls):
        return False
    if name.startswith(("get_next_by_", "get_previous_by_")) or type(definition).__name__ == "ManagerDescriptor":
        return True
    return name in ("DoesNotExist", "MultipleObjectsReturned", "NotUpdated", "Meta")


def public_fields(instance: object, converters: object) -> dict[str, object]:
    """Of a record."""
    names = [field.name for field in record_fields(type(instance))]
    fields = {name: getattr(instance, name) for name in names if not name.startswith("_")}
    if names and not fields:
        name = type(instance).__name__
        raise Unconvertible(f"a {name}, whose fields are all private; give Context(converters={{{name}: function}})")
    return fields


def serialized(model: Any, converters: Converters | None) -> object:
    if is_first_pydantic_model(type(model)):
        dump = model.dict()
        dump = dump.get("__root__", dump)
    elif hasattr(model, "model_dump"):
        dump = model.model_dump()
    else:
        dump = model.__pydantic_serializer__.to_python(model)
    return dump if converters is None else _leave_to_converters(model, dump, converters)


def _leave_to_converters(value: Any, dump: Any, converters: Converters) -> object:
    """Puts back the nested models and records that have a converter, which pydantic has turned into dicts."""

    def restore(inner: object, inner_dump: object) -> object:
        if not isinstance(inner_dump, dict | list | tuple):
            return inner_dump
        if not isinstance(inner, dict | list | tuple) and converters.class_for(type(inner)):
            return inner
        return _leave_to_converters(inner, inner_dump, converters)

    if isinstance(dump, dict):
        source = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        return {key: restore(source.get(key), item) for key, item in dump.items()}
    if isinstance(dump, list | tuple) and isinstance(value, list | tuple) and len(value) == len(dump):
        return list(map(restore, value, dump))
    return dump


def serializes_its_own_way(cls: Any) -> bool:
    """Whether what the model serializes is something other than an object of its fields, by name."""
    if is_first_pydantic_model(cls):
        return "__root__" in cls.__fields__
    overrides_dump = any("model_dump" in vars(base) and package_of(base) != "pydantic" for base in cls.__mro__)
    return bool(
        overrides_dump
        or getattr(cls, "__pydantic_root_model__", False)
        or cls.__pydantic_decorators__.model_serializers
        or getattr(cls, "model_config", {}).get("serialize_by_alias")
    )


def fields_with_serializers(cls: Any) -> set[str]:
    if is_first_pydantic_model(cls):
        return set()
    fields = model_fields(cls)
    names = {name for name, field in fields.items() if "Serializer(" in repr((field.annotation, field.metadata))}
    for decorator in cls.__pydantic_decorators__.field_serializers.values():
        names.update([*fields, *computed_fields(cls)] if "*" in decorator.info.fields else decorator.info.fields)
    return names


def serialized_field(model: Any, name: str) -> object:
    return model.__pydantic_serializer__.to_python(model, include={name}).get(name)
