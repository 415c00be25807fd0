from jsengine.api.context import Context
from jsengine.api.values.handles import JSObject

def timer_functions(context: Context) -> JSObject: ...
