"""Gives the cells of a row their meaning."""

import ast
import itertools
import math
import re
from dataclasses import dataclass
from typing import Any

from belay_cases.results import CannotRun
from belay_cases.table import Row

Shape = tuple[int, ...]

_WORDS = {"nan": math.nan, "inf": math.inf, "true": True, "false": False, "none": None, "null": None}
_TYPE_ALIASES = {
    "float": "float32",
    "fp32": "float32",
    "half": "float16",
    "fp16": "float16",
    "bf16": "bfloat16",
    "double": "float64",
    "fp64": "float64",
}


@dataclass(frozen=True)
class Tensor:
    shape: Shape
    type: str
    format: str | None
    origin_shape: Shape | None
    origin_format: str | None
    values: tuple[float | None, ...]
    """For an input: the ends of a range, and then values to mix in."""

    @property
    def bytes(self) -> int:
        bits = re.search(r"\d+", self.type)
        return math.prod(self.shape) * (int(bits[0]) if bits else 8) // 8


Entry = Tensor | list[Tensor] | None
"""What a parameter gets: a list if it is dynamic, and None if it is left out."""


@dataclass(frozen=True)
class Case:
    name: str
    operator: str
    inputs: list[Entry]
    outputs: list[Entry]
    attributes: dict[str, Any]
    tolerances: list[tuple[float, float]]
    """For each output: the relative error, and the share of elements that may exceed it."""
    absolute_errors: list[float]
    aliases: list[int | None]
    """For each output, the input whose memory it shares."""
    socs: list[str]
    is_enabled: bool

    @property
    def bytes(self) -> int:
        return sum(tensor.bytes for entry in self.inputs + self.outputs for tensor in tensors_of(entry))


def tensors_of(entry: Entry) -> list[Tensor]:
    return [] if entry is None else entry if isinstance(entry, list) else [entry]


def nth_or_last(items: list[Any], index: int) -> Any:
    """A column may list fewer items than there are parameters. Its last then holds for the rest."""
    return items[min(index, len(items) - 1)] if items else None


