"""A report without the names of files and people."""

import hashlib
import re
from collections import Counter
from dataclasses import replace

from textemd.plagiarism.findings import Report

_WORD = re.compile(r"[^\W\d_]{2,}|\d{4,}")
_OPENING = 300  # characters, in which writers put their name


def anonymized(report: Report) -> tuple[Report, dict[str, str]]:
    # Numbers in order of name would give the class list away.
    findings = sorted(
        report.documents, key=lambda f: hashlib.sha256(ascii((f.name, f.text)).encode()).digest()
    )
    names = {finding.name: f"Essay {number}" for number, finding in enumerate(findings, 1)}
    persons = dict.fromkeys(finding.person for finding in findings)
    people = {person: f"Person {number}" for number, person in enumerate(persons, 1)}

    # A word of a file's name is taken for a person's name unless some essay has it in lower case.
    ordinary = Counter(
        word for finding in findings for word in {*_WORD.findall(finding.text)} if word.islower()
    )
    private = {word.lower() for name in names for word in _WORD.findall(name)} - ordinary.keys()

    def masked(text: str, name: str) -> str:
        own = {word.lower() for word in _WORD.findall(name)}

        def mask(word: re.Match[str]) -> str:
            signed = word.start() < _OPENING and word[0].istitle() and word[0].lower() in own
            return "•" * len(word[0]) if signed or word[0].lower() in private else word[0]

        return _WORD.sub(mask, text)

    def renamed(name: str, kind: str) -> str:
        return names[name] if kind == "essay" else name

    documents = [
        replace(
            finding,
            name=names[finding.name],
            person=people[finding.person],
            text=masked(finding.text, finding.name),
            reason=finding.reason and finding.reason.partition(" (")[0],
            nearest=finding.nearest and names.get(finding.nearest, finding.nearest),
            matches=[replace(match, name=renamed(match.name, match.kind)) for match in finding.matches],
        )
        for finding in findings
    ]
    documents.sort(key=lambda finding: -(-1 if finding.score is None else finding.score))
    groups = [sorted(map(names.__getitem__, group)) for group in report.groups]
    hidden = replace(
        report, documents=documents, groups=groups, settings=report.settings | {"anonymized": True}
    )
    return hidden, {number: name for name, number in names.items()}
