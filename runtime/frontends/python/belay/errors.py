"""The exceptions of this package."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from belay.findings import Finding


class Error(RuntimeError):
    """Belay has refused a call. The message names the cause."""


class CompileError(Error):
    """A source does not compile. The compiler's messages are on standard error."""


class KernelFault(Error):
    """A kernel has stopped, as it would on the device."""

    def __init__(self, message: str, findings: Sequence["Finding"] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)
