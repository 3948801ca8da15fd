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
_EXPORTS = [
    re.compile(r"(?P<who>[^/]+_\d+)_assignsubmission_"),
    re.compile(r"_(?P<who>[^_/]+)_attempt_\d{4}-"),
    re.compile(r"(?:^|/)(?P<who>[^\W\d_]+)(?:_LATE)?_(?P<number>\d{4,})_\d{5,}_"),
]
_SHARED_FOLDER = re.compile(
    r"(?i)(?<![a-z])(sec(tion)?|class|group|period|block|seminar|cohort|team|lab|tutorial|year|grade|room|week"
    r"|unit|course|morning|afternoon|evening|late|essays|submissions|(mon|tues|wednes|thurs|fri)day"
    r"|klasse|gruppe|kurs)(?![a-z]{2})|^\d{1,2}[a-z]$|класс|групп|[組班반]"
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

    exported = [_exported(name) if rule == "auto" else None for name in names]
    parents = [str(PurePosixPath(name).parent) for name in names]
    people = [
        who or (parent if parent in own else name)
        for who, parent, name in zip(exported, parents, names, strict=True)
    ]
    if any(exported):
        return people, "Files are assigned to people by the names that the course site gave them."
    if not own:
        return people, "Each file is taken to be a different person's."
    others = "" if own == set(folders) else " Each other file is taken to be a different person's."
    return people, f"{len(own):,} folders are taken to hold one person's files each.{others}"


def _exported(name: str) -> str | None:
    found = next(filter(None, (pattern.search(name) for pattern in _EXPORTS)), None)
    return "_".join(found.groups()) if found else None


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
