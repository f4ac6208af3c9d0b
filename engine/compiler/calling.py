"""`call_python` as one call of the C API. numba's object mode takes ten times as long."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from saga.engine.compiler.callbacks import call_python


@intrinsic
def _call(typing_context: Any, address: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        boxed = python.long_from_longlong(arguments[1])
        result = python.call_function_objargs(builder.inttoptr(arguments[0], python.pyobj), [boxed])
        python.decref(boxed)
        with builder.if_then(cgutils.is_null(builder, result), likely=False):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        true = python.get_c_object("_Py_TrueStruct")
        is_true = builder.icmp_unsigned("==", result, true)
        python.decref(result)
        python.gil_release(lock)
        return is_true

    return types.boolean(types.intp, types.int64), generate


@overload(call_python)
def _call_python(handle: Any, number: Any) -> Any:
    def call_python(handle: Any, number: Any) -> Any:
        return _call(int(handle), number)

    return call_python
