"""The config file. All of its mistakes are reported at once, each with its key."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from textemd.errors import InputError
from textemd.experiments.methods import AnyMethod
from textemd.experiments.settings import ExistingPath, Strict
from textemd.readers.decoding import read_text


class CorpusEntry(Strict):
    path: ExistingPath
    test: ExistingPath | None = None
    text_column: str = "text"
    label_column: str = "label"
    encoding: str | None = None


class Config(Strict):
    title: str = ""
    notes: str = ""
    corpora: dict[
        str,
        Annotated[
            CorpusEntry, BeforeValidator(lambda entry: {"path": entry} if isinstance(entry, str) else entry)
        ],
    ] = Field(min_length=1)
    methods: dict[str, AnyMethod] = Field(min_length=1)
    baseline: str | None = None
    seeds: list[NonNegativeInt] = Field([0], min_length=1)
    per_class: list[PositiveInt] = []
    test_documents: PositiveInt | None = None
    published: dict[str, dict[str, float]] = {}

    @field_validator("baseline")
    @classmethod
    def _names_a_method(cls, baseline: str, info: ValidationInfo) -> str:
        if baseline not in info.data.get("methods", [baseline]):
            raise ValueError(f"there is no method called {baseline!r}")
        return baseline


def read_config(path: Path) -> Any:
    """A `Config`, or a plagiarism `Study`."""
    from textemd.experiments.plagiarism.study import Study

    try:
        document = tomllib.loads(read_text(path))
        return (Study if "task" in document else Config).model_validate(document, context=path.parent)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    except ValidationError as error:
        mistakes = [
            f"{_key(mistake['loc'])}: {mistake['msg'].removeprefix('Value error, ')}"
            for mistake in error.errors()
        ]
        raise InputError(
            f"{path} has {len(mistakes)} mistake{'s' * (len(mistakes) > 1)}: {'; '.join(mistakes)}"
        ) from None


def _key(location: tuple[Any, ...]) -> str:
    # pydantic puts a method's kind after its name.
    return ".".join(
        map(str, location[:2] + location[3:] if location[0] in ("methods", "measures") else location)
    )
