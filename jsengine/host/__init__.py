"""What a context offers beyond the language: the event loop, console, timers, modules, web globals and fetch.

Every program imports this file, and it imports nothing until a context first needs a service.
"""

GLOBAL_NAMES = ("console",)


def start_services(context: object) -> object:
    from jsengine.host.services import Services

    return Services()
