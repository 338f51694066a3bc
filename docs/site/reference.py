"""Writes the reference of Belay's public calls as Markdown, with a page for each header."""

import html
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from declarations import Declaration
from headers import SECTIONS, Header, Section

LINE_WIDTH = 96


def prose(comment: str) -> str:
    """Turns a comment into Markdown. Only its backticks are markup, and it may name a page as docs/NAME.md."""
    parts = re.split(r"(`[^`]*`)", html.unescape(comment))
    parts[::2] = [re.sub(r"([\\*_|\[\]#])", r"\\\1", html.escape(each, quote=False)) for each in parts[::2]]
    text = re.sub(r"(?<!\n)\n(?!\n)", " ", "".join(parts))
    return re.sub(
        r"\bdocs/((?:\w|\\)+\.md)", lambda page: "[{}](../../{})".format(page[1], page[1].replace("\\", "")), text
    )


def tidied(declaration: Declaration) -> str:
    """Gives a declaration's code without the marks that only concern Belay's build, in lines that fit a page."""
    code = re.sub(r"/\*(\w+)\*/", r"\1", declaration.code)
    code = re.sub(r"__attribute__\(\((?:[^()]|\([^()]*\))*\)\) ?|\[\[\w+\]\] ?|\bbelay::detail::| noexcept", "", code)
    if declaration.kind == "type":
        head, *rest = (re.sub(r"///<?", "//", line).removesuffix("//").strip() for line in code.splitlines())
        lines = [line if re.match(r"}|using\b", line) else "  " + line for line in rest if line]
        return "\n".join([wrapped(head) if rest else head, *lines]) + ";"
    code = re.sub(r'\binline |extern "C" ', "", " ".join(re.sub(r"//.*|/\*.*?\*/", "", code).split()))
    if declaration.kind != "macro":
        code = code.removeprefix("static ") if "::" not in declaration.name else code
        code += ";"
    return code


def wrapped(signature: str) -> str:
    """Puts a template's parameters on lines of their own, and breaks long lines only after commas."""
    depth = 0
    end = 0
    if signature.startswith("template"):
        for end, character in enumerate(signature, 1):  # noqa: B007
            depth += (character == "<") - (character == ">")
            if character == ">" and depth == 0:
                break
    parts = [re.sub(r"(?<!,) ", "\0", part.strip()) for part in (signature[:end], signature[end:]) if part]
    wrapper = textwrap.TextWrapper(LINE_WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(part) for part in parts).replace("\0", " ")


def folded(signatures: list[str]) -> list[str]:
    """Writes overloads that differ only in their types once, with T1, T2 and so on, and then lists those types."""
    by_shape: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for signature in signatures:
        words = re.split(r"(\w+)", signature)
        names = re.findall(r"(\w+)(?:[(,)]| =)", signature)
        by_shape[(*words[::2], *names)].append(words)
    result = []
    for overloads in by_shape.values():
        if len(overloads) < 3:
            result += [wrapped("".join(words)) for words in overloads]
            continue
        columns = list(zip(*overloads, strict=True))
        varying = list(dict.fromkeys(column for column in columns if len(set(column)) > 1))
        letters = ["T"] if len(varying) == 1 else [f"T{number}" for number in range(1, len(varying) + 1)]
        general = "".join(letters[varying.index(column)] if column in varying else column[0] for column in columns)
        rows = [letters, *zip(*varying, strict=True)]
        head, *choices = (row[0] if len(row) == 1 else "(" + ",\0".join(row) + ")" for row in rows)
        legend = textwrap.fill(
            f"{head} is {', '.join(choices)}", LINE_WIDTH, initial_indent="// ", subsequent_indent="//   "
        )
        result.append(legend.replace("\0", " ") + "\n" + wrapped(general))
    return result


def entries_of(header: Header) -> list[list[Declaration]]:
    """An entry has the overloads of one name, together with the names that share their comment."""
    entries: list[list[Declaration]] = []
    by_key: dict[object, list[Declaration]] = {}
    for each in header.in_order():
        if each.is_refused:
            continue
        name = each.name.rpartition("::")[0] if each.kind == "special member" and "::" in each.name else each.name
        keys: list[object] = [(each.scope, name.removesuffix("_sync"))]
        if each.comment and each.kind != "type":
            keys.append((each.group or each.line, each.comment))
        entry = next((by_key[key] for key in keys if key in by_key), None)
        if entry is None:
            entries.append(entry := [])
        entry.append(each)
        by_key.update(dict.fromkeys(keys, entry))
    return entries


