"""Runs Ascend C operators on the CPU, and gives what the checker and the profiler find as values.

op = belay.Operator("scaled_add")
with belay.check() as findings:
    z = op(x=x, y=y, scale=2.5)
assert findings == []
"""

from typing import TYPE_CHECKING, Any

from belay.errors import CompileError, Error, KernelFault
from belay.findings import Finding
from belay.tools import LaunchProfile, check, profile, shake

if TYPE_CHECKING:
    from belay.operator import Operator

__all__ = ["CompileError", "Error", "Finding", "KernelFault", "LaunchProfile", "Operator", "check", "profile", "shake"]


def __getattr__(name: str) -> Any:
    # pytest imports this package in every project, and most of those have no use for NumPy's start-up time.
    if name == "Operator":
        from belay.operator import Operator

        return Operator
    raise AttributeError(f"module 'belay' has no attribute '{name}'")
