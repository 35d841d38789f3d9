"""Every link in the project's Markdown leads to a file, and to a heading that it has."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["bindings", "core", "docs", "games", "harness", "io", "sim", "traces"]
PAGES = [*ROOT.glob("*.md"), *(page for name in FOLDERS for page in (ROOT / name).rglob("*.md"))]


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def anchors_in(page):
    """As GitHub makes them: a heading that repeats gets a number."""
    anchors = []
    for heading in re.findall(r"^#+ (.*)", prose_of(page), flags=re.M):
        anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        anchors.append(f"{anchor}-1" if anchor in anchors else anchor)
    return anchors


def links_in(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose_of(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_somewhere():
    broken = [f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
              for page in PAGES for target, anchor in links_in(page)
              if not target.exists() or (anchor and anchor not in anchors_in(target))]
    assert broken == []


def test_the_readme_lists_every_page_of_the_manual():
    listed = {target for target, _ in links_in(ROOT / "README.md")}
    pages = set((ROOT / "docs").glob("*.md"))
    assert pages and pages - listed == set()
