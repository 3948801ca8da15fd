"""What the parts of a config share."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


def existing(path: str, info: ValidationInfo) -> str:
    """Paths are relative to the config file."""
    found = Path(info.context or "", Path(path).expanduser())
    if not found.exists():
        raise ValueError(f"there is no file or folder {found}")
    return str(found)


ExistingPath = Annotated[str, AfterValidator(existing)]
