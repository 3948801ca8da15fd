"""What `check` finds."""

from dataclasses import dataclass, field
from typing import Any

from textemd.plagiarism.passages import Passage
from textemd.storage import PathLike


@dataclass(frozen=True)
class Match:
    """What one essay shares with one other document."""

    name: str
    kind: str
    """"source" or "essay"."""
    score: float
    """The share of this essay's scored words that it matches. For an essay, without what sources match."""
    passages: list[Passage] = field(repr=False)


@dataclass
class Finding:
    """One submitted file. Where it was not checked, `reason` says why, and the shares are None."""

    name: str
    person: str
    score: float | None = None
    """The share of its scored words that is matched: `verbatim` plus `reworded`."""
    flagged: bool = False
    """Whether it is worth a person's reading; `reason` says why."""
    reason: str | None = None
    verbatim: float | None = None
    reworded: float | None = None
    quoted: float | None = None
    """The share of its words, outside the template and references, that is in quote marks."""
    words: int = 0
    scored_words: int = 0
    disguised_words: int = 0
    group: int | None = None
    nearest: str | None = None
    """Its best match or, with none, the document whose mean vector is closest."""
    distance: float | None = None
    """The whole-document Word Mover's Distance to `nearest`."""
    matches: list[Match] = field(default_factory=list, repr=False)
    marks: dict[str, list[tuple[int, int]]] = field(default_factory=dict, repr=False)
    """Offsets of its "template", "quotation", "references" and "disguise" stretches."""
    text: str = field(default="", repr=False)

    def summary(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("matches", "marks", "text")}


@dataclass
class Report:
    documents: list[Finding]
    """One for each submitted file, the highest score first."""
    groups: list[list[str]]
    """Essays that share text which no source explains. `Finding.group` counts them from 1."""
    sources: dict[str, str] = field(repr=False)
    unread_sources: dict[str, str]
    """Each source that could not be used, and why."""
    settings: dict[str, Any]

    def __getitem__(self, name: str) -> Finding:
        return {finding.name: finding for finding in self.documents}[name]

    def to_json(self) -> dict[str, Any]:
        """The findings as plain values. Offsets are into the text as it was read."""
        documents = [
            finding.summary() | {"marks": finding.marks, "matches": [*map(_plain, finding.matches)]}
            for finding in self.documents
        ]
        return {key: value for key, value in vars(self).items() if key != "sources"} | {
            "documents": documents
        }

    def anonymized(self) -> tuple["Report", dict[str, str]]:
        """A copy with numbers for the names of essays and people, and each number's real name."""
        from textemd.plagiarism.anonymity import anonymized

        return anonymized(self)

    def write_html(self, path: PathLike) -> None:
        """One self-contained page."""
        from textemd.plagiarism.page import write_page

        write_page(self, path)


def _plain(match: Match) -> dict[str, Any]:
    keys = ("start", "end", "source_start", "source_end", "closeness")
    return vars(match) | {
        "passages": [{key: getattr(passage, key) for key in keys} for passage in match.passages]
    }
