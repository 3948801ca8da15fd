"""Who handed in which file, so that nobody is matched against their own drafts.

A wrong guess either way does harm, so files are one person's only on clear signs.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Literal

from textemd.errors import InputError

Rule = Literal["auto", "files", "folders"]

# How Moodle, Blackboard and Canvas name what a student hands in.
_MOODLE = re.compile(r"([^/]+_\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r"([^/]+)_attempt_\d{4}(?:-\d\d){5}")
_CANVAS = re.compile(r"(?i)(?:^|/)([^\W\d_]+)(?:_late)?_(?!(?:19|20)\d\d_)(\d{4,})_\d{5,}_")
_SHARED_FOLDER = re.compile(
    r"(?i)(?<![a-z])(sec(tion)?|class|group|period|block|seminar|cohort|team|lab|tutorial|year|grade|room|week"
    r"|unit|course|morning|afternoon|evening|late|essays|submissions|(mon|tues|wednes|thurs|fri)day"
    r"|klasse|gruppe|kurs|mrs?|ms|miss|dr|prof(essor)?)(?![a-z]{2}|(?-i:[a-z]))"
    r"|^\d{1,2}[a-z]$|класс|групп|[組班반]\W*\d*$"
)
_VERSION = re.compile(
    r"(?i)(?<![a-z])(draft|final|first|second|rough|revis(ed|ion)|rev|resubmission|version|v|copy|old|new"
    r"|essay|paper|outline|assignment|submission|report|entwurf)(?![a-z])|[\W\d_]"
)
_MOST_DRAFTS = 6


def assign(names: Sequence[str], rule: Rule) -> tuple[list[str], str]:
    """Each file's person, and a sentence that says how they were told apart."""
    if rule not in ("auto", "files", "folders"):
        raise InputError(f"people must be 'auto', 'files' or 'folders', not {rule!r}")
    if rule == "files":
        return list(names), "Each file is a different person's, as asked."
    folders = defaultdict(list)
    for path in map(PurePosixPath, names):
        folders[str(path.parent)].append(path.stem)
    if rule == "folders":
        own = set(folders) - {"."}
    else:
        own = {folder for folder in folders if folder != "." and _is_one_persons(folder, folders)}

    exported = _exported(names) if rule == "auto" else [None] * len(names)
    parents = [str(PurePosixPath(name).parent) for name in names]
    people = [
        who or (parent if parent in own else name)
        for who, parent, name in zip(exported, parents, names, strict=True)
    ]
    if any(exported):
        return (
            people,
            f"By the names that the course site gave them, the files are from {len({*people}):,} people.",
        )
    if not own:
        return people, "Each file is taken to be a different person's."
    others = "" if own == set(folders) else " Each other file is taken to be a different person's."
    return people, f"{len(own):,} folders are taken to hold one person's files each.{others}"


def _exported(names: Sequence[str]) -> list[str | None]:
    def people(pattern: re.Pattern[str]) -> list[str | None]:
        return ["_".join(found.groups()) if found else None for found in map(pattern.search, names)]

    # Canvas's form is only a word and two numbers. If all have the same, it is a course's name.
    patterns = [_MOODLE, _BLACKBOARD] + [_CANVAS] * (len({*people(_CANVAS)} - {None}) > 1)
    return [next(filter(None, found), None) for found in zip(*map(people, patterns), strict=True)]


def is_receipt(name: str, text: str) -> bool:
    """Whether this is the note that Blackboard puts beside each attempt, with no essay typed into it."""
    return bool(_BLACKBOARD.search(name)) and "no student submission text data" in text[:2000]


def _is_one_persons(folder: str, folders: dict[str, list[str]]) -> bool:
    stems, name = folders[folder], PurePosixPath(folder).name
    if len(folders) == 1 or len(stems) > _MOST_DRAFTS or _SHARED_FOLDER.search(name):
        return False
    if 2 * sum(len(files) == 1 for files in folders.values()) > len(folders):
        return True
    # Drafts have one name but for words such as "final". Names that differ in a number alone
    # ("s01", "s02") are as likely to be students.
    plain = {_VERSION.sub("", stem.lower().replace(name.lower(), " ")) for stem in stems}
    numbered = len({re.sub(r"\d+", "", stem) for stem in stems}) < len(set(stems))
    drafts = all(re.search(r"(?i)draft|version|rev|(?<![a-z])v\d", stem) for stem in stems)
    return len(plain) == 1 and (drafts or not numbered)
