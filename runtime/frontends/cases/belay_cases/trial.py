"""One case inside a worker: its inputs and reference, the arguments of `belay op`, and the comparison."""

import os
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from belay_cases import arrays, reference
from belay_cases.case import Case, Entry, Tensor, nth_or_last, tensors_of
from belay_cases.compare import choose_rule, find_mismatch
from belay_cases.results import CannotRun

Signature = dict[str, Any]
"""What `belay op --list --json` prints."""

WORKING_COPIES = 12
"""Inputs are made and compared as doubles, so a case needs several times the bytes of its tensors."""


def _fit(entries: list[Entry], parameters: list[dict[str, Any]], side: str) -> list[Entry]:
    """One entry for each parameter. A row may spell out the only dynamic one without brackets."""
    dynamic = [index for index, parameter in enumerate(parameters) if parameter["kind"] == "dynamic"]
    spare = len(entries) - len(parameters)
    if spare > 0 and len(dynamic) == 1:
        first, end = dynamic[0], dynamic[0] + spare + 1
        entries = [
            *entries[:first],
            [each for entry in entries[first:end] for each in tensors_of(entry)],
            *entries[end:],
        ]
    if any(entry is not None for entry in entries[len(parameters) :]):
        raise CannotRun(f"the case has {len(entries)} {side}s, and the operator {len(parameters)}")
    entries = (entries + [None] * len(parameters))[: len(parameters)]
    return [tensors_of(entry) if index in dynamic and entry else entry for index, entry in enumerate(entries)]


def _map(entry: Entry, function: Any) -> Any:
    if isinstance(entry, list):
        return [function(tensor) for tensor in entry]
    return None if entry is None else function(entry)


def _regroup(values: list[Any], entries: list[Entry]) -> list[Any]:
    """One value for each entry. A reference may return the arrays of a dynamic input without a list around them."""
    has_dynamic_input = any(isinstance(entry, list) for entry in entries)
    if not has_dynamic_input or any(isinstance(value, (list, tuple)) for value in values):
        return values
    rest = iter(values)
    grouped = [list(islice(rest, len(entry))) if isinstance(entry, list) else next(rest, None) for entry in entries]
    if any(value is not None for value in rest):
        raise CannotRun("the function that adjusts the inputs returns more arrays than the case has")
    return grouped


