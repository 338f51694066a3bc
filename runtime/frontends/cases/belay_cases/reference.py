"""Finds and calls the Python that an operator keeps in tests/assets."""

import importlib.util
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from belay_cases.results import CannotRun

Function = Callable[..., Any]


@dataclass
class Reference:
    golden: Function
    adjust_inputs: Function | None = None
    standards: dict[str, str] = field(default_factory=dict)
    """The name of the comparison for each type of output."""


@cache
def _load(file: Path) -> ModuleType:
    """Several operators have helper modules of one name, so each is forgotten once its importer has it."""
    name = f"belay_reference_{abs(hash(file))}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    path = list(sys.path)
    sys.path.insert(0, str(file.parent))
    try:
        spec.loader.exec_module(module)
    finally:
        sys.path[:] = path
        for helper in file.parent.glob("*.py"):
            if getattr(sys.modules.get(helper.stem), "__file__", None) == str(helper):
                del sys.modules[helper.stem]
    return module


def _named(module: ModuleType, table: Any, names: list[str]) -> Any:
    entry = next((table[name] for name in names if isinstance(table, dict) and name in table), None)
    return getattr(module, entry) if isinstance(entry, str) else entry


def find_reference(operator: Path, names: list[str]) -> Reference:
    """`names` are those that the operator may go by. Only files that declare a reference or inputs are run."""
    golden = adjust_inputs = spec = None
    assets = operator.resolve() / "tests/assets"
    for file in sorted(assets.glob("*.py")):
        if not any(word in file.read_bytes() for word in (b"__golden__", b"__input__", b"__spec__")):
            continue
        module = _load(file)
        golden = golden or _named(module, getattr(module, "__golden__", {}).get("kernel"), names)
        adjust_inputs = adjust_inputs or _named(module, getattr(module, "__input__", {}).get("kernel"), names)
        spec = spec or _named(module, module.__spec__, names)
    golden = golden or getattr(spec, "golden", None)
    if golden is None:
        raise CannotRun(f"no file in {assets} names a reference for {names[0]} in __golden__ or __spec__")
    standards = {name: rule.get("standard", "") for name, rule in getattr(spec, "tolerance", {}).items()}
    return Reference(golden, adjust_inputs or getattr(spec, "customize_inputs", None), standards)


def call(function: Function, inputs: list[Any], keywords: dict[str, Any]) -> Any:
    """Leaves out the keywords that it does not take, and absent inputs at the end that it has no place for."""
    parameters = inspect.signature(function).parameters
    kinds = [parameter.kind for parameter in parameters.values()]
    if inspect.Parameter.VAR_KEYWORD not in kinds:
        keywords = {name: value for name, value in keywords.items() if name in parameters}
    places = [
        name
        for name, parameter in parameters.items()
        if parameter.kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD and name not in keywords
    ]
    inputs = list(inputs)
    while inputs and inputs[-1] is None and len(inputs) > len(places):
        inputs.pop()
    return function(*inputs, **keywords)
