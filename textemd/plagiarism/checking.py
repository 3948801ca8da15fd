"""`check`: a class against its sources and against itself."""

import hashlib
import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

import textemd
from textemd import progress, threads
from textemd.distance.encoder import Encoder
from textemd.distance.functions import pair_distance
from textemd.errors import InputError, LimitError, TextEMDWarning, listing
from textemd.plagiarism.candidates import partners
from textemd.plagiarism.essay import FLAG_SHARE, FLAG_WORDS, Essay
from textemd.plagiarism.findings import Finding, Report
from textemd.plagiarism.inputs import Texts, gather
from textemd.plagiarism.lexicon import Lexicon, choose_vectors
from textemd.plagiarism.people import Rule, assign, is_receipt
from textemd.plagiarism.prose import Prose
from textemd.readers.collection import File
from textemd.text.tokens import has_words
from textemd.vectors.language import foreign_rows
from textemd.vectors.sources import ENGLISH_ONLY, VectorSource

FEWEST_WORDS = 10


def check(
    submissions: Texts,
    sources: Texts | None = None,
    template: Texts | None = None,
    *,
    people: Rule = "auto",
    vectors: VectorSource = None,
    encoding: str | None = None,
    n_jobs: int | None = None,
) -> Report:
    """Match each submission against the sources and against other people's submissions.

    Each argument is a file, folder or zip; a mapping of names to texts; or a list of paths and
    texts. `template` is what every essay may hold, such as the prompt. `people` says whose files
    are whose: one person for each of the "files" or "folders", or "auto" to go by their names.
    """
    files = _in_fixed_order(gather(submissions, "submission", encoding))
    if not files:
        raise InputError("there are no submissions to check")
    readings = _in_fixed_order(gather(sources, "source", encoding))
    unread = {file.name: file.problem or "has no words" for file in readings if not has_words(file.text)}
    readings = [file for file in readings if file.name not in unread]
    if sources and not readings:
        raise InputError(f"no source can be read: {'; '.join(map(' '.join, unread.items())) or 'none found'}")
    prompts = gather(template, "template", encoding)
    if broken := next((file for file in prompts if file.problem), None):
        raise InputError(f"the template {broken.name} {broken.problem}")

    lexicon = _lexicon([file for file in files + readings if file.text], vectors)
    persons, how = assign([file.name for file in files], people)
    findings = [
        Finding(f.name, person, reason=f.problem, text=f.text)
        for f, person in zip(files, persons, strict=True)
    ]
    essays = _read_essays(findings, Prose.read("\n\n".join(file.text for file in prompts), lexicon))
    checked = [finding for finding in findings if finding.name in essays]

    documents = [Prose.read(file.text, lexicon) for file in readings] + [
        essay.body for essay in essays.values()
    ]
    names = [file.name for file in readings] + list(essays)
    authors = np.unique([finding.person for finding in checked], return_inverse=True)[1]
    owners = np.concatenate([np.full(len(readings), -1), authors]).astype(np.int64)
    if essays:
        lexicon.learn_usage(prose.words for prose in documents)
        _align_all(essays, documents, names, owners, n_jobs)
        for finding in checked:
            essays[finding.name].credit_sources(essays)
            essays[finding.name].fill_in(finding)
        _measure_distances(checked, documents, names, owners, n_jobs)

    settings = {
        "textemd": textemd.__version__,
        "vectors": str(getattr(lexicon.table, "model", None) or lexicon.table.name),
        "sources": len(readings),
        "template": bool(prompts),
        "people": how,
        "flag": f"{FLAG_SHARE:.0%} of scored words matched, or {FLAG_WORDS} words; "
        "mostly quotation; or disguised letters",
    }
    findings.sort(key=lambda finding: (-(-1 if finding.score is None else finding.score), finding.name))
    return Report(findings, _group(checked, essays), {f.name: f.text for f in readings}, unread, settings)


def _lexicon(files: list[File], vectors: VectorSource) -> Lexicon:
    texts = [file.text for file in files]
    table = choose_vectors(texts, vectors)
    if table.name in ENGLISH_ONLY and (foreign := foreign_rows(texts)):
        warnings.warn(
            f"{listing(sorted(files[row].name for row in foreign))}: not English, so only the same words "
            "can match; choose the 'multilingual' vectors to find others",
            TextEMDWarning,
            stacklevel=3,
        )
    return Lexicon(table)


