"""Axes: the published WEAT values, the census, the coverage of document intervals, and the time to redraw."""

import json
import statistics
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import embalign
from benchmarks.common import SHARED, large_pair, report, timed
from embalign.analysis.axis_comparison import compare_axes
from embalign.analysis.axis_resamples import RESAMPLES, document_errors, document_margins, retrained
from embalign.analysis.axis_vocabulary import footing_on
from embalign.analysis.correlation import correlate
from embalign.analysis.matching import match
from embalign.analysis.poles import Poles
from embalign.analysis.ready_axes import ready_axes
from embalign.analysis.seed_lists import shared_seeds
from embalign.analysis.typed_words import pairs_text
from embalign.compute import axes_scores
from embalign.compute.axes_setup import setup_of
from embalign.compute.axes_trust import checks
from embalign.compute.spaces import space_draft
from embalign.space import Space
from embalign.store.store import Store
from embalign.store.workspace import Workspace
from embalign.study import Study
from embalign.texts.corpus import Corpus
from embalign.texts.samples import halves
from embalign.texts.training import Training, train_rows

DATA = SHARED / "data"
GENDER = ready_axes()["female − male"]
SPEECHES = 600


def published_weat() -> None:
    space, lists = embalign.load(DATA / "weat/vectors.txt"), json.loads((DATA / "weat/word-lists.json").read_text())
    for _, test in pd.read_csv(DATA / "weat/published.csv").query("test in (1, 2, 6, 7, 8, 9)").iterrows():
        result = embalign.weat(space, *(lists[test[column]] for column in "XYAB"))
        report(f"WEAT {test.test}: effect size", f"{result.effect_size:.3f}", f"{test.d_word2vec:.2f} ± 0.01")


def census(english: Space) -> None:
    table = pd.read_csv(DATA / "occupations/census-share-by-gender.csv")
    share = table[table["Census year"] == 2015].set_index("Occupation")["Female"]
    scores = embalign.axis(english, GENDER).score(share.index)
    fit = correlate(share[scores.index], scores)
    measured = f"r {fit.r:.2f} ({fit.low:.2f} to {fit.high:.2f}), rho {fit.spearman:.2f}"
    report(f"female − male against the 2015 census, {fit.words} occupations", measured)


def coverage(seed: int, unit: str) -> None:
    """Nothing differs between random halves, so a 95% interval for a shift should cover zero for 95% of words."""
    speeches = pd.read_parquet(DATA / "un-debates/speeches.parquet", filters=[("year", ">=", 1990)])
    speeches = speeches.sample(SPEECHES, random_state=seed).assign(group="all")
    corpus, settings = Corpus.build(speeches.rename(columns={unit: "speaker"})), Training()
    parts = halves(corpus, corpus.rows("all"), seed)
    matching = match(*(train_rows(corpus, rows, settings) for rows in parts))
    footing = footing_on(matching, shared_seeds(matching, len(matching)), limit=20_000, min_count=20)
    resamples = [
        [retrained(corpus, rows, settings, 2 * n + side) for n in range(RESAMPLES)] for side, rows in enumerate(parts)
    ]
    by_documents, by_pairs = [], []
    for poles in (Poles.given(pairs) for name, pairs in ready_axes().items() if not name.startswith("female − male (")):
        pair = compare_axes(footing, poles, poles)
        errors = [
            document_errors(axis.space, axis.poles, rows, spaces)[rows]
            for axis, rows, spaces in zip(pair.axes, footing.rows, resamples, strict=True)
        ]
        table, margin = pair.movement(*footing.rows), document_margins(*errors)["shift_margin"]
        by_documents += (table["shift"].abs() <= margin)[~np.isnan(margin)].tolist()
        by_pairs += (table["shift"].abs() <= table["shift_margin"]).tolist() if pair.smallest_group > 1 else []
    what = f"Random halves by {unit}, seed {seed}, {len(footing.rows[0]):,} words"
    report(f"{what}: documents", f"{np.mean(by_documents):.1%} cover zero", "92 to 98%")
    report(f"{what}: pairs", f"{np.mean(by_pairs):.1%} cover zero")


def redraw(english: Space) -> None:
    """All that the overview computes after a pole is edited, on 200,000 words and a noisy copy of them."""
    noise = np.random.default_rng(0).standard_normal(english.vectors.shape, dtype=np.float32)
    other = Space(english.vocabulary, english.vectors + 0.1 * noise, name="copy")
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Store(Path(folder)), "benchmark")
        a, b = (workspace.add(space_draft(space, Path(folder, space.name), "")) for space in (english, other))

        def overview(pairs: list[tuple[str, str]]) -> None:
            study = Study(a=a.id, b=b.id).edited({"axes.first.pairs.text": pairs_text(pairs)})
            setup, axis = setup_of(workspace, study), study.axes.first
            checks(setup, axis)
            axes_scores.movement(setup, axis, study.axes.words).figure.spec({})
            axes_scores.poles(setup, axis, None, 10).spec({})

        report("First overview, 200,000 words", f"{timed(overview, GENDER).seconds:.2f} s")
        edits = [timed(overview, GENDER[:size]).seconds for size in range(7, 12)]
        report("An edited pole, median of five", f"{statistics.median(edits):.2f} s", "1 s")
        report(
            "An edited pole with a typing error",
            f"{timed(overview, [*GENDER, ('quuenx', 'king')]).seconds:.2f} s",
            "1 s",
        )


def main() -> None:
    published_weat()
    english = embalign.load(large_pair()[0])
    census(english)
    redraw(english)
    for seed, unit in ((1, "speech"), (2, "speech"), (3, "country")):
        coverage(seed, unit)


if __name__ == "__main__":
    main()
