"""Every relative link in the docs leads to a file, and to a heading there if it names one."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    children = [child for token in tokens(page) for child in token.children or []]
    return [link for child in children if (link := child.attrGet("href") or child.attrGet("src"))]


def anchors(page):
    """As GitHub makes them: lower case, no punctuation, and a number on a repeated heading."""
    found, seen = set(), []
    for before, token in zip(tokens(page), tokens(page)[1:], strict=False):
        if before.type == "heading_open":
            title = "".join(child.content for child in token.children)
            slug = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            found.add(f"{slug}-{seen.count(slug)}" if slug in seen else slug)
            seen.append(slug)
    return found


def resolves(page, link):
    url = urlsplit(link)
    if url.scheme:
        return True
    target = page.parent / unquote(url.path) if url.path else page
    return target.exists() and (not url.fragment or unquote(url.fragment) in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `a` key\n[1](#the-a-key) [2](#b) [3](page.md) ![4](gone.png)\n")
    assert [link for link in links(page) if not resolves(page, link)] == ["#b", "gone.png"]