def _is_scalar(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 0


def _spell_shape(shape: tuple[int, ...]) -> str:
    return ",".join(map(str, shape))


def _spell_attribute(value: Any, type_name: str) -> str:
    if type_name.startswith("list"):
        item_type = type_name.removeprefix("list of ").replace("lists", "list")
        items = value if isinstance(value, (list, tuple)) else [value]
        return "[" + ",".join(_spell_attribute(item, item_type) for item in items) + "]"
    if isinstance(value, (list, tuple)) and len(value) == 1:
        value = value[0]
    return str(int(value)) if isinstance(value, bool) and type_name != "string" else str(value)


def _layout_arguments(name: str, tensors: list[Tensor]) -> Iterator[str]:
    if tensors[0].format:
        yield f"--format={name}={tensors[0].format}"
    if any(
        each.origin_shape not in (None, each.shape) or each.origin_format not in (None, each.format) for each in tensors
    ):
        for tensor in tensors:
            shape = tensor.shape if tensor.origin_shape is None else tensor.origin_shape
            yield f"--origin={name}={tensor.origin_format + ':' if tensor.origin_format else ''}{_spell_shape(shape)}"


class Trial:
    def __init__(self, operator: Path, case: Case, signature: Signature, folder: Path, seed: int) -> None:
        """Makes the inputs and runs the reference."""
        if case.bytes * WORKING_COPIES > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"):
            raise CannotRun(
                f"its tensors take {case.bytes >> 20} MiB, which is too much for this machine; see --max-mib"
            )
        self._case, self._signature, self._folder = case, signature, folder
        self._inputs = _fit(case.inputs, signature["inputs"], "input")
        self._outputs = _fit(case.outputs, signature["outputs"], "output")
        self._reference = reference.find_reference(
            operator, [case.operator, operator.resolve().name, signature["type"]]
        )
        values = self._generate(np.random.default_rng([seed, zlib.crc32(case.name.encode())]))
        keywords = self._keywords()
        if self._reference.adjust_inputs:
            adjusted = reference.call(self._reference.adjust_inputs, values, keywords)
            if adjusted is not None:
                values = _regroup(list(adjusted) if isinstance(adjusted, (list, tuple)) else [adjusted], self._inputs)
        self.arguments = [*self._save_inputs(values), *self._attribute_arguments()]
        self._expected = self._pair_with_outputs(self._call_reference(values, keywords))
        self.arguments += self._output_arguments()

    def compare(self) -> str:
        """After `belay op` has run. Empty if every output matches."""
        mismatches = []
        for index, (name, instance, type_name, wanted) in enumerate(self._expected):
            got = arrays.load(self._output_file(name, instance), type_name)
            rule = choose_rule(
                type_name,
                nth_or_last(self._case.tolerances, index),
                nth_or_last(self._case.absolute_errors, index),
                self._reference.standards.get(type_name, ""),
            )
            mismatches.append(
                find_mismatch(name if instance == 0 else f"{name}[{instance}]", got, wanted, type_name, rule)
            )
        known = {each["name"] for each in self._signature["attributes"] + self._signature["inputs"]}
        if any(mismatches) and (
            unknown := sorted({name.removesuffix("_in__") for name in self._case.attributes} - known)
        ):
            mismatches.append(
                f"the operator has no attribute {', '.join(unknown)}, so only the reference was given that"
            )
        return "\n".join(filter(None, mismatches))

    def name_outputs_without_reference(self) -> list[str]:
        compared = {(name, instance) for name, instance, _, _ in self._expected}
        return [
            parameter["name"]
            for parameter, entry in zip(self._signature["outputs"], self._outputs, strict=True)
            if any((parameter["name"], instance) not in compared for instance in range(len(tensors_of(entry))))
        ]

    def _call_reference(self, values: list[Any], keywords: dict[str, Any]) -> Any:
        """Some references read a scalar input as `x[0]`, and others as `int(x)`. NumPy allows no array both."""
        try:
            return reference.call(self._reference.golden, values, keywords)
        except IndexError:
            if not any(map(_is_scalar, values)):
                raise
        vectors = [each.reshape(1) if _is_scalar(each) else each for each in values]
        return reference.call(self._reference.golden, vectors, keywords)

    def _generate(self, random: np.random.Generator) -> list[Any]:
        values = []
        for parameter, entry in zip(self._signature["inputs"], self._inputs, strict=True):
            # An attribute that is named like an input gives its values.
            given = self._case.attributes.get(parameter["name"])
            if given is not None and isinstance(entry, Tensor):
                array = np.asarray(given).astype(arrays.numpy_type(entry.type))
                values.append(np.resize(array, entry.shape) if array.size in (1, np.prod(entry.shape)) else array)
            else:
                values.append(_map(entry, lambda tensor: arrays.generate(tensor, random)))
        return values

    def _keywords(self) -> dict[str, Any]:
        inputs = {parameter["name"] for parameter in self._signature["inputs"]}
        soc = self._signature["soc"]
        keywords = {name: value for name, value in self._case.attributes.items() if name not in inputs}
        keywords |= {
            "testcase_name": self._case.name,
            "full_soc_version": soc,
            "short_soc_version": next(
                each for each in ("Ascend950", "Ascend910_93", "Ascend910B", soc) if soc.startswith(each)
            ),
            "input_ranges": tuple(_map(entry, lambda each: each.values) for entry in self._inputs),
        }
        columns = {
            "dtypes": lambda each: each.type,
            "formats": lambda each: each.format or "ND",
            "ori_shapes": lambda each: each.shape if each.origin_shape is None else each.origin_shape,
            "ori_formats": lambda each: each.origin_format or each.format or "ND",
        }
        for side, entries in (("input", self._inputs), ("output", self._outputs)):
            for column, read in columns.items():
                keywords[f"{side}_{column}"] = tuple(_map(entry, read) for entry in entries)
        return keywords

    def _save_inputs(self, values: list[Any]) -> Iterator[str]:
        for parameter, entry, value in zip(self._signature["inputs"], self._inputs, values, strict=False):
            name, tensors = parameter["name"], tensors_of(entry)
            if not tensors or value is None:
                continue
            for instance, (tensor, array) in enumerate(
                zip(tensors, value if isinstance(entry, list) else [value], strict=True)
            ):
                file = self._folder / f"input_{name}_{instance}.npy"
                arrays.save(file, arrays.as_array(array), tensor)
                yield f"--input={name}={tensor.type}:{file}"
            yield from _layout_arguments(name, tensors)

    def _attribute_arguments(self) -> Iterator[str]:
        for attribute in self._signature["attributes"]:
            # Tables add this suffix to a name that Python's literals take for a value, such as nan.
            name, given = attribute["name"], self._case.attributes
            value = given.get(name, given.get(f"{name}_in__"))
            if value is not None:
                yield f"--attr={name}={_spell_attribute(value, attribute['type'])}"

    def _pair_with_outputs(self, result: Any) -> list[tuple[str, int, str, arrays.Array]]:
        """The name, the instance, the type and the values of each output tensor that the reference gives."""
        items = list(result) if isinstance(result, (list, tuple)) else [result]
        flat = [each for item in items for each in (item if isinstance(item, (list, tuple)) else [item])]
        places: list[tuple[str, int, Tensor | None]] = []
        for parameter, entry in zip(self._signature["outputs"], self._outputs, strict=True):
            places += [(parameter["name"], n, each) for n, each in enumerate(tensors_of(entry))] or [
                (parameter["name"], 0, None)
            ]
        if self._case.outputs and len(flat) < len(places):
            places = [place for place in places if place[2] is not None]
        expected = []
        for (name, instance, tensor), value in zip(places, flat, strict=False):
            if value is not None and (tensor or not self._case.outputs):
                array = arrays.as_array(value)
                expected.append((name, instance, tensor.type if tensor else array.dtype.name, array))
        if not expected:
            raise CannotRun("the reference gives no output to compare")
        return expected

    def _output_file(self, name: str, instance: int) -> Path:
        return self._folder / f"output_{name}_{instance}.npy"

    def _output_arguments(self) -> Iterator[str]:
        inputs = [parameter["name"] for parameter in self._signature["inputs"]]
        for index, (parameter, entry) in enumerate(zip(self._signature["outputs"], self._outputs, strict=True)):
            name, tensors = parameter["name"], tensors_of(entry)
            if tensors:
                yield f"--type={name}={tensors[0].type}"
                yield from (f"--shape={name}={_spell_shape(tensor.shape)}" for tensor in tensors)
                if name not in inputs:
                    yield from _layout_arguments(name, tensors)
            elif self._case.outputs and parameter["kind"] == "optional":
                yield f"--omit={name}"
            shared = self._case.aliases[index] if index < len(self._case.aliases) else None
            if tensors and shared is not None and shared < len(inputs) and name not in inputs:
                yield f"--in-place={name}={inputs[shared]}"
        for name, instance, _, _ in self._expected:
            yield f"--output={name}={self._output_file(name, instance)}"
