"""The keywords of `expose`, and the classes of pydantic, attrs, SQLAlchemy and Django, exposed or not."""

import enum
import functools
import json
from decimal import Decimal
from typing import Annotated

import attrs
import django
import pydantic
import pydantic.dataclasses
import pytest
import sqlalchemy
from django.conf import settings
from sqlalchemy import orm

from jsengine import Context, JSError, to_python


def as_json(js, source):
    return json.loads(js.eval(f"JSON.stringify({source})"))


def crossed(js, value):
    return to_python(js.eval("value => [value]")(value))[0]


def assert_refused(js, *sources):
    for source in sources:
        with pytest.raises(JSError, match="TypeError"):
            js.eval(source)


class Account:
    def __init__(self, owner="Ada"):
        self.owner, self.pin, self.tags = owner, 1234, ["a"]

    @property
    def initial(self):
        return self.owner[0]

    @functools.cached_property
    def history(self):
        return [1]

    def rename(self, owner):
        self.owner = owner
        return self

    def close(self):
        raise AssertionError

    @staticmethod
    def everyone():
        raise AssertionError


def test_members(js_in_every_mode):
    js = js_in_every_mode
    js.expose(Account, members=["owner", "initial", "rename"])
    assert as_json(js, "(account = new Account()).rename('Bo')") == {"owner": "Bo", "initial": "B"}
    assert js.eval("['pin', 'close', 'history'].some(name => name in account) || 'everyone' in Account") is False
    assert_refused(js, "account.pin = 1", "Object.defineProperty(account, 'pin', { value: 1 })")
    assert js.eval("Object.setPrototypeOf(account, null); account.pin") is None and js["account"].pin == 1234


def test_readonly_and_construct(js):
    js.expose(Account, readonly=["pin", "tags"], construct=False)
    account = js["account"] = Account()
    js.eval("account.owner = 'Bo'")
    assert_refused(
        js, "account.pin = 1", "account.tags.pop()", "new Account", "new (class extends account.constructor {})"
    )
    js.eval("account.owner = account.tags; account.owner.push('b')")
    assert (account.owner, account.tags) == (["a", "b"], ["a"])
    js.expose(Account, readonly=True)
    assert_refused(js, "account.owner = 'Cy'", "account.added = 1", "account.history = 1")
    assert js.eval("new (class extends Account { extra = 1 })().extra") == 1
    assert js.eval("account.rename('Di').owner") == "Di"


def test_one_object(js_in_every_mode):
    js, account = js_in_every_mode, Account()
    assert js.expose(account, "account", members=["owner", "rename"], readonly=True) is account
    assert js.eval("account.rename('Bo') === account && account.constructor === Object") is True
    assert js["account"] is account and as_json(js, "account") == {"owner": "Bo"}
    with pytest.raises(TypeError, match="expose its class"):
        js["other"] = Account()
    js.expose(Account)
    setter = "Object.getOwnPropertyDescriptor(Account.prototype, 'history').set"
    assert_refused(js, "Account.prototype.close.call(account)", f"{setter}.call(account, 1)", "account.owner = 1")
    del js["account"]
    js.collect_garbage()
    assert js.eval("account => account.pin")(account) is None


@pytest.mark.parametrize("base_first", [True, False])
def test_what_one_class_of_a_family_hides(js, base_first):
    class Narrow(Account):
        pass

    class Wide(Narrow):
        def extra(self):
            return 1

    steps = [(Account, None), (Narrow, ["owner"]), (Wide, None)]
    for cls, members in steps if base_first else reversed(steps):
        js.expose(cls, members=members)
    assert js.eval("[new Narrow().close, Narrow.everyone, new Wide().close, new Wide().extra()].join()") == ",,,1"
    assert js.eval("new Wide() instanceof Account") is True
    assert_refused(js, "Account.prototype.close.call(new Narrow)", "Account.prototype.close.call(new Wide)")


def test_members_from_another_package(js):
    class Stack(list):
        def top(self):
            return self[-1]

    class Foreign:
        __module__ = "library.base"

        def wipe(self):
            return "wiped"

    class Mine(Foreign):
        pass

    js.expose(Stack)
    js.expose(Mine)
    assert js.eval("'clear' in new Stack() || 'wipe' in new Mine()") is False
    js.expose(Stack, members=["append", "top"])
    js.expose(Foreign)
    assert js.eval("var stack = new Stack(); stack.append(new Mine().wipe()); stack.top()") == "wiped"


