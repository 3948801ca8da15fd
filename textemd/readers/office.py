"""Word, OpenDocument and PDF files as plain paragraphs.

Notes come last, and headers and footers are left out. Tracked changes count as accepted, and a
paragraph in a quotation style gets quote marks.
"""

import io
import re
import threading
from collections import Counter
from collections.abc import Iterable

_QUOTATION_STYLE = re.compile(r"(?i)quot|zitat|cita|block.?text")
# What docx2python writes for notes, pictures and links.
_DOCX_MARKS = re.compile(
    r"----(?:(?:foot|end)note\d+|media/.*?)----|----Image alt text---->[^<]*<"
    r'|^(?:foot|end)note\d+\)\t|<a href="[^"]*">|</a>'
)
_BROKEN_WORD = re.compile(r"\b(\w+)[-\xad\u2010]\n(?=[^\W\dA-Z])(\w+)")
_MARGIN_LINES = 2
_pdfium = threading.Lock()  # the library allows one thread at a time


def docx_text(data: bytes) -> str:
    from docx2python import docx2python
    from docx2python.iterators import iter_at_depth

    with docx2python(io.BytesIO(data), duplicate_merged_cells=False) as document:
        return _joined(
            (_DOCX_MARKS.sub("", "".join(paragraph.run_strings)), paragraph.style)
            for part in (document.body_pars, document.footnotes_pars, document.endnotes_pars)
            for paragraph in iter_at_depth(part, 4)
        )


def odt_text(data: bytes) -> str:
    from odfdo import Document

    document = Document(io.BytesIO(data))
    body = document.body
    for unseen in body.get_elements(".//text:tracked-changes | .//office:annotation"):
        unseen.delete()
    own = ".//*[self::text:p or self::text:h][not(ancestor::text:note)]"
    paragraphs = [*body.get_elements(own), *body.get_elements(".//text:note//text:p")]
    for nested in body.get_elements(".//text:note | .//text:p//draw:frame"):
        nested.delete()  # or their text would stand in the middle of a sentence too
    automatic = document.content.get_elements("//style:style")
    parents = {
        style.get_attribute("style:name"): style.get_attribute("style:parent-style-name")
        for style in automatic
    }
    styles = (paragraph.get_attribute("text:style-name") for paragraph in paragraphs)
    return _joined(
        (paragraph.inner_text, str(parents.get(style) or style))
        for paragraph, style in zip(paragraphs, styles, strict=True)
    )


def _joined(paragraphs: Iterable[tuple[str, str]]) -> str:
    return "\n\n".join(
        f"“{text.strip()}”" if _QUOTATION_STYLE.search(style) else text.strip()
        for text, style in paragraphs
        if text.strip()
    )


def pdf_text(data: bytes) -> str:
    import pypdfium2

    with _pdfium, pypdfium2.PdfDocument(data) as document:
        read = [page.get_textpage().get_text_bounded() for page in document]
    # PDFium joins the lines around a hyphen, even where the second is a footer.
    pages = [re.sub(r"[\x02\ufffe]", "-\n", page).splitlines() for page in read]
    text = "\n".join(line for page in _without_margins(pages) for line in page)
    compounds = set(re.findall(r"\b\w+-\w+", text))

    def mend(parts: re.Match[str]) -> str:
        return compound if (compound := f"{parts[1]}-{parts[2]}") in compounds else parts[1] + parts[2]

    return _BROKEN_WORD.sub(mend, text)


def _without_margins(pages: list[list[str]]) -> Iterable[list[str]]:
    """Drop the lines that recur, but for a page number, at the top or bottom of pages."""

    def margins(page: list[str]) -> dict[int, str]:
        places = [*range(len(page))]
        return {
            at: re.sub(r"\d+", "0", page[at].strip())
            for at in places[:_MARGIN_LINES] + places[-_MARGIN_LINES:]
        }

    seen = Counter(line for page in pages for line in set(margins(page).values()))
    for page in pages:
        running = {at for at, line in margins(page).items() if seen[line] >= max(2, len(pages) / 3)}
        yield [line for at, line in enumerate(page) if at not in running]
