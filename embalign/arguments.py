"""What callers pass from Python, in the form that the code needs, or an InputError that says what to pass."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, TypeVar

import pandas as pd
from pydantic import BaseModel, ValidationError

from embalign.errors import InputError

Entry = str | tuple[str, str]
Model = TypeVar("Model", bound=BaseModel)


def expect(value: object, kind: type, maker: str) -> None:
    """`maker` is the public function that returns a `kind`."""
    if not isinstance(value, kind):
        raise InputError(f"This needs a {kind.__name__}, not a {type(value).__name__}. Get one from embalign.{maker}.")


def expect_count(value: object, name: str, noun: str) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name} is {value!r}. Ask for at least one {noun}, as a whole number.")


def validated(model: type[Model], settings: Any) -> Model:
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        faults = (f"{(*fault['loc'], 'settings')[0]}: {fault['msg']}." for fault in error.errors())
        raise InputError(f"{' '.join(faults)} The settings are {', '.join(model.model_fields)}.") from None


def as_words(words: Iterable[str] | str) -> list[str]:
    """One word or several, with repeats taken once."""
    return list(dict.fromkeys(words)) if pd.api.types.is_list_like(words) else [words]  # type: ignore[list-item]


def as_entries(given: Iterable[Any], what: str) -> list[Entry]:
    """Words and pairs of words, from a list, a dict (whose values may be lists) or a table's first two columns."""
    if isinstance(given, pd.DataFrame):
        given = given.iloc[:, 0] if given.shape[1] == 1 else given.iloc[:, :2].itertuples(index=False)
    elif isinstance(given, Mapping):
        given = [(word, partner) for word, partners in given.items() for partner in as_words(partners)]
    elif not pd.api.types.is_list_like(given):
        given = [given]
    entries: list[Any] = [tuple(entry) if pd.api.types.is_list_like(entry) else entry for entry in given]
    for entry in entries:
        is_pair = isinstance(entry, tuple) and [isinstance(word, str) for word in entry] == [True, True]
        if not (is_pair or isinstance(entry, str)):
            raise InputError(f"The {what} {entry!r} is neither a word nor a pair of words. Mend it or leave it out.")
    return entries


def as_pairs(given: Iterable[Any], what: str) -> list[tuple[str, str]]:
    """As `as_entries`, where a lone word will not do."""
    entries = as_entries(given, what)
    if lone := [entry for entry in entries if isinstance(entry, str)]:
        raise InputError(f"The {what} {lone[0]!r} is not a pair. Give two words for each, as in [('one', 'other')].")
    return [entry for entry in entries if isinstance(entry, tuple)]
