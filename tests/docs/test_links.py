import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("screenshots/*.md")]


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    parts = [part for token in parsed(page) for part in token.children or ()]
    targets = [part.attrs.get("href") or part.attrs.get("src") for part in parts]
    return [target for target in targets if target and not target.startswith("http")]


def anchors(page):
    """As GitHub makes them of the headings."""
    tokens = parsed(page)
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_and_anchor_leads_somewhere():
    found = [(page, link) for page in PAGES for link in links(page)]
    assert len(found) > 50
    assert [(page.name, link) for page, link in found if not resolves(page, link)] == []


def test_every_page_that_the_source_names_is_there():
    sources = [path.read_text("utf-8") for path in ROOT.glob("reviewer/**/*.py")]
    named = {name for source in sources for name in re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", source)}
    assert named and [name for name in named if not resolves(ROOT / "README.md", name)] == []
