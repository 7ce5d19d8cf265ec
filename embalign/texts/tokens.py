"""Texts to token ids. Arrow splits at spaces, so that Python reads each distinct chunk only once."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from embalign.errors import InputError
from embalign.settings import Settings
from embalign.study.section import Section
from embalign.texts.scripts import korean_morphemes
from embalign.texts.stream import Ids, Ints, Stream, batches, offsets, ranges
from embalign.texts.words import BROKEN, CLEANING, spelling, without_elision, words_and_stops

Progress = Callable[[float], None]

_BATCH_BYTES = 8_000_000
_PHRASE_PASSES = 2


def unreported(share: float) -> None:
    """The progress callback of a caller that shows none."""


class Tokenising(Section):
    """`variants` are (variant, standard) spellings: the first is read as the second."""

    keep_case: bool = False
    phrases: bool = False
    morphemes: bool = True
    variants: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Tokenised:
    """`capitalised` is, for each word, the share of its uses inside a sentence that begin with a capital."""

    words: list[str]
    stream: Stream
    capitalised: NDArray[np.float32]


def tokenise(texts: pa.ChunkedArray, options: Tokenising, progress: Progress = unreported) -> Tokenised:
    parts, written = _written_words(texts, progress)
    counts = np.asarray(sum(np.bincount(part.ids, minlength=len(written)) for part in parts))
    inside = sum(np.bincount(part.ids[~part.opens], minlength=len(written)) for part in parts)
    words: dict[str, int] = {}
    table = _Table([[words.setdefault(word, len(words)) for word in read] for read in _read(written, counts, options)])
    for index, part in enumerate(parts):
        parts[index] = table.respell(part)
    capitals = np.array([word[0].isupper() for word in written], dtype=bool)
    uses, capital_uses = (
        np.bincount(table.ids, np.repeat(weights, table.lengths), len(words)) for weights in (inside, inside * capitals)
    )
    shares = dict(zip(words, capital_uses / np.maximum(uses, 1), strict=True))
    listed = list(words)
    for _ in range(_PHRASE_PASSES if options.phrases and listed else 0):
        from embalign.texts.phrases import join_phrases

        parts, listed = join_phrases(parts, listed)
    capitalised = [shares.get(word, shares.get(word.rpartition("_")[2], 0)) for word in listed]
    return Tokenised(listed, Stream.joined(parts), np.array(capitalised, dtype=np.float32))


class _Table:
    """Replaces each id by none, one or several others."""

    def __init__(self, replacements: list[list[int]]) -> None:
        self.lengths = np.fromiter(map(len, replacements), np.int32, len(replacements))
        self.ids = np.array([new for replacement in replacements for new in replacement], dtype=np.int32)
        self.starts = offsets(self.lengths)

    def expand(self, ids: Ids) -> tuple[Ids, Ints]:
        """The new ids, and where those of each old one start."""
        lengths = self.lengths[ids]
        return self.ids[ranges(self.starts[ids], lengths)], offsets(lengths)

    def respell(self, part: Stream) -> Stream:
        if len(self.ids) == len(self.lengths):
            return replace(part, ids=self.ids[part.ids])
        ids, places = self.expand(part.ids)
        opens, steps = np.zeros(len(ids), dtype=bool), np.zeros(len(ids), dtype=np.uint8)
        opens[places[:-1]], steps[places[:-1]] = part.opens, 1
        return Stream(ids, opens, steps, places[part.starts])


def _written_words(texts: pa.ChunkedArray, progress: Progress) -> tuple[list[Stream], list[str]]:
    """The texts in batches, as ids of words exactly as they are written."""
    written = {"": -1}
    chunks: dict[str, list[int]] = {}
    parts, total, limit = [], 0, Settings().max_tokens

    def ids_of(chunk: str) -> list[int]:
        if chunk not in chunks:
            chunks[chunk] = [written.setdefault(word, len(written) - 1) for word in words_and_stops(chunk)]
        return chunks[chunk]

    for batch in batches(pc.binary_length(texts).to_numpy(), _BATCH_BYTES):
        cleaned = texts[batch].combine_chunks()
        for pattern, replacement in CLEANING.items():
            cleaned = pc.replace_substring_regex(cleaned, pattern, replacement)
        split = pc.ascii_split_whitespace(cleaned)
        coded = split.flatten().dictionary_encode()
        ids, places = _Table(list(map(ids_of, coded.dictionary.to_pylist()))).expand(coded.indices.to_numpy())
        parts.append(_without_stops(ids, places[split.offsets.to_numpy()]))
        total += len(parts[-1].ids)
        if total > limit:
            raise InputError(
                f"These texts have more than {limit:,} words, which is the limit. Upload a sample of them."
            )
        progress(batch.stop / len(texts))
    return parts, list(written)[1:]


def _without_stops(ids: Ids, starts: Ints) -> Stream:
    is_word = ids >= 0
    opens = np.append(True, ~is_word)
    opens[starts] = True
    starts = starts - np.searchsorted(np.flatnonzero(~is_word), starts)
    return Stream(ids[is_word], opens[:-1][is_word], np.ones(starts[-1], dtype=np.uint8), starts)


def _read(written: list[str], counts: Ints, options: Tokenising) -> list[list[str]]:
    """The words that each written word stands for."""
    spelled = _mended([spelling(word, options.keep_case) for word in written], counts)
    standard = _standard_spellings(options)
    morphemes = korean_morphemes(spelled, counts, {*standard, *standard.values()}) if options.morphemes else {}
    spelled = [word if word in morphemes else standard.get(word, word) for word in spelled]
    return [[standard.get(part, part) for part in morphemes.get(word) or without_elision(word)] for word in spelled]


def _mended(words: list[str], counts: Ints) -> list[str]:
    """A word broken at the end of a line keeps its hyphen, unless the texts more often write it without."""
    seen: Counter[str] = Counter()
    for word, count in zip(words, counts.tolist(), strict=True):
        seen[word] += count
    return [
        max(word.replace(BROKEN, "-"), word.replace(BROKEN, ""), key=seen.__getitem__) if BROKEN in word else word
        for word in words
    ]


def _standard_spellings(options: Tokenising) -> dict[str, str]:
    """Each variant's final spelling, through chains such as a = b, b = c."""
    standard: dict[str, str] = {}

    def final(word: str) -> str:
        while word in standard:
            word = standard[word]
        return word

    for pair in options.variants:
        variant, target = (final(spelling("_".join(word.split()), options.keep_case)) for word in pair)
        if variant and target and variant != target:
            standard[variant] = target
    return {variant: final(variant) for variant in standard}
