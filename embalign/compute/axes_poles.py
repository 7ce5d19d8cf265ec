"""From an axis as typed, or not yet typed, to the axis in both spaces and what is to be said about it."""

import re
from dataclasses import dataclass

from embalign.analysis.axis_comparison import AxisPair, compare_axes
from embalign.analysis.poles import Poles, explain_lacking, written
from embalign.analysis.ready_axes import fitting_axis, ready_axes, widest_contrast
from embalign.analysis.typed_words import pairs_in, pairs_text, words_in, words_text
from embalign.compute.axes_setup import Setup, offered
from embalign.compute.cache import cached
from embalign.errors import InputError
from embalign.report.axes import AxisText
from embalign.report.axes_methods import axis_method
from embalign.study.axes import AxisDefinition, Typed

_BETWEEN_ENDS = re.compile(r"\s*[−–—/↔]\s*|\s+(?:-|vs\.?|versus)\s+|(?<=\w)-(?=\w+$)")
SECOND_AXIS = "good − bad"


@dataclass(frozen=True, eq=False)
class Built:
    pair: AxisPair
    text: AxisText
    notes: list[str]


def ready_definition(name: str) -> AxisDefinition:
    return AxisDefinition(ready=name, pairs=Typed(text=pairs_text(ready_axes()[name])))


def definition_of(poles: Poles, own: Poles | None, like: AxisDefinition) -> AxisDefinition:
    """`like`, with these words in place of its own."""
    if poles.paired:
        texts = {"pairs": Typed(text=pairs_text(poles.pairs), own=pairs_text(own.pairs if own else ()))}
    else:
        texts = {
            end: Typed(text=words_text(getattr(poles, end)), own=words_text(getattr(own, end, ())))
            for end in ("positive", "negative")
        }
    return like.model_copy(update={"paired": poles.paired, **texts})


@cached
def with_defaults(setup: Setup, definition: AxisDefinition, second: bool = False) -> AxisDefinition:
    """Unset pairs are those of an axis that fits the spaces, and unset lists are the pairs' two columns."""
    if definition.pairs.text is None:
        name = SECOND_AXIS if second else fitting_axis(setup.matching, setup.main_sides)
        text = pairs_text(ready_axes()[name] if name else widest_contrast(setup.footing, setup.main_side))
        definition = definition.model_copy(update={"ready": name, "pairs": Typed(text=text, own=definition.pairs.own)})
    columns = {}
    for place, end in enumerate(("positive", "negative")):
        if not definition.paired and (typed := getattr(definition, end)).text is None:
            pairs = [pairs_in(text or "")[0] for text in (definition.pairs.text, definition.pairs.own)]
            text, own = (words_text(pair[place] for pair in part) for part in pairs)
            columns[end] = Typed(text=text, own=typed.own or own)
    return definition.model_copy(update=columns)


def typed_poles(setup: Setup, definition: AxisDefinition) -> tuple[Poles, Poles, list[str]]:
    """The poles as typed, those of the space with its own words (offered where none are typed), and notes."""
    side = setup.own_side
    if definition.paired:
        (pairs, notes), (own_pairs, own_notes) = pairs_in(definition.pairs.text or ""), pairs_in(definition.pairs.own)
        if not pairs:
            raise InputError(" ".join(["An axis needs at least one pair, such as “she, he”.", *notes]))
        poles, notes = Poles.given(pairs), notes + own_notes * (side is not None)
        own = [[pair[end] for pair in own_pairs] for end in (0, 1)]
    else:
        ends, space = (definition.positive, definition.negative), setup.spaces[setup.main_side]
        poles, notes = Poles.given((), *(words_in(end.text or "", space) for end in ends)), []
        own = [words_in(end.own, setup.spaces[1 - setup.main_side]) for end in ends]
    if side is None:
        return poles, poles, notes
    if not all(own):
        offers = offered(setup, tuple(poles.words), side)
        own = [
            part or [offers[w] for w in words]
            for part, words in zip(own, (poles.positive, poles.negative), strict=True)
        ]
        if changed := [f"{word} → {offer}" for word, offer in offers.items() if word != offer]:
            notes.append(
                f"The pole words for {setup.names[side]} came through the alignment. Check them: {', '.join(changed)}."
            )
    return poles, Poles.given(zip(*own, strict=True)) if poles.paired else Poles.given((), *own), notes


@cached
def built(setup: Setup, definition: AxisDefinition, second: bool = False) -> Built:
    definition = with_defaults(setup, definition, second)
    poles, own, notes = typed_poles(setup, definition)
    positive, negative = (
        setup.in_each_space(poles.positive, own.positive),
        setup.in_each_space(poles.negative, own.negative),
    )
    asked = [Poles(*ends, poles.paired) for ends in zip(positive, negative, strict=True)]
    pair = compare_axes(setup.footing, *asked, same_entries=setup.same_entries)

    entries = "pairs" if poles.paired else "pole words"
    title, ends, is_ready = _naming(definition, poles)
    sizes = [len(a.poles.positive) if poles.paired else len(a.pole_rows) for a in pair.axes]
    built_from = f"{' and '.join(map(str, dict.fromkeys(sizes)))} {entries[:-1] if sizes == [1, 1] else entries}"
    method = axis_method(pair, setup.names, title, setup.reference, is_ready)
    text = AxisText(setup.names, title, ends, built_from, entries * (pair.smallest_group > 1), method)
    return Built(pair, text, _left_out(setup, pair) + notes)


def _naming(definition: AxisDefinition, poles: Poles) -> tuple[str, tuple[str, str], bool]:
    """The title, the two ends, and whether most of the words are still those of a ready axis."""
    ready = ready_axes().get(definition.ready, [])
    kept = sum(
        word in {pair[end] for pair in ready}
        for end, words in enumerate((poles.positive, poles.negative))
        for word in words
    )
    is_ready = 2 * kept > len(poles.positive + poles.negative)
    first = poles.positive[0], poles.negative[0]
    title = definition.name.strip() or (definition.ready if is_ready else "")
    ends = _BETWEEN_ENDS.split(re.sub(r"\s*\(.*\)$", "", title))
    return title or written(first), (ends[0], ends[1]) if len(ends) == 2 and all(ends) else first, is_ready


def _left_out(setup: Setup, pair: AxisPair) -> list[str]:
    missing = [", ".join(map(written, axis.missing)) for axis in pair.axes]
    places = ["both spaces"] if missing[0] == missing[1] else setup.names
    parts = [f"Left out of {place}: {entries}." for place, entries in zip(places, missing, strict=False) if entries]
    lacking = explain_lacking(setup.spaces, [poles.words for poles in pair.asked])
    notes = [" ".join(parts + lacking)] if parts else []
    if pair.smallest_group < 2:
        notes.append("No interval: with one word at a pole there is nothing to resample. Add more, under Edit poles.")
    if not setup.same_language and setup.seeds.source != "own":
        notes.append(
            "These look like two languages, and scores are standardised on the words that both spell alike. "
            "A dictionary on the Seeds page gives a sounder comparison."
        )
    return notes
