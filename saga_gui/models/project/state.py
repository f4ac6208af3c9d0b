"""What the window remembers between one opening and the next, apart from its layout."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from saga.engine import FileError
from saga.engine.common.files import write_text

Kind = TypeVar("Kind", list[Any], dict[str, Any], str)


class UserState:
    """It lives in the user's own folder, so no project can bring its own trust with it."""

    def __init__(self, home: Path) -> None:
        self._path = home / "window.json"

    def get(self, key: str, default: Kind) -> Kind:
        stored = self._read().get(key)
        return stored if isinstance(stored, type(default)) else default

    def put(self, key: str, value: object) -> None:
        """Change one entry of the file as it is now, since another window may share it."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"{self._path.parent}: cannot make it: {error.strerror}.") from None
        write_text(self._path, json.dumps(self._read() | {key: value}, indent=1))

    def _read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, RecursionError):
            if isinstance(stored := json.loads(self._path.read_bytes()), dict):
                return stored
        return {}
