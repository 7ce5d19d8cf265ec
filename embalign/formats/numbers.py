"""Numbers as programs and spreadsheets write them."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from embalign.search import Floats

_NUMBER = re.compile(r"[-+−]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+−]?[0-9]+)?")
_WHOLE = re.compile(r"[-+−]?[0-9]+([.,]0*)?")
_NO_VALUE = r"(?i)([-+]?(nan(\(\w+\))?|inf(inity)?|1\.#\w+)|na|n/a|null|none|#[a-z/0]+[!?]?|)"
_THOUSANDS = re.compile(r"[0-9]{1,3}([,. \xa0\u202f'][0-9]{3})+")


class NotANumberError(ValueError):
    def __init__(self, index: int) -> None:
        self.index = index


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_whole(cell: str) -> bool:
    return bool(_WHOLE.fullmatch(cell))


def is_fraction(cell: str) -> bool:
    return is_number(cell) and not is_whole(cell)


def is_value(cell: str) -> bool:
    """A number, or one of the ways to write that there is none."""
    return is_number(cell) or bool(re.fullmatch(_NO_VALUE, cell))


def to_floats(cells: Sequence[str], decimal_comma: bool) -> Floats:
    """NaN where a cell says that it has no value. Raises NotANumberError at any other text."""
    text = pc.utf8_trim_whitespace(pa.array(cells, pa.large_string()))
    if decimal_comma:
        text = pc.replace_substring(text, ",", ".")
    try:
        return text.cast(pa.float32()).to_numpy()
    except pa.ArrowInvalid:
        text = pc.replace_substring_regex(pc.replace_substring(text, "−", "-"), r"^\+", "")
    text = pc.if_else(pc.match_substring_regex(text, f"^{_NO_VALUE}$"), "nan", text)
    valid = pc.match_substring_regex(text, f"^(nan|{_NUMBER.pattern.replace(',', '')})$")
    if valid.false_count:
        raise NotANumberError(pc.index(valid, False).as_py())
    return text.cast(pa.float32()).to_numpy()


def to_counts(cells: Sequence[str]) -> NDArray[np.int64] | None:
    """Whole numbers, also when written 1,234 or 1e+05. None unless every cell is one."""
    if not all(map(str.isdecimal, cells)):
        cells = [cell.strip() for cell in cells]
        # 1.234 may as well be a rate, unless the small numbers beside it have no fraction.
        grouped = any(map(str.isdecimal, cells)) or not any("." in cell or cell.startswith("0") for cell in cells)
        cells = [re.sub(r"\D", "", cell) if grouped and _THOUSANDS.fullmatch(cell) else cell for cell in cells]
    try:
        values = np.array(cells, dtype=np.float64)
    except ValueError:
        return None
    return values.astype(np.int64) if ((values >= 0) & (values < 2**62) & (values == np.floor(values))).all() else None
