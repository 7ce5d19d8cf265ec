"""What counts as a written word and as the end of a sentence, and how a word is spelled once read."""

import unicodedata

import numpy as np
import regex
from numpy.typing import NDArray

# Marks a hyphen at the end of a line, which may belong to the word or only to the typesetting.
BROKEN = "\u2027"
# Patterns, each with the character that takes its place before words are looked for. Arrow and Python both read them.
CLEANING = {
    r"&(?:#0?39|#[xX]27|#8217|#[xX]2019|apos|rsquo);": "\u2019",
    r"(?i)</?(?:a|b|i|u|p|br|hr|em|strong|span|div|font|img|ul|ol|li|h[1-6]|sub|sup|table|tr|td|th|blockquote|html|body)"
    r"(?:[ \t\r\n]+[-a-z]+=[^<>]*)? ?/?>|&(?:amp|nbsp|lt|gt|quot|[lr]dquo|lsquo|[mn]dash|hellip|#[0-9]+);": " ",
    r"-\r?\n[ \t]*": BROKEN,
}

_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*+"
_JOINER = rf"[-_'’ʼ‐‑·׳״\u00ad\u200c\u200d{BROKEN}]"
_PIECES = regex.compile(
    r"(?P<address>(?:https?://|www\.)\S+)"
    r"|(?P<word>(?:[\p{Lu}\p{Ll}]\.){2,}+(?!\p{L})"
    rf"|(?:(?<![\p{{L}}\p{{N}}])[#@])?{_PART}(?:{_JOINER}{_PART})*+[\u200c\u200d]?)"
    r"|(?P<stop>(?<!\b(?:Mr|Mrs|Ms|Dr|Prof|St))\.(?![\p{Ll}\p{N}])|(?!\.)\p{Sentence_Terminal})"
)
_LETTER = regex.compile(r"\p{L}")
_TYPESETTING = str.maketrans({"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "\u00ad": None, "\u0640": None})
# Ligatures, Arabic presentation forms and full-width letters. NFKC on everything would respell Thai.
_GLYPHS = regex.compile(r"[\ufb00-\ufdff\ufe70-\uffef]+")
_ELISION = regex.compile(
    r"(?i)((?:[cdjlmnst]|(?:jus|lors|puis)?qu|un|(?:a|da|de|ne|su)ll)')([aàâeéèêhiîoôœuy].*)", regex.DOTALL
)


def spans(text: str) -> NDArray[np.int64]:
    """(words, 2) where each written word starts and ends. Numbers, web addresses and HTML are not words."""
    places = np.arange(len(text) + 1)
    for pattern, replacement in CLEANING.items():
        gone = [place for found in regex.finditer(pattern, text) for place in range(found.start() + 1, found.end())]
        text, places = regex.sub(pattern, replacement, text), np.delete(places, gone)
    found = [piece.span() for piece in _PIECES.finditer(text) if piece.lastgroup == "word" and _LETTER.search(piece[0])]
    return places[np.array(found, dtype=np.int64).reshape(-1, 2)]


def words_and_stops(chunk: str) -> list[str]:
    """The words in a cleaned chunk of text, with an empty string for each end of a sentence."""
    if chunk.isascii() and chunk.isalpha():
        return [chunk]
    return [
        piece[0] if piece.lastgroup == "word" else ""
        for piece in _PIECES.finditer(chunk)
        if piece.lastgroup == "stop" or (piece.lastgroup == "word" and _LETTER.search(piece[0]))
    ]


def spelling(word: str, keep_case: bool) -> str:
    """A written word in NFC, without what only typesetting put there."""
    if word.isascii():
        return word if keep_case else word.lower()
    word = _GLYPHS.sub(lambda glyphs: unicodedata.normalize("NFKC", glyphs[0]), word).translate(_TYPESETTING) or word
    word = unicodedata.normalize("NFC", word.replace(" ", "_"))
    # Python lowers the Turkish İ to an i with a second dot.
    return word if keep_case else unicodedata.normalize("NFC", word.replace("İ", "i").lower())


def without_elision(word: str) -> list[str]:
    """French and Italian join an article to the next word: l'état is two words."""
    found = "'" in word and _ELISION.fullmatch(word)
    return list(found.groups()) if found else [word]
