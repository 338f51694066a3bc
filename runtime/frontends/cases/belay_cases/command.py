"""Reads the options that `belay test` hands on, runs the cases side by side, and reports."""

import argparse
import os
import re
import signal
import sys
import textwrap
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import NoReturn

from belay_cases import reports
from belay_cases.discovery import Agenda, Job, Selection, find_operators, kernel_case_files, plan_operator
from belay_cases.results import Result, Status
from belay_cases.runner import Runner, RunOptions


def _refuse(cause: str) -> NoReturn:
    print(f"belay: error: {cause}", file=sys.stderr)
    sys.exit(2)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _refuse(f"{message}; see belay test --help")


def _whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", text) or int(text) < least:
            raise argparse.ArgumentTypeError(f"'{text}' is no whole number from {least} up")
        return int(text)

    return parse


def _amount(text: str) -> float:
    if not re.fullmatch(r"[0-9]{0,6}\.?[0-9]{1,6}", text) or float(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is no number above 0 and below a million")
    return float(text)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"'{text}' is no share such as 1/4 or 4/4")
    return int(found[1]), int(found[2])


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = _Parser()
    parser.add_argument("--belay")
    parser.add_argument("--path", action="append", type=Path)
    for name in ("--case", "--compiler-option", "--setting"):
        parser.add_argument(name, action="append", default=[])
    for name in ("--junit", "--html", "--keep"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--jobs", type=_whole_number(1), default=len(os.sched_getaffinity(0)))
    parser.add_argument("--sample", type=_whole_number(1))
    parser.add_argument("--seed", type=_whole_number(0), default=0)
    parser.add_argument("--max-mib", type=_amount)
    parser.add_argument("--timeout", type=_amount, default=600)
    parser.add_argument("--shard", type=_shard, default=(1, 1))
    return parser.parse_args(arguments)


def _choose_operators(paths: list[Path], shard: tuple[int, int]) -> list[Path]:
    """A shard has whole operators, so that no two machines compile the same one."""
    operators: dict[Path, Path] = {}
    for path in paths:
        found = list(find_operators(path))
        if not found:
            _refuse(
                f"{path} holds no operator, which is a folder with op_host" if path.is_dir() else f"{path} is no folder"
            )
        operators |= {operator.resolve(): operator for operator in found}
    ordered = sorted(operators.values(), key=lambda operator: (not kernel_case_files(operator), operator))
    return ordered[shard[0] - 1 :: shard[1]]


def _interleave(agendas: list[Agenda], jobs: int) -> list[Job]:
    """Cases of one operator that start together would compile the same kernel twice."""
    lists = [agenda.jobs for agenda in agendas if agenda.jobs]
    groups = [lists[first : first + jobs] for first in range(0, len(lists), jobs)]
    return [job for group in groups for turn in zip_longest(*group) for job in turn if job]


def _show(result: Result, position: str) -> None:
    print(
        f"{position}{result.operator.resolve().name} {result.case}: {result.status.value}"
        + (f": {result.cause}" if result.cause else "")
    )
    if result.status in (Status.FAILED, Status.BROKEN):
        print(textwrap.indent(f"{result.details}{result.repeat}", "  "))
    sys.stdout.flush()


def _try_outputs(files: list[Path]) -> None:
    """Before anything runs, so that a mistake in a name costs no time."""
    for file in files:
        if file.is_dir() or file.suffix in (".py", ".csv", ".cpp", ".h", ".json"):
            _refuse(f"will not write a report to {file}; name a .xml or .html file")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.open("a").close()
        except OSError as error:
            _refuse(f"cannot write {file}: {error.strerror}")


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    selection = Selection(options.case, options.sample, options.max_mib, options.seed, os.environ.get("BELAY_SOC", ""))
    agendas = [plan_operator(operator, selection) for operator in _choose_operators(options.path, options.shard)]
    jobs = _interleave(agendas, options.jobs)
    keep = options.keep.absolute() if options.keep else None
    runner = Runner(
        RunOptions(options.belay, options.compiler_option, options.setting, options.seed, options.timeout, keep)
    )
    results = [
        replace(each, repeat=runner.repeat(each.operator, each.case)) if each.status is Status.BROKEN else each
        for agenda in agendas
        for each in agenda.results
    ]
    if unknown := set(options.case) - {job.case.name for job in jobs} - {result.case for result in results}:
        _refuse(f"no case is named {min(unknown)}")
    _try_outputs([file for file in (options.junit, options.html) if file])
    for result in results:
        if result.status is Status.BROKEN:
            _show(result, "")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    pool = ThreadPoolExecutor(options.jobs)
    waiting = {pool.submit(runner.run, job): job for job in jobs}
    try:
        for number, future in enumerate(as_completed(waiting), 1):
            results.append(future.result())
            del waiting[future]
            _show(results[-1], f"[{number}/{len(jobs)}] ")
    except KeyboardInterrupt:
        results += [
            Result(job.operator, job.case.name, Status.BROKEN, "the run was interrupted") for job in waiting.values()
        ]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        runner.stop()

    print(reports.summary(results))
    for file, write in ((options.junit, reports.junit), (options.html, reports.page)):
        if file:
            file.write_text(write(results), encoding="utf-8")
    if reports.verdict(results) is Status.SKIPPED:
        print("belay: error: no case ran, so nothing was tested", file=sys.stderr)
    return 0 if reports.verdict(results) is Status.PASSED else 1
