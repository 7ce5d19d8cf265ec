"""Settings of the axes."""

from typing import Literal

from pydantic import Field

from embalign.study.section import Section

AxesView = Literal["overview", "movers", "trust", "plane", "weat", "world"]
DecimalMark = Literal["auto", ".", ","]


class Typed(Section):
    """Words as typed. `text` is None until the user sets it, and `own` is for the space that has its own words."""

    text: str | None = None
    own: str = ""


class AxisDefinition(Section):
    """Poles as pairs, or as two plain lists."""

    name: str = ""
    paired: bool = True
    pairs: Typed = Typed()
    positive: Typed = Typed()
    negative: Typed = Typed()


class WeatLists(Section):
    """Until they are set, the attributes are the poles of the axis."""

    x: Typed = Typed()
    y: Typed = Typed()
    a: Typed = Typed()
    b: Typed = Typed()


class WorldNumbers(Section):
    """A table as text, the columns to use from it, and a value that its rows must have in `only_column`."""

    table: str = ""
    words: str = ""
    numbers: str = ""
    only_column: str = ""
    only_value: str = ""
    decimal_mark: DecimalMark = "auto"


class AxesSettings(Section):
    """Where words fall between two poles.

    Attributes:
        rejected: words turned down while growing the list.
        own_words_for: the id of the space that has its own words, so that swapping the pair keeps them with it.
        same_entries: a pair or word that one space lacks is left out of the other too.
        limit, min_count: the vocabulary is that many of the most frequent words seen that often.
    """

    view: AxesView = "overview"
    first: AxisDefinition = AxisDefinition()
    second: AxisDefinition = AxisDefinition()
    words: Typed = Typed()
    rejected: tuple[str, ...] = ()
    own_words_for: str = ""
    same_entries: bool = True
    interval: Literal["poles", "documents"] = "poles"
    poles_among: Literal["vocabulary", "list"] = "vocabulary"
    words_a_pole: int = Field(default=10, ge=1, le=15)
    limit: int = Field(default=20_000, ge=10)
    min_count: int = Field(default=20, ge=1)
    weat: WeatLists = WeatLists()
    world: WorldNumbers = WorldNumbers()
