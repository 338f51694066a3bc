"""An operator project as a function of arrays."""

import copy
import ctypes
import os
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from belay import _arrays, _attributes, _native, findings, tools
from belay._arrays import Array
from belay.errors import KernelFault

# A call of so few bytes costs less than inferring and tiling do, so its plan is kept, with its device memory.
_MOST_BYTES_KEPT = 1 << 16
_MOST_PLANS_KEPT = 16

_address_of = ctypes.addressof
_first_byte = (ctypes.c_char * 0).from_buffer


class _Handle:
    """An object of the library, which lives as long as this one and keeps its owner alive."""

    def __init__(self, address: int, release: str, owner: object = None) -> None:
        self.address = address
        weakref.finalize(self, self._release, release, address, owner).atexit = False  # type: ignore[misc]

    @staticmethod
    def _release(request: str, address: int, _owner: object) -> None:
        _native.request(request, handle=address)


class _Plan:
    """A call whose types, shapes and attributes are fixed, and whose tiling function has run."""

    def __init__(self, answer: dict[str, Any], inputs: int, operator: _Handle) -> None:
        self.handle = _Handle(answer["handle"], "release_plan", operator)
        self.pointer = ctypes.c_void_p(answer["handle"])
        self.names: list[str] = [each["name"] for each in answer["outputs"]]
        self.outputs = [(tuple(each["shape"]), _arrays.dtype_named(each["type"])) for each in answer["outputs"]]
        self.packed_bits = [_arrays.PACKED_BITS.get(each["type"]) for each in answer["outputs"]]
        self.addresses = (ctypes.c_void_p * (inputs + len(self.outputs)))()
        self.input_bits: list[int | None] = []
        self.is_plain = False
        self.is_small = False


def _address(array: Array) -> int:
    try:
        return _address_of(_first_byte(array))  # Several times quicker than what follows.
    except (TypeError, ValueError):  # It is read-only, or of a type that buffers do not have.
        return int(array.ctypes.data)


