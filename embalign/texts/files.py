"""Tables, plain text files and folders of either, as one TextTable."""

import re
from collections import Counter
from pathlib import PurePosixPath

import pandas as pd
import pyarrow as pa

from embalign.errors import InputError
from embalign.formats import sheets
from embalign.formats.archives import Member, Paths, unpacked
from embalign.formats.cells import ARROW_MAGIC, WORKBOOK_MAGIC
from embalign.formats.decoding import decode, head_of
from embalign.texts import labels
from embalign.texts.table import TextTable
from embalign.texts.tokens import Progress, unreported

_TABLES = re.compile(r"(?i)\.(csv|tsv|tab|xls[xmb]?|ods|parquet|feather|jsonl?|ndjson)")
_NOT_PLAIN = re.compile(r"(?i)\.(docx?|odt|rtf|pdf|html?|xml|jpe?g|png|mp[34]|sav|dta|rds|rdata)")
_HEADINGS = re.compile(rb'[^.!?]*[^\d ][,;|]"?[A-Za-z][^!?]*')


def read_table(
    paths: Paths, *, encoding: str | None = None, lines: bool = False, progress: Progress = unreported
) -> TextTable:
    """Several files also get columns `file`, and `folder` and `subfolder` where they have any.

    A plain text file is one document, or with `lines` one for each line.
    """
    with unpacked(paths) as members:
        chosen, are_tables = _chosen(members)
        names = {member.name for member in chosen}
        skipped = [str(member.name) for member in members if member.name not in names]
        notes = [f"Files that were not read: {labels.listing(skipped, 5)}."] if skipped else []
        if are_tables:
            frames = [_sheet(member, encoding, notes) for member in chosen]
            cells, sizes = _stacked(frames), [len(frame) for frame in frames]
        else:
            texts: list[str] = []
            sizes = []
            for member in chosen:
                text = decode(member.path.read_bytes(), encoding, str(member.name))
                parts = [line for line in text.splitlines() if line.strip()] if lines else [text]
                texts += parts
                sizes.append(len(parts))
                progress(len(sizes) / len(chosen))
            cells = pd.DataFrame({"text": texts}, dtype="str")
    if len(chosen) > 1 or not are_tables:
        origins = _origins([member.name for member in chosen])
        origins = origins.loc[origins.index.repeat(sizes)].reset_index(drop=True)
        cells = pd.concat([origins.drop(columns=cells.columns, errors="ignore"), cells], axis="columns")
    if cells.empty:
        raise InputError(f"{chosen[0].name} has no rows of texts. Give a table with a header and a row a document.")
    return TextTable(cells, notes, is_plain=not are_tables)


def text_columns(table: pa.Table) -> pd.DataFrame:
    """The columns of a table of text, under distinct headings."""
    return table.rename_columns(_distinct(table.column_names)).to_pandas(ignore_metadata=True)


def _chosen(members: list[Member]) -> tuple[list[Member], bool]:
    """The tables or the plain texts, whichever hold more, and whether they are tables."""
    members = [member for member in members if not member.is_documentation] or members
    readable = [member for member in members if not _NOT_PLAIN.fullmatch(member.name.suffix)]
    kinds: dict[bool, list[Member]] = {True: [], False: []}
    for member in readable:
        head = head_of(member.path, 4096)
        if _is_table(member, head, alone=len(readable) == 1):
            kinds[True].append(member)
        elif b"\0\0\0\0" not in head:
            kinds[False].append(member)
    if not any(kinds.values()):
        found = labels.listing([member.name.name for member in members], 3) or "an empty archive"
        raise InputError(f"No texts can be read from {found}. Save them as plain text (.txt), CSV or Excel.")
    are_tables = max(
        kinds, key=lambda kind: (sum(member.path.stat().st_size for member in kinds[kind]), len(kinds[kind]))
    )
    return kinds[are_tables], are_tables


def _is_table(member: Member, head: bytes, alone: bool) -> bool:
    if _TABLES.fullmatch(member.name.suffix) or head.startswith(WORKBOOK_MAGIC + ARROW_MAGIC):
        return True
    # Excel and R save tables as .txt too. Prose has a space after its commas.
    first = head.replace(b"\0", b"").lstrip().partition(b"\n")[0].strip()
    return alone and (b"\t" in first or first.startswith((b"{", b"[{")) or bool(_HEADINGS.fullmatch(first)))


def _sheet(member: Member, encoding: str | None, notes: list[str]) -> pd.DataFrame:
    table = sheets.read_table(member.path, encoding=encoding, name=str(member.name))
    header, cells = table.column_names, text_columns(table)
    echoes = cells == header
    if (repeated := echoes.all(axis="columns")).any():  # tables that were pasted one below another
        cells = cells[~repeated].reset_index(drop=True)
    if (echoes[~repeated].sum() > max(2, len(cells) / 1000))[[bool(heading) for heading in header]].any():
        notes.append(f"{member.name} has no header, so its columns are numbered.")
        cells = pd.concat([pd.DataFrame([header], columns=cells.columns, dtype="str"), cells], ignore_index=True)
        cells.columns = _distinct([""] * len(header))
    return cells.drop(columns="__index_level_0__", errors="ignore")


def _distinct(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    headings = []
    for place, cell in enumerate(header, 1):
        heading = labels.tidy(cell)[:100] or f"Column {place}"
        seen[heading] += 1
        headings.append(heading if seen[heading] == 1 else f"{heading} ({seen[heading]})")
    return headings


def _stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Tables one below another, with headings that differ only in case taken as one."""
    if len(frames) == 1:
        return frames[0]
    spelled: dict[str, str] = {}
    renamed = [
        frame.set_axis(_distinct([spelled.setdefault(labels.key(each), each) for each in frame]), axis="columns")
        for frame in frames
    ]
    return pd.concat(renamed, ignore_index=True).fillna("")


def _origins(names: list[PurePosixPath]) -> pd.DataFrame:
    """Columns folder, subfolder and file. A folder that holds all the others is not a group."""
    folders = [name.parts[:-1] for name in names]
    while len({parts[0] for parts in folders if parts}) == 1 and (all(folders) or max(map(len, folders)) > 1):
        folders = [parts[1:] for parts in folders]
    origins = pd.DataFrame(
        {
            "folder": ["".join(parts[:1]) for parts in folders],
            "subfolder": ["/".join(parts[1:]) for parts in folders],
            "file": [name.stem for name in names],
        },
        dtype="str",
    )
    return origins.loc[:, (origins != "").any()]