def test_an_exposed_enum_names_its_values(js):
    js.expose(enum.Enum("Color", {"RED": "red"}))
    assert js.eval("Color.RED") == "red"
    assert_refused(js, "new Color('red')", "Color.RED = 1")


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        ((Account(),), {}, "needs a name"),
        ((5, "five"), {}, "takes a function"),
        ((Account,), {"members": ["_secret"]}, "underscore"),
        ((Account,), {"readonly": 5}, "list of names"),
    ],
)
def test_wrong_exposure(js, arguments, keywords, message):
    with pytest.raises((TypeError, ValueError), match=message):
        js.expose(*arguments, **keywords)


# pydantic and attrs


class Person(pydantic.BaseModel):
    name: str = "Ada"


class Insider(Person):
    hash: str = "secret"


class User(pydantic.BaseModel):
    n: int = 1
    password: pydantic.SecretStr = pydantic.SecretStr("secret")
    token: str = pydantic.Field("secret", exclude=True)
    site: pydantic.HttpUrl = pydantic.HttpUrl("https://a.example/")
    friends: list[Person] = [Insider()]
    _cache: str = "secret"

    @pydantic.computed_field
    @property
    def double(self) -> int:
        return self.n * 2

    def greet(self):
        return "hello"


class Card(pydantic.BaseModel, frozen=True):
    number: str = "secret"
    codes: list[Annotated[str, pydantic.PlainSerializer(lambda code: "*")]] = ["secret"]

    @pydantic.field_serializer("number")
    def mask(self, number):
        return "****"


@pydantic.dataclasses.dataclass
class Login:
    name: str = "a"
    token: str = pydantic.Field("secret", exclude=True)


@attrs.frozen
class Point:
    x: int = 1
    _secret: str = "secret"


USER = {"n": 1, "password": "**********", "site": "https://a.example/", "friends": [{"name": "Ada"}], "double": 2}
SERIALIZED = [
    (User(), USER),
    (Card(), {"number": "****", "codes": ["*"]}),
    (Login(), {"name": "a"}),
    (Point(), {"x": 1}),
    (pydantic.RootModel[list[int]]([1]), [1]),
    (pydantic.create_model("Open", __config__={"extra": "allow"})(a=[1]), {"a": [1]}),
]


class Holder:
    def __init__(self, value):
        self.value = value


@pytest.mark.parametrize(("model", "expected"), SERIALIZED)
def test_a_model_crosses_as_what_it_serializes(js, model, expected):
    js.expose(Holder(model), "holder")
    js.expose(Holder(model), "locked", readonly=True)
    assert crossed(js, model) == as_json(js, "holder.value") == to_python(js.eval("locked.value")) == expected


def test_a_model_in_an_attribute_is_live(js):
    holder = js.expose(Holder([User(), Card(), Point()]), "holder")
    js.eval(
        "var [user, card, point] = holder.value; user.n = 2; user.friends.push({ name: 'Bo' }); user.password = 'new'"
    )
    user = holder.value[0]
    assert user.n == 2 and user.friends[1] == Person(name="Bo") and user.password.get_secret_value() == "new"
    assert_refused(js, "user.token = 1", "user.double = 1", "card.codes.push('a')", "point.x = 2")
    with pytest.raises(pydantic.ValidationError, match="frozen"):
        js.eval("card.number = 'a'")


def test_an_exposed_model(js):
    js.expose(User)
    assert as_json(js, "user = new User({ n: 5 })") == {**USER, "n": 5, "double": 10}
    hidden = "parse_file model_validate model_dump model_config model_fields copy token _cache".split()
    assert js.eval("names => names.filter(name => name in User || name in user).join()")(hidden) == ""
    assert js.eval("user.n++; user.greet() + user.double + new User().n") == "hello121"
    assert_refused(js, "user.token = 'a'", "new User({ m: 5 })")
    with pytest.raises(pydantic.ValidationError):
        js.eval("new User({ n: 'five' })")
    js.expose(User, members=["token", "model_dump"])
    assert js.eval("user.token + user.model_dump().n") == "secret6"


