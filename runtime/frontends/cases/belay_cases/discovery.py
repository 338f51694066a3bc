"""Finds operators, and chooses which of their cases to run."""

import json
import os
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from belay_cases.case import Case, parse_case
from belay_cases.results import CannotRun, Result, Status
from belay_cases.table import Row, read_rows

CHIPS_BY_FOLDER = {"arch22": "dav-2201", "arch32": "dav-2201", "arch35": "dav-3510"}
CHIPS_BY_SOC = {
    "ascend950": "dav-3510",
    "ascend910_95": "dav-3510",
    "ascend910b": "dav-2201",
    "ascend910_93": "dav-2201",
}


@dataclass(frozen=True)
class Selection:
    names: list[str]
    """If there are any, only cases of these names count."""
    sample: int | None
    max_mib: float | None
    seed: int
    soc: str


@dataclass(frozen=True)
class Job:
    operator: Path
    case: Case
    chips: list[str]
    """It runs on the first of these that the operator has a kernel for."""


@dataclass
class Agenda:
    jobs: list[Job] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    """Of the cases that will not run."""


def find_operators(path: Path) -> Iterator[Path]:
    for folder, below, _ in os.walk(path):
        if "op_host" in below:
            below.clear()
            yield Path(folder)
        below[:] = sorted(name for name in below if not name.startswith((".", "build")) and name != "third_party")


def _files(operator: Path, pattern: str) -> list[Path]:
    return sorted(file for file in (operator / "tests").rglob("*") if re.fullmatch(pattern, file.name, re.IGNORECASE))


def kernel_case_files(operator: Path) -> list[Path]:
    return _files(operator, r"ttk_kernel.*\.csv")


def _chips_of(socs: list[str]) -> set[str]:
    return {chip for soc in socs for name, chip in CHIPS_BY_SOC.items() if soc.lower().startswith(name)}


def _choose_chips(row: Row, case: Case, soc: str) -> list[str]:
    chips = {"dav-2201", "dav-3510"}
    if row.file.parent.name.startswith("arch"):
        chips &= {CHIPS_BY_FOLDER.get(row.file.parent.name, "")}
    for socs in (case.socs, [soc] if soc else []):
        chips &= _chips_of(socs) if socs else chips
    return sorted(chips, reverse=True)


def _skip_other_levels(operator: Path) -> Iterator[Result]:
    cause = "it calls the aclnn layer or a framework, through the vendor's closed test tools"
    for file in _files(operator, r"ttk_(aclnn|e2e).*\.csv"):
        yield Result(operator, file.name, Status.SKIPPED, cause, count=len(read_rows(file)))
    for file in _files(operator, r"(arch\d+_)?(atk|all)_.*\.json"):
        try:
            count = len(json.loads(file.read_bytes()))
        except (OSError, ValueError, TypeError):
            count = 1
        yield Result(operator, file.name, Status.SKIPPED, cause, count=count)


def plan_operator(operator: Path, selection: Selection) -> Agenda:
    agenda = Agenda()

    def skip(name: str, cause: str) -> None:
        agenda.results.append(Result(operator, name, Status.SKIPPED, cause))

    for row in (row for file in kernel_case_files(operator) for row in read_rows(file)):
        if selection.names and row.name not in selection.names:
            continue
        try:
            case = parse_case(row)
        except CannotRun as error:
            agenda.results.append(Result(operator, row.name, Status.BROKEN, str(error)))
            continue
        chips = _choose_chips(row, case, selection.soc)
        if not case.is_enabled:
            skip(case.name, "it is disabled")
        elif not chips:
            skip(case.name, "it is for another chip")
        elif selection.max_mib is not None and case.bytes > selection.max_mib * 2**20:
            skip(case.name, "it is larger than --max-mib")
        else:
            agenda.jobs.append(Job(operator, case, chips))
    if selection.sample is not None and len(agenda.jobs) > selection.sample:
        drawn = set(
            random.Random(f"{selection.seed} {operator.name}").sample(range(len(agenda.jobs)), selection.sample)
        )
        for job in (job for index, job in enumerate(agenda.jobs) if index not in drawn):
            skip(job.case.name, "it is not in the sample")
        agenda.jobs = [job for index, job in enumerate(agenda.jobs) if index in drawn]
    if not selection.names:
        agenda.results += _skip_other_levels(operator)
        if not agenda.jobs and not agenda.results:
            agenda.results.append(Result(operator, "(no cases)", Status.SKIPPED, "the operator has no cases", count=0))
    return agenda
