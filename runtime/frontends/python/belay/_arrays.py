"""Between NumPy's arrays, or anything with DLPack, and the packed tensors that kernels take."""

import ctypes
import functools
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

# Where ml_dtypes has another name for a type than Belay.
_NUMPY_NAMES = {"float8_e8m0": "float8_e8m0fnu", "float4_e2m1": "float4_e2m1fn"}
_BELAY_NAMES = {numpy_name: name for name, numpy_name in _NUMPY_NAMES.items()}
# NumPy gives each element of these a byte, and kernels take them packed, the first in the lowest bits.
PACKED_BITS = {"int4": 4, "float4_e2m1": 4, "int2": 2, "uint2": 2}


def name_of(dtype: np.dtype[Any]) -> str:
    return _BELAY_NAMES.get(dtype.name, dtype.name)


@functools.cache
def dtype_named(name: str) -> np.dtype[Any]:
    numpy_name = _NUMPY_NAMES.get(name, name)
    if hasattr(np, numpy_name):
        return np.dtype(numpy_name)
    import ml_dtypes

    if not hasattr(ml_dtypes, numpy_name):
        raise TypeError(f"neither NumPy nor ml_dtypes has the type {name}")
    narrow: np.dtype[Any] = np.dtype(getattr(ml_dtypes, numpy_name))
    return narrow


def pack(array: Array, bits: int) -> Array:
    elements = array.reshape(-1, 1).view(np.uint8)
    return np.packbits(np.unpackbits(elements, axis=1, count=bits, bitorder="little"), bitorder="little")


def unpack(holder: Array, bits: int) -> Array:
    """`holder` has the type and the shape of the result, and starts with its packed bytes."""
    rows = np.unpackbits(holder.reshape(-1).view(np.uint8), count=holder.size * bits, bitorder="little")
    return np.packbits(rows.reshape(-1, bits), axis=1, bitorder="little").view(holder.dtype).reshape(holder.shape)


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("rank", ctypes.c_int32),
        ("type_code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
    )


_DLPACK_CPU = 1
_DLPACK_UNSIGNED = 1
# The types that NumPy's own reader lacks, by DLPack's code.
_DLPACK_NARROW_TYPES = {4: "bfloat16", 10: "float8_e4m3fn", 12: "float8_e5m2", 14: "float8_e8m0"}
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _ExportedAsBits:
    """Shows NumPy a tensor of a narrow type as unsigned integers of the same width."""

    def __init__(self, tensor: Any) -> None:
        self._capsule = tensor.__dlpack__()
        exported = _DLTensor.from_address(_capsule_pointer(self._capsule, b"dltensor"))
        self.narrow_type = _DLPACK_NARROW_TYPES.get(exported.type_code)
        if self.narrow_type is not None:
            exported.type_code = _DLPACK_UNSIGNED

    def __dlpack__(self, **_: Any) -> Any:
        return self._capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_DLPACK_CPU, 0)


def to_array(name: str, value: Any) -> Array:
    """A row-major array in this machine's byte order."""
    if not isinstance(value, np.ndarray | np.generic):
        if not hasattr(value, "__dlpack__"):
            raise TypeError(f"{name} is a {type(value).__name__}, and must be a NumPy array or a tensor with DLPack")
        # PyTorch cannot name its `npu` in DLPack's terms, so it is asked in its own.
        if not getattr(value, "is_cpu", True) or value.__dlpack_device__()[0] != _DLPACK_CPU:
            raise TypeError(f"{name} is on a device, and must be in the host's memory; in PyTorch, call .cpu()")
        exported = _ExportedAsBits(value)
        value = np.from_dlpack(exported)
        if exported.narrow_type is not None:
            value = value.view(dtype_named(exported.narrow_type))
    return np.asarray(value, dtype=value.dtype.newbyteorder("="), order="C")
