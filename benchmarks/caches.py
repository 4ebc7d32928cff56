"""Makes dracak start from nothing, as it does for a designer, though without waiting for its imports."""

import sys

_PARTS = ("dracak.engine", "dracak.rules", "dracak.results")


def forget() -> None:
    """Goes by convention and not by a list, so that a new cache cannot flatter a figure unnoticed."""
    for name, module in list(sys.modules.items()):
        if name.startswith(_PARTS):
            for key, value in list(vars(module).items()):
                if hasattr(value, "cache_clear") and not isinstance(value, type):
                    value.cache_clear()
                elif key == "forget":
                    value()
                elif key == "_kept" and isinstance(value, dict):
                    value.clear()
