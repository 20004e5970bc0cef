"""One folder a lesson: its explorers, exercises, figures and props."""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType


def modules(name: str) -> dict[str, ModuleType]:
    """Each lesson's module of this name, such as "exercises", by the lesson's folder."""
    folders = [found.name for found in iter_modules(__path__) if found.ispkg]
    return {folder: import_module(f"{__name__}.{folder}.{name}") for folder in folders}


def all_explorers() -> dict[str, type]:
    """Every lesson's explorers, by name."""
    from helpers.explorers import Explorer  # here, so that importing a lesson loads no widgets

    return {
        name: value
        for module in modules("explorers").values()
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Explorer) and value is not Explorer
    }
