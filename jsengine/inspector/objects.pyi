from jsengine.api.values.handles import JSObject
from jsengine.inspector.model import Shape

def shape(target: JSObject) -> Shape: ...
