"""All that the texts say about a pair of groups: the usage test, the same test on pure noise, and proper names."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from embalign.errors import InputError
from embalign.texts.corpus import Corpus
from embalign.texts.samples import halves
from embalign.texts.tokens import Progress, unreported

SIGNIFICANT = 0.05
# A word is a name when more than this share of its uses inside a sentence have a capital.
_NAME_SHARE = 0.8
# Past this share of such words, the texts capitalise all nouns, as German does, or are written in capitals.
_MOST_NAMES = 0.4


@dataclass(frozen=True, eq=False)
class Findings:
    """
    Attributes:
        test: the usage test, or None.
        reason: why there is no test, or no q in it. Empty when there is.
        between_halves: how many words have q < 0.05 between two random halves of the same documents.
        names: the proper names. Empty where capitals do not tell them.
    """

    test: pd.DataFrame | None = None
    reason: str = ""
    between_halves: int | None = None
    names: frozenset[str] = frozenset()

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        if self.test is not None:
            self.test.to_parquet(folder / "test.parquet", compression="zstd")
        about = {"reason": self.reason, "between_halves": self.between_halves, "names": sorted(self.names)}
        (folder / "findings.json").write_text(json.dumps(about, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def open(cls, folder: Path) -> "Findings":
        about = json.loads((folder / "findings.json").read_text(encoding="utf-8"))
        test = pd.read_parquet(folder / "test.parquet") if (folder / "test.parquet").exists() else None
        return cls(test, about["reason"], about["between_halves"], frozenset(about["names"]))


def findings(corpus: Corpus, a: str, b: str, progress: Progress = unreported) -> Findings:
    from embalign.texts.usage import usage_test

    rows = np.union1d(corpus.rows(a), corpus.rows(b))
    names = proper_names(corpus, corpus.counts(rows))
    try:
        test = usage_test(corpus, a, b, progress=lambda share: progress(share / 2))
    except InputError as error:
        return Findings(reason=str(error), names=names)
    if test["q"].isna().all():
        return Findings(test if len(test) else None, _why_no_q(corpus, a, b), names=names)
    sides = np.full(len(corpus.documents), "", dtype=object)
    for side, half in zip("12", halves(corpus, rows), strict=True):
        sides[half] = side
    shuffled = replace(corpus, documents=corpus.documents.assign(group=sides), groups=["1", "2"])
    noise = usage_test(shuffled, "1", "2", progress=lambda share: progress((1 + share) / 2))["q"]
    return Findings(test, "", int((noise < SIGNIFICANT).sum()) if noise.notna().any() else None, names)


def proper_names(corpus: Corpus, counts: np.ndarray) -> frozenset[str]:
    seen = counts >= 20
    named = (corpus.capitalised > _NAME_SHARE) & seen
    return frozenset(corpus.vocabulary.take(np.flatnonzero(named)) if named.sum() < _MOST_NAMES * seen.sum() else ())


def _why_no_q(corpus: Corpus, a: str, b: str) -> str:
    units = corpus.summary()["units"]
    what = "speakers" if (corpus.documents["speaker"] != "").any() else "documents"
    return (
        f"No word can be tested, because none is used by ten {what} on each side: “{a}” has {units[a]:,} and “{b}” "
        f"{units[b]:,}. With so few, a difference between the groups cannot be told from one between single {what}."
    )
