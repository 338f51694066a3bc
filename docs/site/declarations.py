"""Finds the public declarations in Belay's headers, each with its comment.

Many calls are written by macros, so the headers are preprocessed first, with their comments kept, and libclang then
parses that text. A comment belongs to a declaration in one of three ways:

- A `///` comment stands right above it, or above the call of the macro that writes it. Within the definition of that
  macro, a `/** */` comment of one line adds to this for the declarations after it.
- A `///<` comment follows it on its line.
- It stands between `///@{` and `///@}`, and shares the comment above that group.
"""

import bisect
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from clang.cindex import AccessSpecifier, Cursor, CursorKind, Diagnostic, Index, TranslationUnit

Kind = Literal["call", "special member", "macro", "type"]

FUNCTIONS = (
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
)
CLASSES = (
    CursorKind.CLASS_DECL,
    CursorKind.STRUCT_DECL,
    CursorKind.UNION_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
)
ALIASES = (CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL, CursorKind.TYPE_ALIAS_TEMPLATE_DECL)

PRIVATE_NAME = re.compile(r".*(belay|Belay|BELAY)|detail$")
LINE_MARKER = re.compile(r'# (\d+) "(.*)"')
DEFINITION = re.compile(r'^#define (?:"(?:\\.|[^"\\\n])*"|/\*[\s\S]*?\*/|.)*', re.MULTILINE)
TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'|::|\w+|\S', re.DOTALL)
COMMENT_AT_END = re.compile(r"(?:^[ \t]*///(?![<@]).*\n)+\Z", re.MULTILINE)
REFUSAL = re.compile(r'unavailable\((".*")\)|\A[^{]*\{\s*static_assert\([\w:]*kRefused<.*?>,\s*(".*?")\);', re.DOTALL)

# What a call asserts about its element type and its chip, and the expression that gives the answer for this chip.
TENSOR_TYPES = re.compile(r'static_assert\(belay::detail::Takes<AscendC::PrimT<(?P<name>\w+)>>\((?P<test>.*?)\), "')
REGISTER_TYPES = re.compile(r'static_assert\(belay::detail::reg::Holds<(?P<name>\w+), \w+>\((?P<test>.*?)\), "')
FEATURE = re.compile(r"static_assert\((?P<test>[\w:]*kTargetChip\.\w+) \|\| [\w:]*kRefused<")
PROBES = {
    TENSOR_TYPES: ("belay::detail", "__builtin_bit_cast(uint64_t, ({}).On(kTargetArch))"),
    REGISTER_TYPES: ("belay::detail::reg", "__builtin_bit_cast(uint64_t, {})"),
    FEATURE: ("belay::detail", "uint64_t{{{}}}"),
}
PROBE_WORKED = 1 << 62  # An enumerator whose value does not compile is 0.


@dataclass(frozen=True)
class Declaration:
    header: str  # As it would be included.
    line: int
    kind: Kind
    scope: str  # The namespaces around it.
    name: str  # With its class, if it is a member.
    code: str
    comment: str
    group: int | None = None  # The line on which its group starts.
    is_refused: bool = False  # It exists only to say that it is not supported.
    # These two are for the chip that the source was compiled for, so they do not tell declarations apart.
    is_available: bool = field(default=True, compare=False)
    element_types: tuple[str, ...] = field(
        default=(), compare=False
    )  # A parameter's name, and the types that it takes.


def plain_comment(comment: str) -> str:
    """Removes the marks that make text a comment."""
    lines = (re.sub(r"^\s*(///<?|//|/\*\*) ?|\s*\*/\s*$", "", line) for line in comment.splitlines())
    return "\n".join(lines).strip()


def end_of_brackets(text: str, start: int) -> int:
    """Gives the offset after the bracket that closes the first one from `start` on."""
    depth = 0
    for token in TOKEN.finditer(text, start):
        depth += (token[0] in "({") - (token[0] in ")}")
        if depth == 0 and token[0] in ")}":
            return token.end()
    raise ValueError(f"no closing bracket after: {text[start : start + 80]}")


