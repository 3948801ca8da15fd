"""A report without the names of files and people."""

import hashlib
import re
import unicodedata
from dataclasses import replace

from textemd.plagiarism.findings import Report

_WORD = re.compile(r"[^\W\d_]{2,}|\d{4,}")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_OPENING = 300  # characters, in which writers put their name
_SIGNATURE = 6  # words on a line


def anonymized(report: Report) -> tuple[Report, dict[str, str]]:
    # Numbers in order of name would give the class list away.
    findings = sorted(
        report.documents, key=lambda f: hashlib.sha256(ascii((f.name, f.text)).encode()).digest()
    )
    names = {finding.name: f"Essay {number}" for number, finding in enumerate(findings, 1)}
    persons = dict.fromkeys(finding.person for finding in findings)
    people = {person: f"Person {number}" for number, person in enumerate(persons, 1)}

    # A word of a file's name is taken for a person's name unless some essay has it in lower case.
    plain = (_WORD.findall(_ADDRESS.sub(" ", finding.text)) for finding in findings)
    ordinary = {word for found in plain for word in found if word.islower()}
    private = {word for name in names for word in _name_words(name)} - ordinary

    def renamed(name: str, kind: str) -> str:
        return names[name] if kind == "essay" else name

    documents = [
        replace(
            finding,
            name=names[finding.name],
            person=people[finding.person],
            text=_masked(finding.text, finding.name, private),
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


def _name_words(name: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", name).lower())


def _masked(text: str, name: str, private: set[str]) -> str:
    """`text`, at the same length, without addresses, `private` words, or the name that heads it."""
    own = _name_words(name)

    def is_own(word: str) -> bool:  # course sites run names together, as in "jdoe"
        return word in own or (len(word) > 2 and any(word in part for part in own))

    signed: set[str] = set()
    for line in text[:_OPENING].splitlines():
        words = _WORD.findall(line)
        capitalised = {word.lower() for word in words if not word.islower()}
        is_signature = len(words) <= _SIGNATURE and any(map(is_own, capitalised))
        signed |= capitalised if is_signature else capitalised.intersection(own)

    def hide(found: re.Match[str]) -> str:
        return "•" * len(found[0])

    def hide_name(found: re.Match[str]) -> str:
        word = found[0]
        return (
            hide(found)
            if word.lower() in private or (word.lower() in signed and not word.islower())
            else word
        )

    for word in own:
        if word.isalpha() and not word.islower():  # a script with no capitals may have no spaces either
            text = re.sub(r"\s?".join(word), hide, text)
    return _WORD.sub(hide_name, _ADDRESS.sub(hide, text))
