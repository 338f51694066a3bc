"""Compares an output with its reference, by the rule of its case."""

from dataclasses import dataclass

import numpy as np

from belay_cases.arrays import Array, is_integer, numpy_type

MISMATCHES_SHOWN = 5


@dataclass(frozen=True)
class Rule:
    """An element matches if abs(got - wanted) <= absolute + relative * abs(wanted)."""

    relative: float
    absolute: float
    share: float
    """Of the elements, this many may miss."""


def choose_rule(type_name: str, tolerance: tuple[float, float] | None, absolute: float | None, standard: str) -> Rule:
    """`standard` is the one that the reference names for this type, if it names any."""
    if standard == "binary_equal":
        return Rule(0, 0, 0)
    if is_integer(type_name):
        # A quantised value may round the other way. No other integer is ever approximate.
        return Rule(0, 1 if standard == "quant" else 0, tolerance[1] if tolerance and standard == "quant" else 0)
    default = {"bfloat16": 4e-3, "float16": 1e-3, "complex32": 1e-3}.get(type_name, 1e-4)
    relative, share = tolerance or (default, default)
    return Rule(relative, 1e-8 if absolute is None else absolute, share)


def find_mismatch(name: str, got: Array, wanted: Array, type_name: str, rule: Rule) -> str:
    """Empty if they match. Otherwise one line, and then one for each of the first mismatches."""
    if got.size != wanted.size:
        return f"{name} has {got.size} values, and the reference {wanted.size} in the shape {list(wanted.shape)}"
    shape = wanted.shape
    if is_integer(type_name) and wanted.dtype.kind in "iub":
        got, wanted = got.reshape(-1), wanted.reshape(-1).astype(got.dtype)
        is_wrong = got != wanted
        if rule.absolute:
            is_wrong = np.abs(got.astype(np.float64) - wanted.astype(np.float64)) > rule.absolute
    else:
        # A reference that is wider than the output is rounded to it, since the kernel can do no better.
        rounded = wanted if is_integer(type_name) else wanted.astype(numpy_type(type_name))
        wide = np.complex128 if got.dtype.kind == "c" else np.float64
        got, wanted = got.reshape(-1).astype(wide), rounded.reshape(-1).astype(wide)
        is_wrong = ~np.isclose(got, wanted, rtol=rule.relative, atol=rule.absolute, equal_nan=True)
    wrong = np.flatnonzero(is_wrong)
    if wrong.size <= rule.share * got.size:
        return ""
    lines = [
        f"{name} differs in {wrong.size} of {got.size} values "
        f"(rtol {rule.relative:g}, atol {rule.absolute:g}, and a share of {rule.share:g} may miss)"
    ]
    for index in wrong[:MISMATCHES_SHOWN]:
        place = [int(each) for each in np.unravel_index(index, shape)] if shape else []
        lines.append(f"  {place} is {got[index]}, and should be {wanted[index]}")
    return "\n".join(lines)