def test_converters_reach_into_models():
    js = Context(converters={Person: lambda person: person.name, pydantic.SecretStr: lambda secret: None})
    assert crossed(js, User()) == {**USER, "friends": ["Ada"], "password": None}


# SQLAlchemy


class Base(orm.DeclarativeBase):
    pass


class Credentials:
    __module__ = "library.users"
    hashed: orm.Mapped[str] = orm.mapped_column(default="secret")


class Author(Credentials, Base):
    __tablename__ = "authors"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    name: orm.Mapped[str]
    notes: orm.Mapped[str] = orm.mapped_column(default="long", deferred=True)
    data = orm.mapped_column(sqlalchemy.JSON)
    books: orm.Mapped[list["Book"]] = orm.relationship(back_populates="author", cascade="all, delete-orphan")


class Book(Base):
    __tablename__ = "books"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    title: orm.Mapped[str]
    author_id: orm.Mapped[int] = orm.mapped_column(sqlalchemy.ForeignKey("authors.id"))
    author: orm.Mapped[Author] = orm.relationship(back_populates="books")


def test_sqlalchemy(js):
    engine = sqlalchemy.create_engine("sqlite://")
    Base.metadata.create_all(engine)
    js.expose(Author)
    js.expose(Book)
    with orm.Session(engine) as session:
        session.add(js.eval("var author = new Author({ name: 'Ada', books: [new Book({ title: 'b' })] }); author"))
        session.commit()
        columns = {"id": 1, "name": "Ada", "notes": "long", "data": None}
        assert as_json(js, "author") == as_json(js, "author.books[0].author") == columns
        assert js.eval("['metadata', 'registry', 'hashed'].some(name => name in author || name in Author)") is False
        js.eval("""
            author.name = "Bo"; author.data = { a: [1] };
            author.books.push(new Book({ title: "c" }), new Book({ title: "a" }));
            author.books.sort((a, b) => a.title < b.title ? -1 : 1).reverse().shift();
        """)
        session.commit()
        rows = session.execute(sqlalchemy.select(Author.name, Author.data, Book.title).join(Book).order_by(Book.title))
        assert crossed(js, rows.all()) == [["Bo", {"a": [1]}, "a"], ["Bo", {"a": [1]}, "b"]]
        session.commit()
        js.eval("author.data.a.push(2)")
        session.commit()
        assert js["author"].data == {"a": [1, 2]}
        assert crossed(js, session.execute(sqlalchemy.select(Author.name)).mappings().all()) == [{"name": "Bo"}]
    assert_refused(js, "new Author({ hashed: 'mine' })", "new Author({ metadata: 1 })", "author.hashed = 'mine'")
    engine.dispose()


# Django


def test_django(js):
    settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}})
    django.setup()
    from django.db import connection, models

    class Secured(models.Model):
        __module__ = "library.users"
        password = models.TextField(default="secret")

        class Meta:
            abstract, app_label = True, "shop"

    class Product(Secured):
        name = models.TextField(choices=[("tea", "Tea")])
        price = models.DecimalField(max_digits=6, decimal_places=2)
        created = models.DateTimeField(auto_now_add=True)
        parent = models.ForeignKey("self", models.CASCADE, null=True)

        class Meta:
            app_label = "shop"

    with connection.schema_editor() as editor:
        editor.create_model(Product)
    js.expose(Product)
    js.eval("new Product({ name: 'tea', price: 1.5 })").save()
    js["product"] = product = Product.objects.only("price").get()
    assert {**as_json(js, "product"), "created": 0} == {
        "id": 1,
        "name": "tea",
        "price": 1.5,
        "created": 0,
        "parent_id": None,
    }
    hidden = "delete save objects password get_next_by_created DoesNotExist refresh_from_db".split()
    assert js.eval("names => names.filter(name => name in Product || name in product).join()")(hidden) == ""
    assert js.eval("product.price += 1; product.parent = product; product.get_name_display()") == "Tea"
    assert (product.price, product.parent_id) == (Decimal("2.5"), 1) and type(product.price) is Decimal
    with pytest.raises(TypeError, match="QuerySet.*make a list"):
        js["all"] = Product.objects.all()
    connection.close()
