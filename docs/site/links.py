"""Checks the links of a built site, with their anchors. It follows no link that leaves the site."""

from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    def __init__(self, file: Path) -> None:
        super().__init__()
        self.anchors = {""}
        self.links: set[str] = set()
        self.feed(file.read_text())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and name == "id":
                self.anchors.add(value)
            elif value and name in ("href", "src"):
                self.links.add(value)


def broken_links(site: Path) -> Iterator[str]:
    # The page for a missing address has absolute links, since it may be served from any folder.
    pages = {file.resolve(): Page(file) for file in sorted(site.rglob("*.html")) if file.name != "404.html"}
    targets: dict[Path, Path | None] = {}
    for file, page in pages.items():
        for link in sorted(page.links):
            parts = urlsplit(link)
            if parts.scheme or parts.netloc:
                continue
            path = file.parent / unquote(parts.path) if parts.path else file
            if path not in targets:
                targets[path] = path.resolve() if path.exists() else None
            target = targets[path]
            if target is None or (target in pages and unquote(parts.fragment) not in pages[target].anchors):
                yield f"{file.relative_to(site.resolve())}: the link to {link} leads nowhere"
