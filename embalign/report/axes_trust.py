"""Whether an axis can be trusted: in plain words, in a figure and in a table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from embalign.analysis.axes import Axis
from embalign.analysis.axis_trust import SOUND_ALPHA, Reliability
from embalign.analysis.poles import Entry, written
from embalign.errors import InputError
from embalign.report.axes import MOST_ROWS, AxisText
from embalign.report.axes_methods import RELIABILITY
from embalign.report.exhibit import Figure, Table, literal, word
from embalign.report.style import COLOURS, DASHES, marker, versus

_HEADLINES = {
    "sound": "holds together",
    "loose": "is better than chance, but loose",
    "chance": "is no better than chance",
    "unknown": "cannot be judged",
}


@dataclass(frozen=True, eq=False)
class Check:
    """An axis in one space.

    Attributes:
        follows_frequency: the rank correlation of scores with frequency, or None where that is unknown.
        entries: entry, fit, state, and count where counts are known, for each pair or pole word asked for.
    """

    name: str
    axis: Axis
    reliability: Reliability | None
    follows_frequency: float | None
    entries: pd.DataFrame

    @property
    def verdict(self) -> str:
        return self.reliability.verdict if self.reliability else "unknown"

    @property
    def headline(self) -> str:
        return f"In {self.name} the axis {_HEADLINES[self.verdict]}."

    def findings(self, ends: tuple[str, str]) -> list[str]:
        rare = ", ".join(map(written, self.entries["entry"][self.entries["state"] == "rare"]))
        return [*self._agreement(), *[f"Rare here, and so unsteady: {rare}."] * bool(rare), self._frequency(ends)]

    def _agreement(self) -> list[str]:
        result, kind = self.reliability, "pair" if self.axis.poles.paired else "pole word"
        if result is None:
            return ["With one word at a pole there is nothing to agree with. Five or more are usual."]
        steady = "would give much the same scores" if result.alpha >= SOUND_ALPHA else "could well give other scores"
        worst, fit = self.axis.poles.entries[result.fits.argmin()], float(result.fits.min())
        remedy = " It pulls against the rest: it may be the wrong way round, or mean something else here." * (fit < 0)
        return [
            f"Its {kind}s agree at {result.pairdir:.2f} (PairDir). Random words"
            f"{' of like frequency' * (self.follows_frequency is not None)} stay under {result.chance:.2f} "
            "in 95% of tries.",
            f"Other {kind}s of the same kind {steady} (alpha {result.alpha:.2f}; {SOUND_ALPHA} is the usual bar).",
            *[f"The {kind} that hurts most is {written(worst)} ({fit:.2f}).{remedy}"] * (len(result.fits) > 2),
        ]

    def _frequency(self, ends: tuple[str, str]) -> str:
        rho = self.follows_frequency
        if rho is None:
            return "Word frequencies are unknown, so it cannot be told whether scores merely follow them."
        basis = "rank correlation" + " with row order" * (self.axis.space.counts is None)
        if abs(rho) < 0.15:
            return f"Scores hardly follow word frequency ({basis} {rho:+.2f})."
        degree = "partly" if abs(rho) < 0.4 else "largely"
        return f"Scores {degree} follow word frequency: frequent words lean to “{ends[rho < 0]}” ({basis} {rho:+.2f})."


def _joined(checks: list[Check]) -> pd.DataFrame:
    """Both spaces' entries under (side, column), a row for each distinct entry."""
    parts = [check.entries.drop_duplicates("entry") for check in checks]
    return pd.concat(
        [part.set_index(pd.Index(part["entry"], tupleize_cols=False)) for part in parts], axis=1, keys=[0, 1]
    )


def fits_figure(checks: list[Check], text: AxisText) -> Figure:
    if not all(check.reliability for check in checks):
        raise InputError("Add more pole words, and a figure will show how each fits with the rest.")
    fits = _joined(checks).xs("fit", axis=1, level=1).dropna(how="all")
    shown = fits.iloc[np.argsort(fits.mean(axis=1).to_numpy(), kind="stable")[:MOST_ROWS]]
    places, traces, summary = np.arange(len(shown)), [], []
    for side, check in enumerate(checks):
        assert check.reliability
        points: dict[str, Any] = {"mode": "markers", "x": shown[side], "y": places, "marker": marker(side)}
        line = {"color": COLOURS[side], "dash": DASHES[side + 1], "width": 1.5}
        chance = {"mode": "lines", "x": [check.reliability.chance] * 2, "y": [-1, len(shown)], "line": line}
        traces += [
            {"type": "scatter", "name": literal(check.name), "hoverinfo": "x+name", **points},
            {"type": "scatter", "name": f"Chance, {literal(check.name)}", "hoverinfo": "skip", **chance},
        ]
        summary.append(f"{check.reliability.pairdir:.2f} in {literal(check.name)}")
    kind = "pair" if checks[0].axis.poles.paired else "pole word"
    return Figure(
        key="axes-fits",
        title=f"How each {kind} of {word(text.title)} fits with the rest",
        subtitle=versus(*text.names),
        note=f"The mean fit (PairDir) is {' and '.join(summary)}. Chance: the mean that 95% of random sets stay under."
        + f" The {len(shown)} of {len(fits)} that fit least." * (len(shown) < len(fits)),
        traces=traces,
        layout={
            "xaxis": {"title": {"text": "Mean cosine with the other pairs' directions"}},
            "yaxis": {
                "tickvals": places,
                "ticktext": [*map(_label, shown.index)],
                "range": [-0.7, len(shown) - 0.3],
                "zeroline": False,
            },
        },
        height=int(np.clip(200 + 19 * len(shown), 300, 620)),
        numbers=pd.DataFrame(
            {
                "Space": text.names,
                **{
                    heading: [getattr(check.reliability, name) for check in checks]
                    for heading, name in {"PairDir": "pairdir", "Chance": "chance", "p": "p", "Alpha": "alpha"}.items()
                },
            }
        ),
        method=RELIABILITY,
    )


def _label(entry: Entry) -> str:
    return word(entry) if isinstance(entry, str) else " − ".join(map(word, entry))


def entries_table(checks: list[Check]) -> Table:
    joined = _joined(checks)
    frame = pd.DataFrame({"Pole words": [[entry] if isinstance(entry, str) else list(entry) for entry in joined.index]})
    formats, tips = {}, {}
    for side, check in enumerate(checks):
        fit, count, state = (f"{heading}, {check.name}" for heading in ("Fit", "Count", "Remark"))
        frame[fit], formats[fit] = joined[side, "fit"].to_numpy(), "%.2f"
        if "count" in check.entries:
            frame[count], tips[count] = joined[side, "count"].astype("Int64").array, "Of a pair, its rarer word."
        frame[state] = joined[side, "state"].fillna("not used here").to_numpy()
    return Table(
        key="axes-pole-words", title="The pole words", frame=frame, words=("Pole words",), formats=formats, help=tips
    )
