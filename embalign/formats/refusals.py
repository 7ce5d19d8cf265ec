"""Refusals that callers tell apart. The user can overrule the first two, so a page offers to try again."""

from embalign.errors import InputError

# What to offer after an EncodingError: Python's name for each encoding, and what users know it by.
LEGACY_ENCODINGS = {
    "cp1252": "Western European (Windows-1252, Latin-1)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp949": "Korean (CP949, EUC-KR)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "gb18030": "Chinese, simplified (GB18030, GBK)",
    "cp950": "Chinese, traditional (Big5)",
    "mac-roman": "Western European (old Mac)",
    "utf-16-le": "UTF-16 without a byte-order mark",
}


def cut_short(what: str) -> InputError:
    return InputError(f"{what} is cut short or damaged, probably an incomplete download. Download it again.")


class EncodingError(InputError):
    """The text is not in the expected encoding. Try again with `encoding=`."""

    @classmethod
    def because(cls, finding: str) -> "EncodingError":
        return cls(
            f"{finding}, so the file must be in another encoding. Pick its encoding (for example cp1252 for "
            "Western European Windows), or save it again as UTF-8."
        )


class MissingRowsError(InputError):
    """Far fewer rows than the header promises. Try again with `load_anyway=True` to keep those that are there."""

    @classmethod
    def because(cls, finding: str) -> "MissingRowsError":
        return cls(
            f"{finding}, so this looks like an incomplete download that was cut short. Download it again, or "
            "choose to load it anyway."
        )


class NotVectorsError(InputError):
    """A sound file of another kind. Beside vectors it may be their word list, or just a README."""
