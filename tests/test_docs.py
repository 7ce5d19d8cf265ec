"""The manual's examples run, and its links lead somewhere."""

import gzip
import re
import runpy
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import embalign
from embalign.study import Study
from tests.planted_spaces import WORDS, meanings, observed, talk
from tests.test_commands import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NAMED = "the of and nation house sparrow haus she he woman man nurse soldier der die das und ist nicht ein zu mit von"


def blocks(language):
    found = {page.name: re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL) for page in PAGES}
    return [pytest.param("\n".join(code), id=name) for name, code in found.items() if code]


@pytest.fixture(scope="module")
def users_folder(tmp_path_factory):
    """The files and variables that the examples take a reader to have."""
    folder, words = tmp_path_factory.mktemp("manual"), [*NAMED.split(), *WORDS[len(NAMED.split()) :]]
    a, b = (observed(meanings(), seed, words=words) for seed in (0, 1))
    embalign.save(a, folder / "cut.vec")
    (folder / "news.vec.gz").write_bytes(gzip.compress((folder / "cut.vec").read_bytes()))
    np.save(folder / "vectors.npy", b.vectors)
    (folder / "words.txt").write_text("\n".join(words))
    pd.DataFrame(a.vectors, [*words[:-1], "café"]).to_csv(folder / "old.csv", encoding="cp1252")
    (folder / "en-de.txt").write_text("".join(f"{word} {word}\n" for word in words[:300]))
    for name in ("sgns.zip", "decades.zip"):
        with zipfile.ZipFile(folder / name, "w") as archive:
            for decade in (1900, 1910):
                archive.write(folder / "cut.vec", f"{decade}.vec")
    talk({"Labour": (60, 0), "Liberal": (60, 4)}).rename(columns={"group": "party"}).to_csv(folder / "speeches.csv")
    lists = dict(
        zip(["x", "y", "attribute_a", "attribute_b"], np.reshape(WORDS[100:116], (4, 4)).tolist(), strict=True)
    )
    spaces = {"a": a, "b": b, "space": a, "trained": a, "english": a, "german": b}
    return folder, {"embalign": embalign, "study": Study().model_dump(), **spaces, **lists}


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, users_folder, monkeypatch):
    folder, names = users_folder
    monkeypatch.chdir(folder)
    Path("example.py").write_text(code, encoding="utf-8")
    made = runpy.run_path("example.py", names)
    assert [name for name in made if name not in names and not name.startswith("_")]


def test_command_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [lines] = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)
    compared, reproduced, translated = (run(*shlex.split(line)[1:]) for line in lines.splitlines())
    assert "climate" in compared
    assert "tables agree" in reproduced
    assert "agua" in translated


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
