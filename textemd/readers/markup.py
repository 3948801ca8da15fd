"""HTML and Markdown as plain paragraphs."""

import re

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

_UNSEEN = ["head", "script", "style", "template", "del"]
_BLOCKS = "p,div,li,dt,dd,h1,h2,h3,h4,h5,h6,td,th,pre,section,article,header,footer,figcaption"
_PARAGRAPH, _LINE = "\u2029", "\u2028"  # they outlive the collapsing of white space


def html_text(html: str) -> str:
    """What a reader would see. Quotation elements get quote marks."""
    page = LexborHTMLParser(html)
    page.strip_tags(_UNSEEN)
    for selector, before, after in (
        (_BLOCKS, _PARAGRAPH, _PARAGRAPH),
        ("blockquote", f"{_PARAGRAPH}“", f"”{_PARAGRAPH}"),
        ("q", "“", "”"),
        ("br", "", _LINE),
    ):
        for node in page.css(selector):
            node.insert_before(before)
            node.insert_after(after)
    text = re.sub(r"[ \t\r\n]+", " ", page.body.text() if page.body else "")
    text = re.sub(f"{_PARAGRAPH}“[ {_PARAGRAPH}]*", f"{_PARAGRAPH}“", text)
    paragraphs = filter(None, map(str.strip, text.split(_PARAGRAPH)))
    return "\n\n".join(paragraphs).replace("\n\n”", "”").replace(_LINE, "\n")


def markdown_text(markdown: str) -> str:
    return html_text(MarkdownIt("js-default", {"breaks": True}).render(markdown))
