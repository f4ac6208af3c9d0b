"""A learner's state as a run file holds it: compressed, and sealed by the user who saved it.

Kernels check no bounds, so a made-up state could make them write anywhere in memory. A checksum
does not help, since anyone can compute one. A seal needs the key of the user who checks it.
"""

import hmac
import secrets
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import zstandard

from saga.engine.records import Array

SEAL_BYTES = _KEY_BYTES = 32


def packed(memory: Sequence[Array]) -> bytes:
    packer = zstandard.ZstdCompressor(level=1).compressobj(sum(map(len, memory)))
    return b"".join([*(packer.compress(part.data) for part in memory), packer.flush()])


def unpacked(state: bytes) -> bytes:
    try:
        return zstandard.decompress(state)
    except zstandard.ZstdError:
        raise ValueError("its checkpoint cannot be unpacked") from None


def seal(state: bytes, belongs_to: object) -> bytes:
    """Vouch for a state as part of one run, so that it cannot be moved into another."""
    sealing = hmac.new(_key(), repr(belongs_to).encode(), "sha256")
    sealing.update(state)
    return sealing.digest()


def state_folder() -> Path:
    """Give the user's own folder for what must not travel with a run."""
    import platformdirs

    return platformdirs.user_state_path("saga-workbench", False)


def key_path() -> Path:
    return state_folder() / "seal.key"


@cache
def _key() -> bytes:
    """Read the user's key, or make it. If none can be kept, seals last as long as the process."""
    key = secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError, RuntimeError):  # the second, if the user has no home folder
        path = key_path()
        if not path.exists() or path.stat().st_size < _KEY_BYTES:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            with path.open("ab") as file:  # processes that start together all get the first key
                file.write(key)
        key = path.read_bytes()[:_KEY_BYTES]
    return key
