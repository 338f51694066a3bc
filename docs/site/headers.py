"""Reads Belay's public headers for each chip, and sorts them into the sections of the reference.

As a command, it lists the public calls that lack a comment, and fails if there are any. `belay` must be on PATH, and
any arguments are passed to the compiler.
"""

import itertools
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from declarations import Declaration, Reader, plain_comment

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Section:
    title: str
    folder: str
    prefixes: tuple[str, ...]  # A header belongs to the section that has the longest prefix of its path.
    guide: str
    is_for_kernels: bool = True


SECTIONS = (
    Section("Basic API", "basic_api", ("belay/basic_api/",), "basic_api.md"),
    Section("High-level API", "adv_api", ("belay/adv_api/",), "adv_api.md"),
    Section("Registers", "registers", ("belay/basic_api/dav3510/reg/",), "registers.md"),
    Section("Tensor API", "tensor_api", ("belay/basic_api/tensor_api/",), "tensor_api.md"),
    Section("C API", "c_api", ("belay/c_api/",), "c_api.md"),
    Section("SIMT", "simt", ("belay/c_api/simt/",), "simt.md"),
    Section(
        "Intrinsics",
        "intrinsics",
        ("belay/c_api/optional/", "belay/language/", "belay/core/", "belay/chip/"),
        "c_api.md",
    ),
    Section(
        "Host API", "runtime", ("acl/", "hccl/", "hcom/", "belay/host/", "belay/rtc/", "belay/"), "runtime.md", False
    ),
    Section("Tiling", "tiling", ("belay/tiling/", "belay/tiling_data/"), "tiling.md", False),
    Section(
        "Operators", "operators", ("belay/tiling/op/", "belay/aclnn/", "aclnn/", "aclnnop/"), "operators.md", False
    ),
)

# Programs include these by their own names, or an operator's build does, so cmake/include_spellings.txt lacks them.
UNSPELLED_FOR_KERNELS = ("belay/basic_api/optional/tiling_data.h",)
UNSPELLED_FOR_HOSTS = (
    "acl/acl.h",
    "hccl/hccl.h",
    "hccl/hcom.h",
    "hcom/hcom_topo_info.h",
    "aclnnop/aclnn_add.h",
    "aclnnop/aclnn_mul.h",
)
OPTIONAL_CALLS = "#define CANN_ASC_USE_EXPERIMENTAL\n#define ASCENDC_CPU_DEBUG 1\n"
ONLY_FOR_DAV_3510 = re.compile(r"/simt/|/tensor_api/|/experimental\.h")


@dataclass
class Header:
    name: str
    introduction: str
    # For each declaration, the chips that have it, with the element types that it takes on each if those are known.
    declarations: dict[Declaration, dict[str, tuple[str, ...]]] = field(default_factory=dict)

    @property
    def section(self) -> Section:
        return self._place[0]

    @property
    def title(self) -> str:
        return self._place[1]

    @property
    def page(self) -> str:
        return self.title.removesuffix(".h").replace("/", "_") + ".md"

    @property
    def _place(self) -> tuple[Section, str]:
        matches = [(each, prefix) for each in SECTIONS for prefix in each.prefixes if self.name.startswith(prefix)]
        section, prefix = max(matches, key=lambda match: len(match[1]))
        is_sections_own = prefix == section.prefixes[0] and prefix.startswith("belay/")
        return section, self.name.removeprefix(prefix if is_sections_own else "belay/")

    def in_order(self) -> list[Declaration]:
        return sorted(self.declarations, key=lambda each: each.line)


def spelled_headers(layers: Sequence[str]) -> list[str]:
    """Gives the headers of Belay's own that the vendor's names for these layers bring in."""
    rows = [line.split() for line in (ROOT / "cmake/include_spellings.txt").read_text().splitlines()]
    return [header.lstrip("?") for row in rows if row and row[0] in layers for header in row[2:] if "belay/" in header]


def read_headers(options: Sequence[str] = ()) -> list[Header]:
    """Reads the headers as a kernel sees them on each chip, and as host code does."""
    for_kernels = [*spelled_headers(("basic_api", "adv_api", "c_api")), *UNSPELLED_FOR_KERNELS]
    views = [
        ("dav-2201", [each for each in for_kernels if not ONLY_FOR_DAV_3510.search(each)], True),
        ("dav-3510", for_kernels, True),
        ("dav-2201", [*UNSPELLED_FOR_HOSTS, *spelled_headers(("tiling", "aclnn", "runtime"))], False),
    ]
    (compiler,) = re.findall(r"(?m)^ +compiler +(.+)$", subprocess.check_output(["belay", "info"], text=True))
    headers: dict[str, Header] = {}
    for chip, includes, is_kernel in views:
        flags = subprocess.check_output(["belay", "flags", f"--npu-arch={chip}"], text=True).splitlines()
        source = OPTIONAL_CALLS + "".join(f'#include "{each}"\n' for each in includes)
        # A checked build declares only the calls that the chip has.
        reader = Reader(source, compiler, [*options, *flags, "-DBELAY_SANITIZER"])
        for found in reader.declarations():
            if found.header not in headers:
                headers[found.header] = Header(found.header, introduction_of(reader.source.files[found.header]))
            chips = headers[found.header].declarations.setdefault(found, {})
            if is_kernel and found.is_available:
                chips[chip] = found.element_types
    return sorted(headers.values(), key=lambda each: each.title)


def introduction_of(file: Path) -> str:
    text = re.sub(r"\A// Generated by .*\n\n?", "", file.read_text())
    return plain_comment("\n".join(itertools.takewhile(lambda line: line.startswith("//"), text.splitlines())))


def uncommented_calls(headers: Iterable[Header]) -> Iterator[Declaration]:
    """A later overload may share the comment of the one before it, so the first of each name needs one."""
    for header in headers:
        seen: set[tuple[str, str]] = set()
        for each in header.in_order():
            if each.kind in ("call", "macro") and not each.comment and (each.scope, each.name) not in seen:
                yield each
            seen.add((each.scope, each.name))


def main() -> int:
    missing = list(uncommented_calls(read_headers(sys.argv[1:])))
    for each in missing:
        print(f"{each.header}:{each.line}: {each.name} is public, and has no /// comment")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