class Operator:
    """Loads a folder that holds op_host and op_kernel. Calling the result runs the operator with its own tiling.

    `type` chooses among several operators of one project, and `options` are those of belay-cc. The host code is read
    now, and a kernel when it is first needed. To follow an edit, make a new Operator.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        soc: str | None = None,
        *,
        type: str | None = None,
        options: Sequence[str] = (),
    ) -> None:
        settings = findings.start()
        answer = _native.request(
            "load_operator", folder=os.fspath(folder), soc=soc or "", type=type or "", options=list(options)
        )
        self._handle = _Handle(answer["handle"], "release_operator")
        self.type: str = answer["type"]
        self.soc: str = answer["soc"]
        self._inputs = {each["name"]: each for each in answer["inputs"]}
        self._outputs = {each["name"]: each for each in answer["outputs"]}
        self._attributes: dict[str, int] = answer["attributes"]
        self._names = self._inputs.keys() | self._attributes.keys()
        # The tools must see fresh memory, and a tiling function that reads values must run again.
        self._keeps_plans = not (settings["checks"] or settings["profiles"] or settings["shakes"]) and not any(
            each["is_read_on_host"] for each in answer["inputs"]
        )
        self._plans: dict[tuple[Any, ...], _Plan] = {}
        self._hints: dict[str, dict[str, Any]] = {}
        self._input_formats: dict[str, str] = {}
        self._run = _native.library().belay_python_run

    def __repr__(self) -> str:
        return f"<belay.Operator {self.type}({', '.join([*self._inputs, *self._attributes])}) on {self.soc}>"

    def with_hints(
        self,
        *,
        shapes: Mapping[str, Sequence[Any]] | None = None,
        types: Mapping[str, Any] | None = None,
        formats: Mapping[str, str] | None = None,
    ) -> "Operator":
        """The same operator, with outputs' shapes and types in place of inference, and with tensors' layouts.

        A dynamic output takes a list of shapes. A format is a name such as "FRACTAL_NZ"; nothing is rearranged.
        """
        hinted = copy.copy(self)
        hinted._plans = {}
        hinted._hints = copy.deepcopy(self._hints)
        hinted._input_formats = dict(self._input_formats)
        for name, shape in (shapes or {}).items():
            listed = shape if self._outputs.get(name, {}).get("is_dynamic") else [shape]
            hinted._hints.setdefault(name, {})["shapes"] = [[int(extent) for extent in each] for each in listed]
        for name, dtype in (types or {}).items():
            hinted._hints.setdefault(name, {})["type"] = (
                dtype if isinstance(dtype, str) else _arrays.name_of(np.dtype(dtype))
            )
        for name, layout in (formats or {}).items():
            if name in self._inputs:
                hinted._input_formats[name] = layout
            else:
                hinted._hints.setdefault(name, {})["format"] = layout
        return hinted

    def __call__(self, /, **arguments: Any) -> Any:
        """Takes inputs and attributes by name, and returns the output, or a tuple of several.

        A dynamic input or output is a list, and an optional argument may be None. No input is changed.
        """
        names, arrays, attributes, key = self._sort(arguments)
        keeps_plans = self._keeps_plans and not tools.is_any_attached()
        # A plan is taken out while it is in use, so that two threads never share one.
        plan = (self._plans.pop(key, None) if keeps_plans else None) or self._plan(names, arrays, attributes)
        if not plan.is_plain:
            arrays = [
                _arrays.pack(each, bits) if bits else each for each, bits in zip(arrays, plan.input_bits, strict=True)
            ]
        outputs = [np.empty(shape, dtype) for shape, dtype in plan.outputs]
        plan.addresses[:] = [_address(each) for each in arrays + outputs]

        earlier_findings = findings.delivered
        if not self._run(plan.pointer, plan.addresses):
            self._raise_failure(plan, earlier_findings)
        result = outputs[0] if plan.is_plain else self._finish(plan, outputs)
        if keeps_plans and plan.is_small:
            if len(self._plans) >= _MOST_PLANS_KEPT:
                self._plans.clear()
            self._plans[key] = plan
        return result

    def _sort(self, arguments: dict[str, Any]) -> tuple[list[str], list[Array], dict[str, Any], tuple[Any, ...]]:
        """The input tensors in the definition's order with their names, the attributes, and all that a plan is for."""
        if not arguments.keys() <= self._names:
            unknown = ", ".join(sorted(arguments.keys() - self._names))
            raise TypeError(f"{self.type} has no {unknown}; it takes {', '.join([*self._inputs, *self._attributes])}")
        names, arrays = [], []
        key: list[Any] = []
        for name, parameter in self._inputs.items():
            given = arguments.get(name)
            if given is None:
                continue
            for value in given if parameter["is_dynamic"] and isinstance(given, list | tuple) else (given,):
                is_ready = value.__class__ is np.ndarray and value.flags.c_contiguous and value.dtype.isnative
                array = value if is_ready else _arrays.to_array(name, value)
                names.append(name)
                arrays.append(array)
                key += (name, array.dtype, array.shape)
        attributes = {}
        for name, attribute_type in self._attributes.items():
            if (value := arguments.get(name)) is not None:
                attributes[name] = encoded = _attributes.encode(name, attribute_type, value)
                key += (name, str(encoded))
        return names, arrays, attributes, tuple(key)

    def _plan(self, names: list[str], arrays: list[Array], attributes: dict[str, Any]) -> _Plan:
        types = [_arrays.name_of(array.dtype) for array in arrays]
        inputs = []
        for name, type_name, array in zip(names, types, arrays, strict=True):
            inputs.append({"name": name, "type": type_name, "shape": array.shape, "data": _address(array)})
            if name in self._input_formats:
                inputs[-1]["format"] = self._input_formats[name]
        answer = _native.request(
            "plan_call", operator=self._handle.address, inputs=inputs, attributes=attributes, hints=self._hints
        )
        plan = _Plan(answer, len(arrays), self._handle)
        plan.input_bits = [_arrays.PACKED_BITS.get(type_name) for type_name in types]
        plan.is_plain = (
            len(self._outputs) == 1
            and not any(each["is_dynamic"] or each["is_shaped_by_kernel"] for each in self._outputs.values())
            and not any(plan.input_bits + plan.packed_bits)
        )
        output_bytes = sum(int(np.prod(shape)) * dtype.itemsize for shape, dtype in plan.outputs)
        plan.is_small = sum(array.nbytes for array in arrays) + output_bytes <= _MOST_BYTES_KEPT
        return plan

    def _raise_failure(self, plan: _Plan, earlier_findings: int) -> None:
        if failure := _native.request("finish_call", handle=plan.handle.address)["failure"]:
            raise _native.error_of(failure)
        found = findings.of_this_thread(earlier_findings)
        raise KernelFault(f"the kernel of {self.type} stopped:\n" + "".join(map(str, found)).rstrip(), found)

    def _finish(self, plan: _Plan, outputs: list[Array]) -> Any:
        """Gives each output the shape that the kernel chose, unpacks it, and groups the tensors by parameter."""
        shapes = _native.request("finish_call", handle=plan.handle.address)["shapes"]
        grouped: dict[str, list[Array]] = {name: [] for name in self._outputs}
        for name, array, shape, bits in zip(plan.names, outputs, shapes, plan.packed_bits, strict=True):
            shaped = array.reshape(-1)[: int(np.prod(shape))].reshape(shape)
            grouped[name].append(_arrays.unpack(shaped, bits) if bits else shaped)
        results = [each if self._outputs[name]["is_dynamic"] else each[0] for name, each in grouped.items()]
        return results[0] if len(results) == 1 else tuple(results)
