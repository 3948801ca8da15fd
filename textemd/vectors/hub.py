"""Files of a model on the Hugging Face Hub, or in a folder laid out like one."""

import re
from pathlib import Path
from typing import NamedTuple, Self

from textemd.errors import InputError, UnavailableError

_COMMIT = re.compile("[0-9a-f]{40}")


class HubModel(NamedTuple):
    repository: str
    revision: str | None = None

    @classmethod
    def parse(cls, source: str) -> Self:
        repository, _, revision = source.removeprefix("hf:").partition("@")
        return cls(repository, revision or None)

    @property
    def name(self) -> str:
        return f"hf:{self.repository}"

    def __str__(self) -> str:
        return self.name + (f"@{self.revision}" if self.revision else "")

    def download(self, name: str) -> Path:
        """The cached file. At a pinned revision, only the first call needs the network."""
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

        try:
            if _COMMIT.fullmatch(self.revision or "") and isinstance(
                cached := try_to_load_from_cache(self.repository, name, revision=self.revision), str
            ):
                return Path(cached)
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except errors.HFValidationError:
            raise InputError(f"{self} should have the form hf:owner/name[@revision]") from None
        except (
            errors.RemoteEntryNotFoundError,
            errors.RevisionNotFoundError,
            errors.RepositoryNotFoundError,
        ):
            raise InputError(f"the Hub has no public {name} for {self}") from None
        except Exception as error:  # which errors mean "no network" varies with the HTTP library
            raise UnavailableError(
                f"{self} is not cached and could not be downloaded ({type(error).__name__}). Run once "
                "with access to huggingface.co, copy ~/.cache/huggingface from a machine that has, "
                "or pass your own vectors"
            ) from error

    def pinned(self, name: str) -> Self:
        """This model at the commit that the file `name` comes from."""
        return self._replace(revision=self.download(name).parents[name.count("/")].name)
