"""The model-written axes and word lists that come with the program."""

import tomllib
from functools import cache

from embalign.settings import ASSETS


def ready_axes() -> dict[str, list[tuple[str, str]]]:
    """The pairs of each axis, by its name. A name gives the positive pole first: “female − male”."""
    return {
        name: [(first, second) for first, second in map(str.split, entries)]
        for name, entries in _entries("axes").items()
    }


def ready_lists() -> dict[str, list[str]]:
    return {name: list(words) for name, words in _entries("lists").items()}


@cache
def _entries(section: str) -> dict[str, list[str]]:
    texts = tomllib.loads((ASSETS / "axes.toml").read_text(encoding="utf-8"))[section]
    return {name: [entry.strip() for entry in text.split(",")] for name, text in texts.items()}
