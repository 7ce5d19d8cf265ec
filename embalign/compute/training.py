"""The job that turns texts into a corpus, a space for each group, their collection and a usage test."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from embalign.analysis.periods import are_periods, in_order
from embalign.compute import texts
from embalign.compute.evidence import run_usage_test, usage_draft
from embalign.compute.spaces import collection_draft, open_space, space_draft
from embalign.jobs import queue
from embalign.jobs.plan import Plan, task
from embalign.jobs.worker import Run
from embalign.space import Space
from embalign.store.items import Draft, Item
from embalign.store.workspace import Workspace
from embalign.study import Study
from embalign.texts.corpus import Corpus
from embalign.texts.reading import choices_for
from embalign.texts.selection import Choices, select
from embalign.texts.tokens import Tokenising
from embalign.texts.training import Training, train_group

KIND = "training"

# The time that a word takes in each task, relative to tokenising it.
_COUNTING, _EPOCH, _TESTING = 3, 8, 8


def training_plan(
    source: texts.Source, name: str, choices: Choices, tokenising: Tokenising, training: Training, *, test: bool = True
) -> Plan:
    """With `test`, the job also tests the pair that opens first. Any other pair is tested when it is asked for."""
    words = texts.preview(source, choices).sizes["words"]
    tokenise = task(
        "corpus", build_corpus, weight=words.sum(), table=source, name=name, choices=choices, tokenising=tokenising
    )
    cost = _COUNTING if training.method == "counts" else _EPOCH * training.epochs
    work = [
        task(f"space-{place}", train_space, weight=cost * size, name=name, group=group, training=training)
        for place, (group, size) in enumerate(words.items())
    ]
    kind, order = _arranged(words.index.tolist(), choices)
    pair = (
        [order[0], order[-1]] if kind == "periods" else words[words.index.isin(words.nlargest(2).index)].index.tolist()
    )
    if test and len(words) > 1:
        work.insert(0, task("test", run_test, weight=_TESTING * words[pair].sum(), groups=pair))
    spaces = [(group, f"space-{words.index.get_loc(group)}") for group in order]
    collecting = task("collection", collect, weight=1, name=name, kind=kind, spaces=spaces, pair=pair)
    return Plan(title=f"Training on {name}", stages=[[tokenise], work, [collecting]], kind=KIND)


def first_view(stored: Sequence[Item]) -> Study | None:
    """The study that shows what a training job stored, unless that has since been deleted."""
    ids = {item.id for item in stored}
    collection = next((item for item in stored if item.kind == "collection"), None)
    if collection is None or not ids.issuperset(pair := collection.meta["first_pair"]):
        return None
    return Study(a=pair[0], b=pair[-1], collection=collection.id)


def train_files(
    workspace: Workspace,
    paths: list[Path],
    training: Training,
    tokenising: Tokenising,
    *,
    encoding: str | None = None,
    lines: bool = False,
    on_preview: Callable[[texts.Preview], None] = lambda preview: None,
    on_progress: Callable[[queue.Progress], None] | None = None,
    **columns: Any,
) -> dict[str, Space]:
    """Run the jobs to their end, for a command. `columns` are text, group, speaker and periods, as in `read_texts`."""
    source = queue.settled(workspace, lambda: texts.read(workspace, paths, encoding, lines))
    choices = choices_for(texts.open_table(source), **columns)
    on_preview(texts.preview(source, choices))
    plan = training_plan(source, paths[0].name, choices, tokenising, training, test=False)
    stored = {item.id: item for item in queue.run(workspace, plan, on_progress)}
    [collection] = [item for item in stored.values() if item.kind == "collection"]
    return {member["label"]: open_space(stored[member["id"]]) for member in collection.meta["members"]}


def build_corpus(run: Run, table: Path | None, name: str, choices: Choices, tokenising: Tokenising) -> list[Draft]:
    selection = select(texts.table_in(table), choices)
    corpus = selection.corpus(tokenising, lambda share: run.progress(0.8 * share, "reading words"))
    corpus.save(run.out)
    (run.out / "id").write_text(corpus.content_hash, encoding="utf-8")
    meta = {
        "documents": len(corpus.documents),
        "tokens": len(corpus.stream.ids),
        "groups": corpus.groups,
        "notes": corpus.notes,
        "choices": selection.choices.model_dump(mode="json"),
    }
    return [Draft(kind="corpus", id=corpus.content_hash, name=name, meta=meta, folder=run.out)]


def train_space(run: Run, name: str, group: str, training: Training) -> list[Draft]:
    corpus = Corpus.open(run.output_of("corpus"))
    space = train_group(corpus, group, training, lambda share: run.progress(share, f"training {group}"))
    space.notes += corpus.notes
    documents = len(corpus.rows(group))
    return [
        space_draft(
            space,
            run.out,
            f"Trained here on {name}: {documents:,} document{'s' * (documents > 1)} of {group}.",
            corpus=_corpus_id(run),
            group=group,
            training=training.model_dump(mode="json"),
            tokenising=corpus.options.model_dump(mode="json"),
        )
    ]


def run_test(run: Run, groups: list[str]) -> list[Draft]:
    run_usage_test(run, run.output_of("corpus"), groups)
    return [usage_draft(_corpus_id(run), groups, run.out)]


def collect(
    run: Run, name: str, kind: Literal["periods", "groups"], spaces: list[tuple[str, str]], pair: list[str]
) -> list[Draft]:
    ids = {group: Space.open(run.output_of(task_name)).content_hash for group, task_name in spaces}
    first_pair = [ids[group] for group in pair]
    return [collection_draft(name, kind, list(ids.items()), corpus=_corpus_id(run), first_pair=first_pair)]


def _corpus_id(run: Run) -> str:
    """Hashing all the texts again in each task would take longer than training a small group."""
    return (run.output_of("corpus") / "id").read_text(encoding="utf-8")


def _arranged(groups: list[str], choices: Choices) -> tuple[Literal["periods", "groups"], list[str]]:
    if len(choices.groups) == 1 and choices.groups[0].periods is not None:
        return "periods", groups
    return ("periods", in_order(groups)) if len(choices.groups) == 1 and are_periods(groups) else ("groups", groups)