class _ConstantNames(ast.NodeTransformer):
    """Lets a literal have nan and inf, bare or as float("inf")."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_WORDS[node.id.lower()]) if node.id.lower() in _WORDS else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_float = isinstance(node.func, ast.Name) and node.func.id == "float" and len(node.args) == 1
        return ast.Constant(float(ast.literal_eval(node.args[0]))) if is_float else node


def _is_sequence(value: Any) -> bool:
    return isinstance(value, (tuple, list))


def _listed(value: Any) -> list[Any]:
    """People write ("float32") for a tuple of one."""
    return [] if value is None else list(value) if _is_sequence(value) else [value]


def _listed_tuples(value: Any) -> list[Any]:
    """The same for a column of tuples, where ((1, 2)) has lost its outer brackets."""
    items = _listed(value)
    return [tuple(items)] if any(isinstance(item, (int, float)) for item in items) else items


def _innermost(value: Any) -> list[Any]:
    nested = [item for item in _listed(value) if _is_sequence(item)]
    return [leaf for item in nested for leaf in _innermost(item)] if nested else [value] if value else []


def _is_list_of_shapes(value: Any) -> bool:
    return _is_sequence(value) and any(_is_sequence(item) for item in value)


def _shape(value: Any) -> Shape:
    if not _is_sequence(value) or not all(isinstance(extent, int) and extent >= 0 for extent in value):
        raise ValueError(f"{value!r} is no shape")
    return tuple(value)


class _Reader:
    def __init__(self, row: Row) -> None:
        self.row = row

    def literal(self, column: str) -> Any:
        text = self.row.cells.get(column, "")
        try:
            return ast.literal_eval(_ConstantNames().visit(ast.parse(text, mode="eval"))) if text else None
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            raise ValueError(f"{column} is no Python literal: {text[:60]}") from None

    def shapes(self, side: str) -> list[Any]:
        if side == "input" or self.row.cells.get("output_shapes") != "ELEWISE":
            return _listed_tuples(self.literal(f"{side}_shapes"))
        # This word says that each output has the shape to which the inputs broadcast.
        inputs = [reversed(_shape(each)) for each in self.shapes("input") if each is not None]
        axes = itertools.zip_longest(*inputs, fillvalue=1)
        shape = tuple(0 if 0 in extents else max(extents) for extents in axes)[::-1]
        return [shape] * len(_listed(self.literal("output_dtypes")))

    def side(self, side: str) -> list[Entry]:
        shapes = self.shapes(side)
        columns = {
            "type": _listed(self.literal(f"{side}_dtypes")),
            "format": _listed(self.literal(f"{side}_formats")),
            "origin_shape": _listed_tuples(self.literal(f"{side}_ori_shapes")),
            "origin_format": _listed(self.literal(f"{side}_ori_formats")),
            "values": _listed_tuples(self.literal(f"{side}_data_ranges")),
        }
        if len(columns["origin_shape"]) != len(shapes):
            columns["origin_shape"] = []
        counts = [len(shape) if _is_list_of_shapes(shape) else 1 for shape in shapes]
        # A row may give a range for each tensor of a list, without brackets around them.
        if len(columns["values"]) == sum(counts):
            ranges = (each or (None, None) for each in columns["values"])
            columns["values"] = [list(itertools.islice(ranges, count)) for count in counts]
        entries: list[Entry] = []
        for index, shape in enumerate(shapes):
            cells = {name: nth_or_last(items, index) for name, items in columns.items()}
            if shape is None:
                entries.append(None)
            elif _is_list_of_shapes(shape):
                entries.append([self.tensor(item, cells, n) for n, item in enumerate(shape)])
            else:
                entries.append(self.tensor(shape, cells, 0))
        return entries

    @staticmethod
    def tensor(shape: Any, cells: dict[str, Any], instance: int) -> Tensor:
        def word(name: str) -> str | None:
            value = nth_or_last(_listed(cells[name]), instance)
            return None if value is None else str(value).strip()

        type_name = word("type")
        if not type_name:
            raise ValueError(f"a tensor of the shape {shape} has no type")
        origin = cells["origin_shape"]
        if origin and _is_sequence(origin[0]):
            origin = nth_or_last(origin, instance)
        # Extents below 0 are for the vendor's compile step, and mean that they are known only when the case runs.
        if _is_sequence(origin) and any(isinstance(extent, int) and extent < 0 for extent in origin):
            origin = None
        values = tuple(nth_or_last(_innermost(cells["values"]), instance) or ())
        if not all(value is None or isinstance(value, (int, float)) for value in values):
            raise ValueError(f"{values!r} is no range")
        return Tensor(
            shape=_shape(shape),
            type=_TYPE_ALIASES.get(type_name.lower(), type_name.lower()),
            format=word("format"),
            origin_shape=None if origin is None else _shape(origin),
            origin_format=word("origin_format"),
            values=values,
        )

    def case(self) -> Case:
        if not self.row.cells.get("input_shapes") and not self.row.cells.get("output_shapes"):
            raise ValueError("the row has no input_shapes")
        attributes = self.literal("attributes") or {}
        if not isinstance(attributes, dict):
            raise ValueError("attributes is no dict")
        absolute = self.literal("absolute_precision")
        enabled = self.literal("is_enabled")
        return Case(
            name=self.row.name,
            operator=self.row.cells.get("op_name", ""),
            inputs=self.side("input"),
            outputs=self.side("output"),
            attributes=attributes,
            tolerances=[
                (float(relative), float(share)) for relative, share in _innermost(self.literal("precision_tolerances"))
            ],
            absolute_errors=[float(each) for group in _innermost(_listed(absolute)) for each in group],
            aliases=[None if each is None else int(each) for each in _listed(self.literal("output_inplace_indexes"))],
            socs=re.findall(r"\w+", self.row.cells.get("soc_series", "")),
            is_enabled=enabled is None or bool(enabled),
        )


def parse_case(row: Row) -> Case:
    """Raises CannotRun, with the file and the line."""
    try:
        if row.damage:
            raise ValueError(row.damage)
        return _Reader(row).case()
    except (ValueError, TypeError) as error:
        raise CannotRun(f"{row.file}:{row.line}: {error}") from None
