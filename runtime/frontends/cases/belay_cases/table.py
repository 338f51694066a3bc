"""Reads the rows of a ttk_kernel_*.csv file as text."""

import csv
import io
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

NAME_COLUMN = "testcase_name"
LARGEST_FILE_MIB = 64


@dataclass(frozen=True)
class Row:
    file: Path
    line: int
    name: str
    cells: dict[str, str] = field(default_factory=dict)
    damage: str = ""
    """Why it could not be read, if it could not."""


def read_rows(file: Path) -> list[Row]:
    """Damage to one row leaves the others whole. A file that cannot be read at all gives one damaged row."""

    def damaged(line: int, cause: str) -> Row:
        return Row(file, line, f"{file.name}:{line}", damage=cause)

    try:
        if file.stat().st_size > LARGEST_FILE_MIB << 20:
            return [damaged(1, f"the file has more than {LARGEST_FILE_MIB} MiB")]
        data = file.read_bytes()
    except OSError as error:
        return [damaged(1, f"cannot read the file: {error.strerror}")]
    # The cells that matter are ASCII. Remarks come in any encoding, and are not read.
    text = data.decode(json.detect_encoding(data), errors="replace")
    lines = io.StringIO(text, newline=None).readlines()
    start = next((i for i, line in enumerate(lines) if NAME_COLUMN in line.lower()), None)
    if start is None:
        return [damaged(1, f"the file has no column {NAME_COLUMN}")]
    delimiter = max(",;\t", key=lines[start].count)
    csv.field_size_limit(len(text))
    columns = [
        name.strip().lower() for name in next(csv.reader([lines[start]], delimiter=delimiter, skipinitialspace=True))
    ]
    if repeated := sorted({name for name in columns if name and columns.count(name) > 1}):
        return [damaged(start + 1, f"the file has two columns named {repeated[0]}")]

    rows = []
    at = start + 1
    while at < len(lines):
        reader = csv.reader(
            (lines[i] for i in range(at, len(lines))), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        at += 1
        try:
            cells = [_clean(cell, delimiter) for cell in next(reader)]
        except csv.Error:
            rows.append(damaged(at, "a quotation mark is missing or misplaced"))
            continue
        if not any(cells) or cells[0].startswith("#"):
            continue
        is_cut_short = len(cells) < len(columns) and not lines[at + reader.line_num - 2].endswith("\n")
        if any(cells[len(columns) :]) or is_cut_short:
            rows.append(damaged(at, f"the row has {len(cells)} cells, and the heading {len(columns)}"))
            continue
        named = dict(zip(columns, cells, strict=False))
        rows.append(Row(file, at, named.get(NAME_COLUMN) or f"{file.name}:{at}", named))
        at += reader.line_num - 1
    return rows


def _clean(cell: str, delimiter: str) -> str:
    """Undoes what spreadsheets do: curly quotes, hard spaces and, where commas do not separate, a decimal comma."""
    cell = cell.translate(str.maketrans("\u2018\u2019\u201c\u201d\u00a0\u2212", "''\"\" -")).strip()
    if delimiter != "," and re.fullmatch(r"\d+,\d+([eE][-+]?\d+)?", cell):
        return cell.replace(",", ".")
    return cell
