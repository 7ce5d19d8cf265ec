"""align: from two spaces and some seeds to an Alignment."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from embalign.analysis.alignment import HELD_OUT_WORDS, Alignment
from embalign.analysis.maps import METHODS
from embalign.analysis.matching import Matching, match
from embalign.analysis.recipe import Recipe, steady
from embalign.analysis.refinement import FEWEST_TO_CHOOSE, Growth, best_recipe
from embalign.analysis.seed_lists import SeedList, is_same_language, locate_seeds, shared_seeds
from embalign.analysis.seed_sources import chosen_seeds
from embalign.analysis.seed_text import read_seeds, seed_text
from embalign.analysis.seeds import Seeds
from embalign.analysis.sides import FREQUENT, Side, centred_on
from embalign.arguments import Entry, as_entries, as_pairs, expect, validated
from embalign.errors import InputError
from embalign.formats.lists import parse_pairs
from embalign.space import Space
from embalign.study.seeds import MapMethod, SeedSettings

FEWEST_SEEDS = 3
_FEWEST_HELD_OUT = 8
_SPELLED_ALIKE = 8000


def align(
    a: Space,
    b: Space,
    seeds: str | PathLike[str] | Iterable[Entry] | Mapping[str, Any] | pd.DataFrame | None = None,
    *,
    method: MapMethod = "automatic",
    refine: bool = True,
    add_automatic: bool = False,
    language: str = "automatic",
    variants: Iterable[tuple[str, str]] | Mapping[str, str] = (),
    settings: Mapping[str, Any] | None = None,
) -> Alignment:
    """Bring two spaces into one.

    Args:
        seeds: by default the shared words, less those that prove to have moved. Or "function-words", "frequent", a
            list of words, a list of (word in a, word in b), a dict or two-column table of those, or a file's path.
        method: rotation, linear or whitened. By default a rotation within a language, and otherwise whichever does
            best on held-out seeds.
        refine: across languages, add pairs that the map itself finds, unless held-out seeds do worse for it.
        add_automatic: add the automatic seeds to those given.
        language: of the function words.
        variants: spellings to treat as one word.
        settings: the `seeds` part of a saved study, in place of all the above.
    """
    for space in (a, b):
        expect(space, Space, "load")
    if settings is not None:
        return align_as(a, b, validated(SeedSettings, settings))
    if method not in get_args(MapMethod):
        raise InputError(f"There is no map called “{method}”. Choose one of {', '.join(get_args(MapMethod))}.")
    matching = match(a, b, as_pairs(variants, "variant"))
    options = {"method": method, "refine": refine, "add_automatic": add_automatic, "language": language}
    asked = validated(SeedSettings, {"source": "own", **options})
    if seeds is None or (isinstance(seeds, str) and seeds in ("automatic", "function-words", "frequent")):
        asked = asked.model_copy(update={"source": seeds or "automatic"})
        listed = chosen_seeds(matching, asked)
    elif isinstance(seeds, str | PathLike):
        if not Path(seeds).is_file():
            raise InputError(f"“{seeds}” is not a file. Give a path, a list, “function-words” or “frequent” as seeds.")
        listed = read_seeds(matching, seed_text(Path(seeds)))
    else:
        listed = locate_seeds(matching, as_entries(seeds, "seed"))
    return _aligned(matching, listed, asked)


def align_as(a: Space, b: Space, settings: SeedSettings, matching: Matching | None = None) -> Alignment:
    """The alignment that a study describes. A `matching` under its spelling variants saves making one."""
    if matching is None:
        matching = match(a, b, parse_pairs(settings.variants).pairs)
    return _aligned(matching, chosen_seeds(matching, settings), settings)


def _aligned(matching: Matching, listed: SeedList, settings: SeedSettings) -> Alignment:
    seeds, same_language = listed.seeds, is_same_language(matching)
    if len(seeds.words) < (1 if settings.add_automatic and len(matching) > FEWEST_SEEDS else FEWEST_SEEDS):
        raise InputError(_too_few(matching, listed, settings))
    is_dictionary = bool(np.sum(matching.partners[0][seeds.rows_a] != seeds.rows_b) > 0.4 * len(seeds))
    held_out = _set_aside(listed, shared_seeds(matching) if same_language else Seeds(), settings.add_automatic)
    training, barred = seeds.without_words(held_out.rows_a), seeds + listed.removed + held_out
    methods: list[str] = list(METHODS) if settings.method == "automatic" else [settings.method]
    recipe = Recipe(*_centred(matching, same_language), methods[0], prune=settings.source == "automatic")
    if settings.add_automatic:
        recipe = replace(recipe, extra=steady(recipe.a, recipe.b, shared_seeds(matching).apart_from(barred)))
    if (is_dictionary or not same_language) and len(training.words) >= FEWEST_TO_CHOOSE:
        alike = shared_seeds(matching, _SPELLED_ALIKE * is_dictionary).apart_from(barred)
        recipe = best_recipe(
            recipe, training, methods, Growth(alike, barred, is_dictionary) if settings.refine else None
        )
    return Alignment(matching, same_language, listed, is_dictionary, held_out, recipe, recipe.fit(seeds))


def _set_aside(listed: SeedList, shared: Seeds, add_automatic: bool) -> Seeds:
    """A fifth of the seeds. Where that is too few to judge by, other shared words stand in."""
    # Removed seeds are judged too, or removing the worst would flatter the figure.
    asked = listed.seeds + listed.removed
    held_out = asked.split(min(HELD_OUT_WORDS, len(asked.words) // 5))[0]
    if len(held_out.words) >= _FEWEST_HELD_OUT and len(listed.seeds.without_words(held_out.rows_a)):
        return held_out
    others = shared.apart_from(asked)
    held_out = others.split(min(HELD_OUT_WORDS, len(others) // (5 if add_automatic else 1)))[0]
    return held_out if len(held_out) >= _FEWEST_HELD_OUT else Seeds()


def _centred(matching: Matching, same_language: bool) -> tuple[Side, Side]:
    if not same_language:
        return Side(matching.a), Side(matching.b)
    return centred_on(matching.a, matching.rows_a[:FREQUENT]), centred_on(matching.b, matching.rows_b[:FREQUENT])


def _too_few(matching: Matching, listed: SeedList, settings: SeedSettings) -> str:
    names = f"{matching.a.name} and {matching.b.name}"
    if settings.source != "own" and len(matching) < FEWEST_SEEDS:
        return (
            f"{names} share {len(matching) or 'no'} word{'s' * (len(matching) != 1)}, so nothing holds them together. "
            "Give a dictionary as seeds: a word and its translation on each line."
        )
    if not len(listed.seeds) + len(listed.unused) + len(listed.removed):
        return "There are no seeds yet. Give words that mean the same in both spaces, or a word pair on each line."
    example = f" For example, {listed.unused[0].reason}." if listed.unused else ""
    return (
        f"Too few seeds: {len(listed.seeds)} of {len(listed.seeds) + len(listed.unused):,} can be used for {names}."
        f"{example} Give at least {FEWEST_SEEDS}, better several hundred, or use the automatic seeds."
    )