def _in_fixed_order(files: list[File]) -> list[File]:
    """By content, so that neither the order nor the names of files can change a result."""
    return sorted(
        files, key=lambda file: (hashlib.sha256(file.text.encode(errors="replace")).digest(), file.name)
    )


def _read_essays(findings: list[Finding], template: Prose) -> dict[str, Essay]:
    essays, advance = {}, progress.begin("Preparing", len(findings))
    for finding in findings:
        advance(1)
        if is_receipt(finding.name, finding.text):
            finding.reason = "is the course site's receipt"
        if finding.reason:
            continue
        essay = Essay(Prose.read(finding.text, template.lexicon), template, finding.person)
        finding.words = len(essay.prose)
        if len(essay.body) >= FEWEST_WORDS:
            essays[finding.name] = essay
        elif finding.words:
            aside = " outside the template and references" * (len(essay.body) < finding.words)
            finding.reason = f"is too short, with under {FEWEST_WORDS} words{aside}"
        else:
            finding.reason = "is empty"
    return essays


def _align_all(
    essays: dict[str, Essay],
    documents: list[Prose],
    names: list[str],
    owners: NDArray[np.int64],
    n_jobs: int | None,
) -> None:
    def align(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        found, advance = [], progress.begin("Aligning", len(pairs))
        for own, other in pairs:
            essay = essays[names[own]]
            if passages := essay.passages_in(documents[other], is_essay=owners[other] >= 0):
                (essay.from_sources if owners[other] < 0 else essay.from_essays)[names[other]] = passages
                found.append((own, other))
            advance(1)
        return found

    chosen = zip(np.flatnonzero(owners >= 0).tolist(), partners(documents, owners, n_jobs), strict=True)
    pairs = [(own, other) for own, others in chosen for other in others]
    # Scores have a direction, so two essays that match are aligned both ways.
    align(sorted({(other, own) for own, other in align(pairs) if owners[other] >= 0} - set(pairs)))


def _measure_distances(
    findings: list[Finding],
    documents: list[Prose],
    names: list[str],
    owners: NDArray[np.int64],
    n_jobs: int | None,
) -> None:
    lexicon, first = documents[0].lexicon, len(documents) - len(findings)
    places = {
        (name, "source" if owner < 0 else "essay"): at
        for at, (name, owner) in enumerate(zip(names, owners, strict=True))
    }
    means = np.array([prose.sentences[1].sum(axis=0) for prose in documents])
    means /= np.linalg.norm(means, axis=1, keepdims=True).clip(1e-12)

    encoder = Encoder(lexicon.table, "tf", frozenset(), norm=True)

    def measure(own: int, _: threads.Stop) -> None:
        finding, others = findings[own - first], owners != owners[own]
        if finding.matches:
            other = places[finding.matches[0].name, finding.matches[0].kind]
        elif others.any():
            other = int(np.where(others, np.einsum("ij,j->i", means, means[own]), -2).argmax())
        else:
            return
        finding.nearest = names[other]
        pair = [
            documents[at].terms if len(documents[at].terms) else documents[at].words for at in (own, other)
        ]
        a, b = ([lexicon.table.spelling(lexicon.words[word]) for word in words.tolist()] for words in pair)
        try:
            finding.distance = pair_distance(encoder.encode([a, b]))
        except LimitError:
            finding.distance = None

    threads.run(measure, range(first, len(documents)), n_jobs, "Measuring distances")


def _group(findings: list[Finding], essays: dict[str, Essay]) -> list[list[str]]:
    """Join two essays where one leans on the other, and no source explains the other's side either."""
    places = {finding.name: place for place, finding in enumerate(findings)}
    links = sparse.dok_array((len(findings), len(findings)), dtype=np.bool_)
    for name, essay in essays.items():
        for other in essay.from_essays:
            links[places[name], places[other]] = name in essays[other].from_essays and essay.leans_on(other)
    members: dict[int, list[str]] = {}
    for finding, label in zip(
        findings, connected_components(links, directed=False)[1] if findings else [], strict=True
    ):
        members.setdefault(label, []).append(finding.name)
    groups = sorted(
        (sorted(group) for group in members.values() if len(group) > 1), key=lambda g: (-len(g), g)
    )
    for number, group in enumerate(groups, 1):
        for name in group:
            findings[places[name]].group = number
    return groups
