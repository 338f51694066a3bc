"""Builds the manual's site in the folder that is named. `./build.sh docs` runs this, with `belay` on PATH.

The pages are written to be read in the checkout, where they link to sources and to folders. So they are first copied,
with each such link turned into one to a page of the site, and MkDocs then builds that copy.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

import reference
from headers import SECTIONS, read_headers
from links import broken_links

HERE = Path(__file__).resolve().parent
DOCS = HERE.parent
ROOT = DOCS.parent

TOP_PAGES = {"README.md": "index.md", "README.zh.md": "index.zh.md", "CHANGELOG.md": "changelog.md"}
LANGUAGES = {".asc": "cpp", ".h": "cpp", ".cc": "cpp", ".cpp": "cpp", ".c": "c", ".py": "python", ".cmake": "cmake"}
# A block of code, which is left alone, or a link to a file.
CODE_OR_LINK = re.compile(r"(?ms)^```.*?^```$|\[(?P<text>[^\[\]]*)\]\((?P<path>[\w./-]+)(?P<anchor>#[^)]*)?\)")


class Manual:
    """The copy of the pages that MkDocs builds."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._places: dict[Path, str] = {}

    def add(self, source: Path) -> str:
        """Copies a file or a folder of the repository, and all that it links to. Gives its place in the copy."""
        if source not in self._places:
            place = self._places[source] = self._place_of(source)
            (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
            if place.endswith(".md"):
                (self.folder / place).write_text(self._page_of(source))
            else:
                shutil.copy(source, self.folder / place)
        return self._places[source]

    @staticmethod
    def _place_of(source: Path) -> str:
        name = source.relative_to(ROOT).as_posix()
        if source.suffix in (".md", ".png", ".svg"):
            return TOP_PAGES.get(name, name.removeprefix("docs/"))
        return f"source/{name.replace('/.', '/').lstrip('.')}.md"

    def _page_of(self, source: Path) -> str:
        title = f"# `{source.relative_to(ROOT)}`\n\n"
        if source.is_dir():
            # The examples are worth browsing. Of any other folder, the names are enough.
            files = sorted(each for each in source.rglob("*") if each.is_file() and not is_generated(each))
            names = [(each, f"`{each.relative_to(source)}`") for each in files]
            is_browsed = source.is_relative_to(DOCS)
            lines = (f"- [{name}]({self._link(source, each)})" if is_browsed else f"- {name}" for each, name in names)
            return title + "\n".join(lines) + "\n"
        if source.suffix != ".md":
            language = "cmake" if source.name == "CMakeLists.txt" else LANGUAGES.get(source.suffix, "text")
            return f'{title}`````{{.{language} linenums="1"}}\n{source.read_text()}`````\n'
        return CODE_OR_LINK.sub(lambda found: self._rewritten(source, found), source.read_text())

    def _link(self, page: Path, target: Path) -> str:
        return os.path.relpath(self.add(target), Path(self._places[page]).parent)

    def _rewritten(self, page: Path, found: re.Match[str]) -> str:
        if not found["path"]:
            return found[0]
        target = (page.parent / found["path"]).resolve()
        section = next((each for each in SECTIONS if each.title == found["text"]), None)
        if section and page == DOCS / "reference.md" and target.is_dir():
            return f"[{section.title}](reference/{section.folder}/index.md)"
        if not target.exists():
            sys.exit(f"{page.relative_to(ROOT)}: the link to {found['path']} leads nowhere")
        return f"[{found['text']}]({self._link(page, target)}{found['anchor'] or ''})"


def is_generated(file: Path) -> bool:
    return any(name in ("build", "__pycache__", ".pytest_cache") for name in file.relative_to(ROOT).parts)


def trim_search_index(file: Path) -> None:
    """Sources and lists of names would bury the entries. A page's own record repeats those of its sections."""
    index = json.loads(file.read_text())
    index["docs"] = [each for each in index["docs"] if not re.match(r"source/|reference/\w+/index", each["location"])]
    for each in index["docs"]:
        if each["location"].startswith("reference/") and "#" not in each["location"]:
            each["text"] = ""
    file.write_text(json.dumps(index))


def main() -> int:
    site = Path(sys.argv[1]).resolve()
    settings = (HERE / "mkdocs.yml").read_text()
    config = yaml.safe_load(settings)
    with tempfile.TemporaryDirectory() as scratch:
        manual = Manual(Path(scratch) / "manual")
        for page in [*(ROOT / name for name in TOP_PAGES), *DOCS.rglob("*.md")]:
            if not is_generated(page) and f" {manual.add(page)}\n" not in settings:
                sys.exit(f"{page.relative_to(ROOT)} is not in the nav of docs/site/mkdocs.yml")
        shutil.copy(HERE / "site.css", manual.folder)

        entries = next(tab["Reference"] for tab in config["nav"] if "Reference" in tab)
        entries += reference.write_pages(read_headers(), manual.folder)

        config_file = Path(scratch) / "mkdocs.yml"
        config_file.write_text(yaml.safe_dump(config | {"docs_dir": str(manual.folder), "site_dir": str(site)}))
        subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet", "--strict", "-f", config_file], check=True)

    trim_search_index(site / "search/search_index.json")
    problems = list(broken_links(site))
    print(*problems or [f"The site is in {site}. To search it, serve it: python3 -m http.server -d {site}"], sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