def end_of_signature(text: str, start: int) -> int:
    """Gives the offset of the body, of a constructor's initialisers, or of the semicolon."""
    depth = 0
    previous = ""
    for token in TOKEN.finditer(text, start):
        if depth == 0 and (token[0] in "{;" or (token[0] == ":" and previous in (")", "noexcept"))):
            return token.start()
        depth += (token[0] in "({") - (token[0] in ")}")
        previous = token[0]
    raise ValueError(f"no end of the signature: {text[start : start + 80]}")


class Preprocessed:
    """The text of a source after preprocessing, and the header and line that each part of it came from."""

    def __init__(self, source: str, compiler: str, flags: Sequence[str]) -> None:
        folders = [flags[at + 1] + "/" for at, flag in enumerate(flags) if flag == "-isystem"]
        command = [compiler, *flags, "-E", "-CC", "-dD", "-"]
        output = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout
        output = DEFINITION.sub(lambda each: each[0].replace("\n", " "), output)

        self.files: dict[str, Path] = {}
        self.macros: dict[str, tuple[int, str]] = {}  # The offset and the parameters of each that stays defined.
        self._starts: list[int] = []
        self._places: list[tuple[str, int]] = []
        lines: list[str] = []
        header, number, offset = "", 0, 0
        # libclang counts in bytes, so each character beyond ASCII stands as its escape until it is printed.
        for line in output.encode("ascii", "xmlcharrefreplace").decode().splitlines():
            if marker := LINE_MARKER.match(line):
                number = int(marker[1])
                header = next((marker[2].removeprefix(each) for each in folders if marker[2].startswith(each)), "")
                self.files[header] = Path(marker[2])
                continue
            if directive := re.match(r"#(define|undef) (\w+)(\([^)]*\))?", line):
                self.macros.pop(directive[2], None)
                if directive[3]:
                    self.macros[directive[2]] = (offset, directive[3])
                line = "//"  # It keeps a macro's comment from the next declaration.
            self._starts.append(offset)
            self._places.append((header, number))
            lines.append(line)
            offset += len(line) + 1
            number += 1
        self.text = "\n".join(lines) + "\n"
        self._groups = [(each.start(), each.end()) for each in re.finditer(r"(?s) *///@\{.*?///@\}", self.text)]

    def place_of(self, offset: int) -> tuple[str, int]:
        return self._places[bisect.bisect(self._starts, offset) - 1]

    def _comment_before(self, offset: int) -> str:
        found = COMMENT_AT_END.search(self.text, max(0, offset - 2000), offset)
        return plain_comment(found[0]) if found else ""

    def comment_of(self, start: int, end: int) -> tuple[str, int | None]:
        """Gives the comment of the declaration between two offsets, and the line of its group if that has given it."""
        line_start = self.text.rfind("\n", 0, start) + 1
        in_macro = re.findall(r"/\*\*.*?\*/", self.text[line_start:start])[-1:]
        trailing = re.findall(r"///<.*", self.text[end : self.text.find("\n", end)])
        own = [*map(plain_comment, in_macro), self._comment_before(line_start), *map(plain_comment, trailing)]
        group = next((first for first, last in self._groups if first < start < last), None)
        shared = "" if group is None else self._comment_before(group)
        comment = "\n".join(each for each in (*own, shared) if each)
        return comment, None if group is None or any(own) else self.place_of(group)[1]


