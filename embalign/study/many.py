"""Settings for comparing many spaces."""

from typing import Literal

from pydantic import Field

from embalign.study.section import Section

Reference = Literal["previous", "first", "last"]


class TimelineSettings(Section):
    pass


class Recipe(Section):
    """How two groups are scored. `words` is the size of the one vocabulary, and `language` that of function words."""

    measure: Literal["translation", "overlap", "khudabukhsh"] = "translation"
    words: int = Field(5000, ge=20, le=50_000)
    language: str = "English"


class GroupsSettings(Section):
    recipe: Recipe = Recipe()
