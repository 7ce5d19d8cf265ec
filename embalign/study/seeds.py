"""Settings of the alignment and of translation."""

from typing import Literal

from pydantic import Field

from embalign.study.section import Section

SeedSource = Literal["automatic", "function-words", "frequent", "own"]
MapMethod = Literal["automatic", "rotation", "linear", "whitened"]


class SeedSettings(Section):
    """What holds two spaces together.

    Attributes:
        language: of the function words. "automatic" takes the list that the two spaces know best.
        count: how many of the most frequent shared words.
        own: the user's words or pairs, one a line, as typed or uploaded.
        swapped: the pairs in `own` have the second space's word first.
        add_automatic: add the automatic seeds to the chosen ones.
        removed: seeds taken out, one a line: a word, or a pair with a tab between.
        refine: let frequent words that choose each other become seeds, where held-out seeds show that it helps.
        variants: spellings to treat as one word, a pair a line.
    """

    source: SeedSource = "automatic"
    language: str = "automatic"
    count: int = Field(default=1000, ge=1)
    own: str = ""
    swapped: bool = False
    add_automatic: bool = False
    removed: str = ""
    method: MapMethod = "automatic"
    refine: bool = True
    variants: str = ""


class TranslateSettings(Section):
    """Empty texts stand for an example that suits the pair.

    Attributes:
        reverse: translate from the second space into the first.
        rendering: a translation of `passage`, to be scored against it.
        test: a dictionary to judge by, in place of held-out seeds.
        count, threshold: the induced dictionary has the most frequent words whose confidence is at least this.
    """

    view: Literal["words", "arithmetic", "text", "quality", "check", "dictionary"] = "words"
    reverse: bool = False
    words: str = ""
    expression: str = ""
    passage: str = ""
    rendering: str = ""
    test: str = ""
    count: int = Field(default=2000, ge=1, le=50_000)
    threshold: float = Field(default=0.5, ge=0, le=1)
