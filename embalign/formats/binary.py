"""word2vec binary: a line with the shape, then each word, a space and its raw floats."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from embalign.errors import InputError
from embalign.formats.decoding import head_of
from embalign.formats.draft import Draft, check_size
from embalign.settings import Settings

SHAPE = re.compile(rb"[ \t]*([0-9]{1,12})[ \t]+([0-9]{1,9})[ \t\r]*\n")
_CHUNK = 4 << 20
_LONGEST_WORD = 4096
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_MORE_OF_THE_WORD = re.compile(rb"[^\x00-\x20\x7f]{0,100} ")
_TRIAL_ROWS = 50


def read_binary(path: Path, name: str) -> Draft:
    limits, shape = Settings(), SHAPE.match(head_of(path))
    assert shape
    declared, dimensions = int(shape[1]), int(shape[2])
    check_size(0, dimensions, name, limits)
    with path.open("rb") as file:
        file.seek(shape.end())
        dtype = _float_type(file.read(1 << 20), dimensions)
        file.seek(shape.end())
        words: list[bytes] = []
        numbers, rest = bytearray(), b""
        for found, vectors, rest in _chunks(file, dimensions, dtype):
            words += found
            with np.errstate(all="ignore"):
                numbers += np.frombuffer(vectors, dtype).astype(np.float32, copy=False).data
            check_size(len(words), dimensions, name, limits)
            if len(rest) > _CHUNK:
                break
    astray = (
        [row for row, word in enumerate(words) if _CONTROL.search(word)] if _CONTROL.search(b"".join(words)) else []
    )
    if len(rest) > _CHUNK or len(astray) > 0.01 * len(words) + 1 or not dimensions:
        raise InputError(
            f"{name} begins like a word2vec binary file, but from row {(astray or [len(words)])[0] + 1:,} on it is "
            f"not rows of {dimensions:,} numbers. It is damaged: export or download it again."
        )
    matrix = np.frombuffer(numbers, dtype=np.float32).reshape(-1, dimensions)
    return Draft(words, matrix, declared=declared, cut=bool(rest.strip()))


def _chunks(file: BinaryIO, dimensions: int, dtype: str) -> Iterator[tuple[list[bytes], bytes, bytes]]:
    """Words, their vectors end to end, and what is left over."""
    rest = b""
    while True:
        chunk = file.read(_CHUNK)
        data = rest + chunk
        words, vectors, end = _records(data, dimensions, dtype, reserve=_LONGEST_WORD if chunk else 0)
        rest = data[end:]
        yield words, b"".join(vectors), rest
        if not chunk:
            return


def _records(data: bytes, dimensions: int, dtype: str, reserve: int = 0) -> tuple[list[bytes], list[memoryview], int]:
    size, view = dimensions * np.dtype(dtype).itemsize, memoryview(data)
    words, vectors, start, last = [], [], 0, len(data) - size - reserve
    while 0 < (begin := data.find(b" ", start, start + _LONGEST_WORD) + 1) <= last:
        if _MORE_OF_THE_WORD.match(data, begin):
            begin = _after_phrase(data, begin, size, dtype)
        words.append(data[start : begin - 1].lstrip(b"\n"))
        start = begin + size
        vectors.append(view[begin:start])
    return words, vectors, start


def _after_phrase(data: bytes, begin: int, size: int, dtype: str) -> int:
    """Where the numbers begin, if the word has spaces in it. Letters read as floats are absurdly large or small."""
    later = begin
    while not _is_plausible(data[later : later + size], dtype):
        more = _MORE_OF_THE_WORD.match(data, later)
        if not more or more.end() + size > len(data) or more.end() - begin > 500:
            return begin
        later = more.end()
    return begin if "�" in data[begin:later].decode(errors="replace") else later


def _is_plausible(vector: bytes | memoryview, dtype: str) -> bool:
    with np.errstate(all="ignore"):
        sizes = np.abs(np.frombuffer(vector, dtype).astype(np.float64))
        return bool(((sizes < 1e5) & ((sizes > 1e-12) | (sizes == 0))).all())


def _float_type(head: bytes, dimensions: int) -> str:
    """The format does not say how wide its floats are, and gensim writes whichever width it holds."""
    for dtype in ("<f4", "<f8", "<f2"):
        words, vectors, end = _records(head, dimensions, dtype)
        whole = len(words) > _TRIAL_ROWS or len(head) == 1 << 20 or not head[end:].strip()
        plausible = sum(_is_plausible(vector, dtype) for vector in vectors[:_TRIAL_ROWS])
        if (
            whole
            and plausible > 0.8 * len(vectors[:_TRIAL_ROWS])
            and not _CONTROL.search(b"".join(words[:_TRIAL_ROWS]))
        ):
            return dtype
    return "<f4"
