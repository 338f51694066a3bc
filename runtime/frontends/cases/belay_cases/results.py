"""What became of a case."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path


class Status(Enum):
    PASSED = "passed"
    FAILED = "failed"
    """The operator refused the case, gave a wrong result or drew a finding."""
    BROKEN = "could not run"
    """Nothing is known of the operator, so this fails the run too."""
    SKIPPED = "skipped"


class CannotRun(Exception):
    """Ends one case, with the cause as its message."""


@dataclass(frozen=True)
class Result:
    operator: Path
    case: str
    status: Status
    cause: str = ""
    """One line. A case that passes has one if it drew a warning."""
    details: str = ""
    repeat: str = ""
    """The command that runs this case alone."""
    seconds: float = 0
    count: int = 1
    """The number of cases, for a file that is skipped whole."""
