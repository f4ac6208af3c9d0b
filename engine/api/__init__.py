"""The calls of the Python API that join several layers. `saga.engine` gives them by name."""
