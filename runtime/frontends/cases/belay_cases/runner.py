"""Takes one case from its row to its result."""

import json
import re
import shlex
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from belay_cases.discovery import Job
from belay_cases.results import CannotRun, Result, Status
from belay_cases.worker import Worker

LONGEST_DETAILS = 20_000


@dataclass(frozen=True)
class RunOptions:
    belay: str
    compiler_options: list[str]
    settings: list[str]
    """The options that have set variables. Those reach `belay op` anyway, so these are for printed commands."""
    seed: int
    timeout: float
    keep: Path | None


def _first_message(text: str, levels: str) -> str:
    """A finding says more than the lines that sum it up."""
    lines = text.splitlines()
    for pattern in (rf"({levels}): \[", rf"({levels}): "):
        if found := next((line for line in lines if re.search(pattern, line)), None):
            return found
    return ""


class Runner:
    """Its `run` may be called from several threads."""

    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._workers: dict[int, Worker] = defaultdict(lambda: Worker(options.timeout))
        self._locks: dict[Path, threading.Lock] = defaultdict(threading.Lock)
        self._listings: dict[tuple[Path, str], subprocess.CompletedProcess[str]] = {}
        self._programs: set[subprocess.Popen[str]] = set()
        self._is_stopped = False

    def run(self, job: Job) -> Result:
        started = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="belay-case-") as scratch:
            folder = Path(scratch)
            if self._options.keep:
                folder = self._options.keep / job.operator.resolve().name / re.sub(r"[^\w-]", "_", job.case.name)
                folder.mkdir(parents=True, exist_ok=True)
            try:
                status, cause, details = self._try(job, folder)
            except CannotRun as error:
                cause, _, details = str(error).partition("\n")
                status = Status.BROKEN
        details = details[:LONGEST_DETAILS]
        return Result(
            job.operator,
            job.case.name,
            status,
            cause,
            details,
            self.repeat(job.operator, job.case.name),
            time.monotonic() - started,
        )

    def repeat(self, operator: Path, case: str) -> str:
        seed = [f"--seed={self._options.seed}"] if self._options.seed else []
        return shlex.join(
            [
                "belay",
                "test",
                str(operator),
                f"--case={case}",
                *seed,
                *self._options.settings,
                *self._options.compiler_options,
            ]
        )

    def stop(self) -> None:
        self._is_stopped = True
        for program in list(self._programs):
            program.terminate()
        for worker in list(self._workers.values()):
            worker.stop()

    def _try(self, job: Job, folder: Path) -> tuple[Status, str, str]:
        chip, signature = self._describe(job)
        worker = self._workers[threading.get_ident()]
        of_case, uncompared = worker.prepare(job.operator, job.case, signature, folder, self._options.seed)
        arguments = [*self._operator_arguments(job.operator, chip), *of_case]
        if self._options.keep:
            (folder / "command.sh").write_text(shlex.join(["belay", *arguments, *self._options.settings]) + "\n")
        ran = self._belay(arguments)
        messages = "".join(
            line for line in ran.stderr.splitlines(keepends=True) if not line.startswith("belay: compiling ")
        )
        details = ran.stdout + messages
        # The checker fails a run in which no kernel ran, and an operator rightly runs none for empty outputs.
        has_nothing_to_check = "so no kernel runs" in ran.stdout and messages.count("error:") == 1
        if ran.returncode != 0 and not (has_nothing_to_check and "nothing was checked" in messages):
            cause = _first_message(messages, "error") or _first_message(messages, "warning")
            if re.search(r"^\d+ errors? generated", messages, re.MULTILINE):
                raise CannotRun(f"the kernel does not compile: {cause}\n{details}")
            unwritten = next((line.strip() for line in ran.stdout.splitlines() if "never written" in line), "")
            return Status.FAILED, cause or unwritten or f"belay op ended with the status {ran.returncode}", details
        if mismatch := worker.compare():
            return Status.FAILED, mismatch.partition("\n")[0], f"{details}{mismatch}\n"
        warning = _first_message(messages, "warning") if "warning: [" in messages else ""
        omission = f"the reference gives no values for {', '.join(uncompared)}" if uncompared else ""
        return Status.PASSED, "; ".join(filter(None, (omission, warning))), details if warning else ""

    def _operator_arguments(self, operator: Path, chip: str) -> list[str]:
        return ["op", str(operator.absolute()), f"--npu-arch={chip}", *self._options.compiler_options]

    def _describe(self, job: Job) -> tuple[str, dict[str, Any]]:
        """This builds the host code, once for all the cases that wait for it."""
        with self._locks[job.operator]:
            for chip in job.chips:
                if (job.operator, chip) not in self._listings:
                    self._listings[job.operator, chip] = self._belay(
                        [*self._operator_arguments(job.operator, chip), "--list", "--json"]
                    )
                listing = self._listings[job.operator, chip]
                if listing.returncode == 0:
                    return chip, json.loads(listing.stdout[listing.stdout.rindex('{"version"') :])
        errors = self._listings[job.operator, job.chips[0]].stderr
        raise CannotRun(f"the operator does not load: {_first_message(errors, 'error')}\n{errors}")

    def _belay(self, arguments: list[str]) -> subprocess.CompletedProcess[str]:
        if self._is_stopped:
            raise CannotRun("the run was interrupted")
        command = [self._options.belay, *arguments]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True, errors="replace"
        ) as program:
            self._programs.add(program)
            try:
                output, errors = program.communicate(timeout=self._options.timeout)
            except subprocess.TimeoutExpired:
                program.terminate()
                output, errors = (
                    "",
                    f"belay: error: the operator did not end within {self._options.timeout:g} s; see --timeout\n",
                )
                return subprocess.CompletedProcess(command, 1, output, errors)
            finally:
                self._programs.discard(program)
        return subprocess.CompletedProcess(command, program.returncode, output, errors)
