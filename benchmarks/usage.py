"""The usage test's false findings where nothing differs, and its power where something does."""

import argparse

import embalign
from benchmarks.common import planted, report, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    seeds = parser.parse_args().seeds
    for kind in ("null", "short", "posts", "speakers", "swaps"):
        for seed in seeds:
            folder = planted(kind, seed)
            corpus = embalign.read_texts(folder / "texts.parquet", text="text", group="group", speaker="speaker")
            run = timed(embalign.usage_test, corpus, "A", "B")
            test, what = run.value, f"{kind}, seed {seed} ({len(run.value):,} words, {run.seconds:.1f} s)"
            if kind == "swaps":
                changed = test["word"].isin((folder / "changed.txt").read_text(encoding="utf-8").split())
                report(what, f"{(test['q'][changed] < 0.05).sum()} of 100 planted words at q < 0.05", "70")
            else:
                shares = f"{(test['q'] < 0.05).mean():.3%} at q < 0.05, {(test['p'] < 0.05).mean():.1%} at p < 0.05"
                report(what, shares, "at most 0.1%, and 3 to 7%")


if __name__ == "__main__":
    main()
