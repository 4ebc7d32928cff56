"""The one way up from data to `present/`, for the methods with which a result or a study shows itself.

`present/` imports the data that it shows, so the data cannot import it. As with pandas and its plotting backend,
the function is looked up when it is called. That also spares a plain run the import of Matplotlib and Rich.
"""

from pkgutil import resolve_name
from typing import Any


def present(function: str, *arguments: Any) -> Any:
    """Calls a function of `present/`, named like "summary:summary_text"."""
    return resolve_name(f"dracak.present.{function}")(*arguments)
