"""Bytes to text. Text is UTF-8, what its byte-order mark says, or what the user says: nothing is guessed."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from embalign.errors import InputError
from embalign.formats.refusals import EncodingError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}


def head_of(path: Path, size: int = 1024) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def codec_named(encoding: str | None) -> str:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"“{encoding}” is not an encoding. Give a name such as cp1252, cp1251 or cp949.") from None
    codec = codecs.lookup(encoding or "utf-8").name
    return f"{codec}-le" if codec in ("utf-16", "utf-32") else codec  # as Windows writes them when there is no mark


def codec_of(head: bytes, encoding: str | None) -> str:
    """The codec for a file that begins with `head`. A byte-order mark outranks `encoding`."""
    return next((codec for marks, codec in _MARKS.items() if head.startswith(marks)), codec_named(encoding))


def decode(data: bytes, encoding: str | None = None, name: str = "the file") -> str:
    """The text of a whole file. Raises EncodingError naming the first line that cannot be decoded."""
    codec = codec_of(data[:4], encoding)
    try:
        return data.decode(codec)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise EncodingError.because(f"Line {line:,} of {name} is not valid {codec.upper()}") from None


@contextmanager
def open_text(path: Path, encoding: str | None, name: str) -> Iterator[TextIO]:
    """As `decode`, for a file to be read line by line. Line ends are left as they are."""
    try:
        with path.open(encoding=codec_of(head_of(path), encoding), newline="") as file:
            yield file
    except UnicodeError:
        decode(path.read_bytes(), encoding, name)  # for the message, which names the line
        raise