def names_of(entry: list[Declaration]) -> list[str]:
    return list(dict.fromkeys(each.name for each in entry if each.kind != "special member" or each is entry[0]))


def anchor_of(entry: list[Declaration]) -> str:
    return re.sub(r"[\W_]+", "-", f"{entry[0].scope} {entry[0].name}").strip("-")


def chips_line(chips: dict[str, tuple[str, ...]]) -> str:
    types = {chip: f"`{each[0]}` is {', '.join(each[1:])}" for chip, each in chips.items() if each}
    if len(set(types.values())) > 1:
        return "  \n".join(f"**On {chip}**, {text}." for chip, text in types.items())
    return f"**On {' and '.join(chips)}**" + "".join(f", {text}" for text in set(types.values())) + "."


def entry_text(header: Header, entry: list[Declaration]) -> Iterator[str]:
    names = names_of(entry)
    shown = [f"`{name}`" for name in names]
    heading = ", ".join(shown if len(shown) <= 6 else [*shown[:3], f"and {len(shown) - 3} more"])
    yield f"## {heading} {{#{anchor_of(entry)}}}"

    # An overload without a comment stands under that of the one before it. One that forwards to it has its types too.
    forms: dict[tuple[str, str], list[str]] = defaultdict(list)
    before: dict[str, tuple[str, dict[str, tuple[str, ...]]]] = {}
    for each in entry:
        earlier_comment, earlier_types = before.get(each.name, ("", {}))
        comment = each.comment or earlier_comment
        types_by_chip = header.declarations[each] if header.section.is_for_kernels and each.kind != "type" else {}
        if comment == earlier_comment and types_by_chip == dict.fromkeys(earlier_types, ()):
            types_by_chip = earlier_types
        before[each.name] = comment, types_by_chip
        chips = chips_line(types_by_chip) if types_by_chip else ""
        if tidied(each) not in forms[comment, chips]:
            forms[comment, chips].append(tidied(each))
    previous = ""
    has_same_chips = len({chips for _, chips in forms if chips}) == 1
    if has_same_chips:
        yield max(chips for _, chips in forms)
    for (comment, chips), codes in forms.items():
        if comment and comment != previous:
            yield prose(comment)
        previous = comment
        types = [code for code in codes if "\n" in code]
        yield (
            "```cpp\n"
            + html.unescape("\n".join(types + folded([code for code in codes if code not in types])))
            + "\n```"
        )
        if chips and not has_same_chips:
            yield chips


def header_page(header: Header) -> str:
    scopes = sorted({f"`{each.scope}`" for each in header.declarations if each.scope})
    where = f"The names are in {' and '.join(scopes)}. " if scopes else ""
    parts = [
        f"# `{header.title}`",
        prose(header.introduction),
        f"{where}The [units and the checks](../../reference.md) that all calls share apply here too.",
    ]
    for entry in entries_of(header):
        parts += entry_text(header, entry)
    if refused := dict.fromkeys((each.name, each.comment) for each in header.in_order() if each.is_refused):
        rows = (f"| `{name}` | {prose(reason)} |" for name, reason in refused)
        parts += ["## Refused when compiled", "\n".join(["| Call | Message |", "|---|---|", *rows])]
    return "\n\n".join(parts) + "\n"


def section_page(section: Section, headers: list[Header]) -> str:
    parts = [
        f"# {section.title}",
        f"These are the calls of each header. [The overview](../../{section.guide}) says how they fit together.",
    ]
    for header in headers:
        links = {
            name: f"[`{name}`]({header.page}#{anchor_of(entry)})"
            for entry in reversed(entries_of(header))
            for name in names_of(entry)
            if "::" not in name
        }
        summary = prose(header.introduction.partition("\n\n")[0])
        parts += [f"## [`{header.title}`]({header.page})", summary, ", ".join(links[name] for name in sorted(links))]
    return "\n\n".join(parts) + "\n"


def write_pages(headers: list[Header], manual: Path) -> list[dict[str, object]]:
    """Writes the pages into the folder reference/ of `manual`, and gives their navigation for MkDocs."""
    navigation: list[dict[str, object]] = []
    for section in SECTIONS:
        own = [each for each in headers if each.section == section]
        pages = {"index.md": section_page(section, own)} | {each.page: header_page(each) for each in own}
        folder = f"reference/{section.folder}"
        (manual / folder).mkdir(parents=True)
        for name, text in pages.items():
            (manual / folder / name).write_text(text)
        navigation.append(
            {section.title: [f"{folder}/index.md", *({each.title: f"{folder}/{each.page}"} for each in own)]}
        )
    return navigation
