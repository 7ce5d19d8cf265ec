"""What counts as a written word and as the end of a sentence, and how a word is spelled once read."""

import unicodedata

import regex

# A hyphen at the end of a line, which may belong to the word or only to the typesetting.
LINE_BREAK = r"-\r?\n[ \t]*"
BROKEN = "\u2027"

_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*+"
_JOINER = rf"(?:{LINE_BREAK}|[-_'’ʼ‐‑·׳״\u00ad\u200c\u200d{BROKEN}])"
_PIECES = regex.compile(
    rf"(?P<address>(?:https?://|www\.)(?:{LINE_BREAK}|\S)+)"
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


def spans(text: str) -> list[tuple[int, int]]:
    """Where each written word starts and ends. Numbers and web addresses are not words."""
    return [piece.span() for piece in _PIECES.finditer(text) if piece.lastgroup == "word" and _LETTER.search(piece[0])]


def words_and_stops(chunk: str) -> list[str]:
    """The words that `spans` finds, with an empty string for each end of a sentence."""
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
