"""What we teach numba so that a program of many small kernels runs and compiles quickly.

Only `saga.engine.jit` imports this, and only when something has to be compiled or loaded.
"""
