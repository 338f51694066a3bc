"""The results as text, as JUnit XML and as a page."""

import re
from collections import Counter
from html import escape
from pathlib import Path
from xml.etree import ElementTree

from belay_cases.results import Result, Status

_STYLE = """body { font: 15px system-ui, sans-serif; margin: 2em; color: #1b1f24 }
table { border-collapse: collapse } th, td { padding: .15em .8em; text-align: left }
pre { background: #f4f5f7; padding: .6em; overflow-x: auto }
.PASSED { color: #1a7f37 } .FAILED, .BROKEN { color: #c4201a } .SKIPPED { color: #57606a }"""


def by_operator(results: list[Result]) -> dict[Path, list[Result]]:
    grouped: dict[Path, list[Result]] = {}
    for result in sorted(results, key=lambda each: (each.operator, each.case)):
        grouped.setdefault(result.operator, []).append(result)
    return grouped


def count(results: list[Result], status: Status) -> int:
    return sum(result.count for result in results if result.status is status)


def verdict(results: list[Result]) -> Status:
    return next(
        (each for each in (Status.FAILED, Status.BROKEN, Status.PASSED) if count(results, each)), Status.SKIPPED
    )


def totals(results: list[Result]) -> str:
    return ", ".join(f"{count(results, status)} {status.value}" for status in Status)


def summary(results: list[Result]) -> str:
    grouped = by_operator(results)
    lines = [
        f"{operator}: {verdict(own).value} ({totals(own)})"
        for operator, own in grouped.items()
        if verdict(own) is not Status.SKIPPED
    ]
    causes: Counter[str] = Counter()
    for result in results:
        if result.status is Status.SKIPPED and result.count:
            causes[result.cause] += result.count
    lines += [f"{number} skipped because {cause}" for cause, number in causes.most_common()]
    verdicts = Counter(verdict(own) for own in grouped.values())
    lines.append(f"{len(grouped)} operators: " + ", ".join(f"{verdicts[status]} {status.value}" for status in Status))
    lines.append(f"{sum(result.count for result in results)} cases: {totals(results)}")
    return "\n".join(lines)


def _printable(text: str) -> str:
    """XML has no way to write most control characters."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def _explanation(result: Result) -> str:
    repeat = f"To repeat it: {result.repeat}\n" if result.repeat else ""
    return _printable(result.details + repeat)


def junit(results: list[Result]) -> str:
    tags = {Status.FAILED: "failure", Status.BROKEN: "error", Status.SKIPPED: "skipped"}
    root = ElementTree.Element("testsuites", name="belay test")
    for operator, own in by_operator(results).items():
        statuses = Counter(result.status for result in own)
        name = _printable(str(operator))
        suite = ElementTree.SubElement(
            root,
            "testsuite",
            name=name,
            tests=str(len(own)),
            failures=str(statuses[Status.FAILED]),
            errors=str(statuses[Status.BROKEN]),
            skipped=str(statuses[Status.SKIPPED]),
            time=f"{sum(result.seconds for result in own):.3f}",
        )
        for result in own:
            case = ElementTree.SubElement(
                suite, "testcase", classname=name, name=_printable(result.case), time=f"{result.seconds:.3f}"
            )
            if result.status in tags:
                ElementTree.SubElement(case, tags[result.status], message=_printable(result.cause)).text = _explanation(
                    result
                )
            elif result.details:
                ElementTree.SubElement(case, "system-err").text = _explanation(result)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


def page(results: list[Result]) -> str:
    order = [Status.FAILED, Status.BROKEN, Status.PASSED, Status.SKIPPED]
    operators = sorted(by_operator(results).items(), key=lambda each: order.index(verdict(each[1])))
    rows, sections = [], []
    for index, (operator, own) in enumerate(operators):
        name, status = escape(str(operator)), verdict(own)
        cells = "".join(f"<td>{count(own, each)}" for each in Status)
        rows.append(f'<tr><td><a href="#operator{index}">{name}</a><td class={status.name}>{status.value}{cells}')
        sections.append(f"<h2 id=operator{index}>{name}</h2>")
        for result in sorted(own, key=lambda each: order.index(each.status)):
            line = f"<span class={result.status.name}>{result.status.value}</span> {escape(result.case)}"
            line += f": {escape(result.cause)}" if result.cause else ""
            has_more = result.cause and result.status is not Status.SKIPPED
            sections.append(
                f"<details><summary>{line}</summary><pre>{escape(_explanation(result))}</pre></details>"
                if has_more
                else f"<div>{line}</div>"
            )
    heading = "".join(f"<th>{status.value.capitalize()}" for status in Status)
    return _printable(
        "\n".join(
            [
                '<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>belay test</title>',
                f"<style>{_STYLE}</style>",
                f"<h1>Operator tests</h1><p>Cases: {totals(results)}.</p>",
                f"<table><tr><th>Operator<th>Verdict{heading}",
                *rows,
                "</table>",
                *sections,
                "</html>\n",
            ]
        )
    )
