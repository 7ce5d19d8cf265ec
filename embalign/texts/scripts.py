"""Scripts in which spaces do not mark the words: Korean is cut into morphemes, the others are refused."""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from embalign.errors import InputError

_HANGUL = r"\p{Hangul}"
# Loading the analyser takes seconds, which a few quoted Korean words do not justify.
_KOREAN_SHARE = 0.01
# The mean length of a run of these letters above which it is a clause, not a word.
_UNSPACED = {
    "Chinese or Japanese": (r"[\p{Han}\p{Hiragana}\p{Katakana}]", 3.2),
    "Thai, Lao, Khmer or Burmese": (r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]", 10.0),
}
_UNSPACED_SHARE = 0.05


def korean_morphemes(words: list[str], counts: NDArray[np.int64], whole: Iterable[str]) -> dict[str, list[str]]:
    """The morphemes of each Korean word, leaving those in `whole` uncut.

    Each written word is analysed on its own, so that it is cut alike in every group.
    """
    korean = np.flatnonzero(pc.match_substring_regex(pa.array(words, pa.string()), _HANGUL))
    if counts[korean].sum() <= _KOREAN_SHARE * counts.sum():
        return {}
    try:
        from kiwipiepy import Kiwi
    except ImportError:
        raise InputError(
            "These texts are in Korean, and cutting Korean into morphemes needs an extra package. "
            "Ask whoever runs this site to install embalign[korean], or turn off Korean morphemes."
        ) from None
    kiwi = Kiwi(load_multi_dict=False, load_typo_dict=False)
    for word in whole:
        kiwi.add_user_word(word, "NNG")
    distinct = list(dict.fromkeys(words[row] for row in korean))
    return {
        word: [part.form for part in parts if any(map(str.isalpha, part.form))] or [word]
        for word, parts in zip(distinct, kiwi.tokenize(distinct, compatible_jamo=True), strict=True)
    }


def check_spacing(words: pa.Array, groups: list[str], counts: Callable[[str], NDArray[np.int64]]) -> list[str]:
    """Refuse a group written without spaces between words. Returns notes on such text where there is little of it."""
    notes = []
    lengths = pc.utf8_length(words).to_numpy()
    for script, (letter, longest) in _UNSPACED.items():
        letters = pc.count_substring_regex(words, letter).to_numpy()
        for group in groups if letters.any() else ():
            count = counts(group)
            runs, total = count[letters > 0].sum(), count @ letters
            if total <= longest * runs:
                continue
            share = total / (count @ lengths)
            if share > _UNSPACED_SHARE:
                raise InputError(
                    f"{share:.0%} of “{group}” is {script} without spaces between the words, so whole clauses would "
                    "be taken for words. Put spaces between the words with a segmenter (such as jieba for Chinese, "
                    "MeCab for Japanese or PyThaiNLP for Thai) and upload the result."
                )
            notes.append(f"“{group}” has {runs:,} passages of {script} without spaces. They are not cut into words.")
    return notes
