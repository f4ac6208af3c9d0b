import pytest

from saga.engine.jit import interpreted


@pytest.fixture
def plain_python():
    """Let a test call kernels uncompiled."""
    with interpreted():
        yield
