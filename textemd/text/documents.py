"""What counts as a document, and as a list of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from textemd.errors import InputError
from textemd.text.tokens import words

Document = str | Sequence[str]
"""A string, which textemd tokenises, or a list of tokens, which it uses as given."""


def as_document(document: Any, name: str) -> Document:
    if isinstance(document, str | list | tuple):
        return document
    if isinstance(document, Iterable) and not isinstance(document, bytes | bytearray | Mapping):
        return list(document)
    came = repr(document) if document is None or isinstance(document, float) else type(document).__name__
    raise InputError(f"{name} must be a string or a list of tokens, not {came}")


def as_documents(documents: Any, name: str = "documents") -> list[Document]:
    """A list, from any ordered iterable of documents."""
    return list(each_document(documents, name))


def each_document(documents: Any, name: str = "documents") -> Iterator[Document]:
    if isinstance(documents, str | bytes):
        raise InputError(f"{name} must be a list of documents, not one string; wrap it in a list")
    if hasattr(documents, "columns"):
        if len(documents.columns) != 1:
            raise InputError(f"{name} must be one column of text, not a table of {len(documents.columns)}")
        documents = documents[documents.columns[0]]
    elif getattr(documents, "ndim", 1) == 2 and documents.shape[1] == 1 and not hasattr(documents, "nnz"):
        documents = documents[:, 0]
    if (
        not isinstance(documents, Iterable)
        or isinstance(documents, Mapping | Set)
        or hasattr(documents, "nnz")
    ):
        raise InputError(f"{name} must be a list of documents, not {type(documents).__name__}")
    return (
        document if type(document) is str else as_document(document, f"row {row} of {name}")
        for row, document in enumerate(documents)
    )


def check_tokens(tokens: Sequence[str], row: int) -> Sequence[str]:
    try:
        "".join(tokens)
    except TypeError:
        odd = next(token for token in tokens if not isinstance(token, str))
        raise InputError(f"tokens must be strings, but document {row} holds {odd!r}") from None
    return tokens


def as_words(document: Document) -> Sequence[str]:
    return words(document) if isinstance(document, str) else document
