"""One file as one text, whatever its format."""

import io
import zipfile
from pathlib import Path, PurePath

from textemd.errors import InputError
from textemd.readers import office
from textemd.readers.decoding import decode, name_of, read_bytes
from textemd.storage import COMPRESSORS, check_unpacked_size

_OFFICE, _MARKUP = (".pdf", ".docx", ".odt"), (".html", ".htm", ".xhtml", ".md", ".markdown")
DOCUMENT_SUFFIXES = _OFFICE + _MARKUP
MAX_PACKAGE_BYTES = 500_000_000
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also how an encrypted DOCX starts


def read_document(path: Path, encoding: str | None = None) -> str:
    return document_text(read_bytes(path), name_of(path), encoding)


def document_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a TXT, Markdown, HTML, DOCX, ODT or PDF file's content."""
    suffix = inner_suffix(PurePath(name))
    if data.startswith(OLD_OFFICE):
        raise InputError(f"{name} is password-protected or in an old Office format; save it as DOCX or PDF")
    if data.startswith(b"{\\rtf"):
        raise InputError(f"{name} is RTF, which is not read; save it as DOCX or PDF")
    if data and (suffix in _OFFICE or data.startswith((b"%PDF-", b"PK\x03\x04"))):
        return _office_text(data, name)
    text = decode(data, name, encoding)
    if suffix not in _MARKUP:
        return text
    from textemd.readers import markup

    return markup.markdown_text(text) if suffix.startswith(".m") else markup.html_text(text)


def inner_suffix(path: PurePath) -> str:
    """The suffix that names the format, behind any that names a compression."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path).suffix.lower()


def _office_text(data: bytes, name: str) -> str:
    try:
        if b"%PDF-" in data[:1024] and not data.startswith(b"PK"):
            if (text := office.pdf_text(data)).strip():
                return text
            raise InputError(f"{name} holds no text; if it is scanned, run it through OCR")
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            check_unpacked_size(package, name, MAX_PACKAGE_BYTES)
            parts = package.namelist()
        if any(part.startswith("word/") for part in parts):
            return office.docx_text(data)
        if "content.xml" in parts:
            return office.odt_text(data)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the parsers fail in many ways
        problem = "password-protected" if "password" in str(error) else "damaged or encrypted"
        raise InputError(f"{name} is {problem} ({error})") from None
    raise InputError(f"{name} is not in a format that is read; save it as DOCX or PDF")
