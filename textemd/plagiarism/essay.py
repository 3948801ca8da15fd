"""One essay: which of its words are scored, and which of those are matched."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from textemd.plagiarism import exclusions
from textemd.plagiarism.findings import Finding, Match
from textemd.plagiarism.passages import Passage, Span, find_passages
from textemd.plagiarism.prose import Mask, Prose
from textemd.plagiarism.quotations import quoted

FLAG_SHARE, FLAG_WORDS = 0.15, 100
_QUOTED_FROM_OTHERS, _NEARLY_ALL = 0.5, 0.9
_DISGUISES = 3  # fewer can be slips of the keyboard
_CLOSE = 0.8  # the closeness of a lightly edited copy
_BEYOND_SOURCES = 30  # words of such a copy, which tie two essays even if sources explain the rest
_LESSON = 300  # words
# Classmates heard the same lessons and make many pairs, so rewording between them needs more evidence.
_AMONG_ESSAYS = 1.8
_SHOWN = 10  # matches, beyond those that add words


class Essay:
    def __init__(self, prose: Prose, template: Prose, person: str) -> None:
        self.prose, self.person, self._starts = prose, person, prose.spans[:, 0].copy()
        self.template = exclusions.from_template(prose, template)
        self.references = exclusions.references(prose) & ~self.template
        own = ~self.template & ~self.references
        self.quoted = quoted(prose) & own
        self.scored = own & ~self.quoted
        self.body = prose.only(own)
        # Apart, so that a quotation lends no evidence to the words around it.
        self._parts = [prose.only(part) for part in (self.scored, self.quoted) if part.any()]
        self.from_sources: dict[str, list[Passage]] = {}
        self.from_essays: dict[str, list[Passage]] = {}

    def passages_in(self, other: Prose, *, is_essay: bool) -> list[Passage]:
        found = (
            passage
            for part in self._parts
            for passage in find_passages(part, other, _AMONG_ESSAYS if is_essay else 1.0)
        )
        return sorted(found, key=lambda passage: passage.start)

    def tokens(self, spans: Iterable[Span]) -> Mask:
        return self.prose.within([span[:2] for span in spans])

    def matched(self, passages: Iterable[Passage]) -> Mask:
        return self.tokens(part for passage in passages for part in passage.parts)

    @cached_property
    def sourced(self) -> Mask:
        """Once every alignment is in: the tokens that match a source."""
        return self.matched(passage for found in self.from_sources.values() for passage in found)

    def between(self, start: int, end: int) -> slice:
        return slice(*self._starts.searchsorted(np.array([start, end], np.int32)))

    def credit_sources(self, essays: Mapping[str, "Essay"]) -> None:
        """Drop the passages shared with other essays that a source explains."""

        def unexplained(passage: Passage, other: Essay) -> bool:
            own = self.sourced[self.between(passage.start, passage.end)]
            if passage.closeness >= _CLOSE:
                return bool(np.sum(~own) >= min(len(own) / 2, _BEYOND_SOURCES))
            theirs = other.sourced[other.between(passage.source_start, passage.source_end)]
            return bool(max(own.mean(), theirs.mean()) < 0.5)

        for name, found in list(self.from_essays.items()):
            if not (kept := [passage for passage in found if unexplained(passage, essays[name])]):
                del self.from_essays[name]
            else:
                self.from_essays[name] = kept
        self._find_common(essays)

    def _find_common(self, essays: Mapping[str, "Essay"]) -> None:
        """A little text that three people or more put in their own words is most likely from a lesson."""
        by_person: dict[str, list[Passage]] = {}
        for name, found in self.from_essays.items():
            by_person.setdefault(essays[name].person, []).extend(found)
        shared = sum(map(self.matched, by_person.values()), np.zeros(len(self.prose), np.int64))
        passages = [passage for found in by_person.values() for passage in found]
        common = self.matched(
            passage
            for passage in passages
            if passage.closeness < _CLOSE
            and np.mean(shared[self.between(passage.start, passage.end)] > 1) >= 0.5
        )
        common &= ~self.sourced & ~self.matched(
            passage for passage in passages if passage.closeness >= _CLOSE
        )
        self._common = common & (common.sum() < _LESSON)

    def leans_on(self, other: str) -> bool:
        """Whether what it shares with the essay `other` would flag it, leaving sources aside."""
        return self._is_much(self.matched(self.from_essays.get(other, [])) & ~self.sourced & ~self._common)

    def _is_much(self, matched: Mask) -> bool:
        words = np.sum(matched & self.scored)
        return bool(words and words >= min(FLAG_SHARE * self.scored.sum(), FLAG_WORDS))

    def _share(self, tokens: Mask) -> float:
        return float((tokens & self.scored).sum() / max(self.scored.sum(), 1))

    def fill_in(self, finding: Finding) -> None:
        matches = [
            Match(name, kind, self._share(self.matched(passages) & open_to), passages)
            for kind, found, open_to in (
                ("source", self.from_sources, self.scored),
                ("essay", self.from_essays, ~self.sourced),
            )
            for name, passages in found.items()
        ]
        matched = np.zeros(len(self.prose), np.bool_)
        for match in sorted(matches, key=lambda match: (-match.score, match.kind != "source", match.name)):
            tokens = self.matched(match.passages)
            if len(finding.matches) < _SHOWN or (tokens & ~matched).any():
                finding.matches.append(match)
                matched |= tokens
        runs = self.tokens(run for match in finding.matches for each in match.passages for run in each.runs)
        finding.score, finding.verbatim = self._share(matched), self._share(runs)
        finding.reworded = self._share(matched & ~runs)
        finding.quoted = float(self.quoted.sum() / max(len(self.body), 1))
        finding.words, finding.scored_words = len(self.prose), int(self.scored.sum())
        disguised = self.prose.spans[:, 1].searchsorted([start for start, _ in self.prose.disguises], "right")
        finding.disguised_words = len(set(disguised.tolist()))
        finding.marks = {
            "template": self._stretches(self.template),
            "quotation": self._stretches(self.quoted),
            "references": self._stretches(self.references),
            "disguise": self._stretches(np.isin(np.arange(len(self.prose)), disguised)),
        }
        borrowed = (self.quoted & matched).sum() >= _QUOTED_FROM_OTHERS * len(self.body)
        reasons = {
            "matched text": self._is_much(matched & ~self._common),
            "mostly quotation": borrowed or finding.quoted >= _NEARLY_ALL,
            "disguised letters": finding.disguised_words >= _DISGUISES,
        }
        finding.reason = ", ".join(reason for reason, holds in reasons.items() if holds) or None
        finding.flagged = finding.reason is not None
        if not finding.flagged and self._is_much(matched):
            finding.reason = "loosely shared by several, as lecture notes are"

    def _stretches(self, tokens: Mask) -> list[tuple[int, int]]:
        edges = np.flatnonzero(np.diff(tokens, prepend=False, append=False)).reshape(-1, 2)
        return [
            (int(self.prose.spans[first, 0]), int(self.prose.spans[last - 1, 1])) for first, last in edges
        ]