class Reader:
    """Reads the declarations that one source sees when it is compiled with these flags."""

    def __init__(self, source: str, compiler: str, flags: Sequence[str]) -> None:
        self.source = Preprocessed(source, compiler, flags)
        text = self.source.text
        self._type_names = re.findall(r'\{"([\w ]+)", \d+\}', text[text.find("kDataTypes[]") :].partition(";")[0])
        self._questions = list(dict.fromkeys((kind, each["test"]) for kind in PROBES for each in kind.finditer(text)))
        self._unit = Index.create().parse(
            "all.cc",
            ["-std=gnu++17", "-undef", "-w", "-Wno-everything", "-ferror-limit=0"],
            [("all.cc", text + self._probes())],
            TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
        )
        for problem in self._unit.diagnostics:
            if problem.severity >= Diagnostic.Error and problem.location.offset < len(text):
                raise ValueError("{}:{}: {}".format(*self.source.place_of(problem.location.offset), problem.spelling))
        self._answers = self._read_probes()
        self._shown_bases: set[str] = set()

    def _probes(self) -> str:
        """Has the compiler answer each question as an enumerator. One that depends on a template's argument fails."""
        probes = ""
        for number, (kind, test) in enumerate(self._questions):
            scope, value = PROBES[kind]
            enumerator = f"kProbe{number} = {PROBE_WORKED} | {value.format(test)}"
            probes += f"namespace {scope} {{ enum : uint64_t {{ {enumerator} }}; }}\n"
        return probes

    def _read_probes(self) -> dict[tuple[re.Pattern[str], str], int]:
        return {
            self._questions[int(each.spelling.removeprefix("kProbe"))]: each.enum_value - PROBE_WORKED
            for outer in self._unit.cursor.get_children()
            if outer.location.offset >= len(self.source.text)
            for each in outer.walk_preorder()
            if each.kind == CursorKind.ENUM_CONSTANT_DECL and each.enum_value >= PROBE_WORKED
        }

    def _has_features(self, code: str) -> bool:
        return all(self._answers.get((FEATURE, each["test"]), 1) for each in FEATURE.finditer(code))

    def _element_types(self, body: str) -> tuple[str, ...]:
        for kind in (TENSOR_TYPES, REGISTER_TYPES):
            if (found := kind.search(body)) and (bits := self._answers.get((kind, found["test"]))) is not None:
                return found["name"], *(name for bit, name in enumerate(self._type_names) if bits >> bit & 1)
        return ()

    def declarations(self) -> Iterator[Declaration]:
        yield from self._within(self._unit.cursor, "", "")
        for name, (offset, parameters) in self.source.macros.items():
            header, line = self.source.place_of(offset)
            if header and not PRIVATE_NAME.match(name):
                comment, group = self.source.comment_of(offset, offset)
                yield Declaration(header, line, "macro", "", name, f"#define {name}{parameters}", comment, group)

    def _within(self, parent: Cursor, scope: str, owner: str) -> Iterator[Declaration]:
        for cursor in parent.get_children():
            if cursor.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED):
                continue
            if cursor.kind == CursorKind.LINKAGE_SPEC:
                yield from self._within(cursor, scope, owner)
            elif cursor.kind == CursorKind.CXX_BASE_SPECIFIER:
                yield from self._inherited(cursor, scope, owner)
            elif not self.source.place_of(cursor.location.offset)[0] or PRIVATE_NAME.match(cursor.spelling):
                continue
            elif cursor.kind == CursorKind.NAMESPACE:
                yield from self._within(cursor, f"{scope}::{cursor.spelling}".removeprefix("::"), owner)
            elif cursor.kind in FUNCTIONS:
                if cursor.semantic_parent == cursor.lexical_parent or not owner:
                    yield from self._function(cursor, scope, owner)
            elif cursor.kind in (*CLASSES, CursorKind.ENUM_DECL, *ALIASES) and cursor.is_definition():
                yield from self._type(cursor, scope, owner)

    def _inherited(self, base: Cursor, scope: str, owner: str) -> Iterator[Declaration]:
        """A private base class has no entry of its own, so its calls stand under the first class that has it."""
        references = (CursorKind.TEMPLATE_REF, CursorKind.TYPE_REF)
        named = next((each.referenced for each in base.get_children() if each.kind in references), None)
        definition = named.get_definition() if named else None
        if definition is None or definition.kind not in CLASSES or "@N@belay" not in definition.get_usr():
            return
        if definition.get_usr() not in self._shown_bases:
            self._shown_bases.add(definition.get_usr())
            yield from (each for each in self._members(definition, scope, owner) if each.kind == "call")

    def _members(self, definition: Cursor, scope: str, name: str) -> list[Declaration]:
        """An assertion in the class itself holds for all of its members."""
        assertions = (each.extent for each in definition.get_children() if each.kind == CursorKind.STATIC_ASSERT)
        exists = all(self._has_features(self.source.text[each.start.offset : each.end.offset]) for each in assertions)
        return [
            replace(each, is_available=exists and each.is_available) for each in self._within(definition, scope, name)
        ]

    def _function(self, cursor: Cursor, scope: str, owner: str) -> Iterator[Declaration]:
        text, start = self.source.text, cursor.extent.start.offset
        is_member_defined_outside = not owner and cursor.semantic_parent.kind in CLASSES
        if is_member_defined_outside or cursor.spelling.startswith("<deduction guide"):
            return
        end = end_of_signature(text, start)
        signature = text[start:end]
        body = text[end : end_of_brackets(text, end)] if text[end] == "{" else ""
        if re.search(r"= (delete|default)\s*$", signature):
            return
        refusal = REFUSAL.search(signature + body)
        comment, group = self.source.comment_of(start, end + len(body))
        if refusal:
            comment = "".join(re.findall(r'"((?:\\.|[^"\\])*)"', refusal[1] or refusal[2]))
        name = cursor.spelling.partition("<")[0] if not cursor.spelling.startswith("operator") else cursor.spelling
        is_constructor = cursor.kind == CursorKind.CONSTRUCTOR or name == owner.rpartition("::")[2]
        is_special = is_constructor or re.match(r"operator\b(?!\(\)|\[\])", name)
        types = self._element_types(body)
        yield Declaration(
            *self.source.place_of(start),
            "special member" if is_special else "call",
            scope,
            f"{owner}::{name}".removeprefix("::"),
            signature,
            comment,
            group,
            is_refused=refusal is not None,
            is_available=len(types) != 1 and self._has_features(body),
            element_types=types,
        )

    def _type(self, cursor: Cursor, scope: str, owner: str) -> Iterator[Declaration]:
        text, start, end = self.source.text, cursor.extent.start.offset, cursor.extent.end.offset
        if cursor.is_anonymous() or not cursor.spelling.isidentifier() or (owner and cursor.kind in ALIASES):
            return
        if cursor.kind not in ALIASES and text.endswith("typedef ", 0, start):
            return  # The alias around it has its text.
        name = f"{owner}::{cursor.spelling}".removeprefix("::")
        members = self._members(cursor, scope, name) if cursor.kind in CLASSES else []
        code = text[start:end]
        if cursor.kind in CLASSES:
            # In `int a, b;` both fields start at one offset, and the text of the last holds them all.
            fields = {
                each.extent.start.offset: self._field(each)
                for each in cursor.get_children()
                if (each.kind == CursorKind.FIELD_DECL or (each.kind == CursorKind.UNION_DECL and each.is_anonymous()))
                and each.access_specifier == AccessSpecifier.PUBLIC
                and not PRIVATE_NAME.match(each.spelling)
            }.values()
            head = " ".join(text[start : end_of_signature(text, start)].split())
            code = re.sub(r" : (public )?belay::.*", "", head)
            code += " {\n" + "\n".join(fields) + "\n}" if fields else ""
        comment, group = self.source.comment_of(start, end)
        yield Declaration(*self.source.place_of(start), "type", scope, name, code, comment, group)
        yield from members

    def _field(self, cursor: Cursor) -> str:
        start, end = cursor.extent.start.offset, cursor.extent.end.offset
        comment = " ".join(self.source.comment_of(start, end)[0].split())
        code = " ".join(re.sub(r"//.*", "", self.source.text[start:end]).split())
        return f"{code};" + (f"  // {comment}" if comment else "")
