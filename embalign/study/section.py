"""What every part of a study has in common."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Immutable, hashable settings. Lists of words are kept as the user typed them, and parsed when used."""

    model_config = ConfigDict(frozen=True, extra="forbid")
