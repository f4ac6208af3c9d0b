"""Letting results show themselves under `print` and in Jupyter."""

from pkgutil import resolve_name
from typing import Any


def from_notebook(name: str) -> Any:
    """Find what shows a result. It needs every layer, so it is loaded only when it is asked for."""
    return resolve_name(f"saga.engine.notebook.{name}")


class Shown:
    """A result that `notebook/display.py` knows how to lay out."""

    def __str__(self) -> str:
        return str(from_notebook("display:as_text")(self))

    def _repr_html_(self) -> str:
        return str(from_notebook("display:as_html")(self))

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(str(self))
