"""The Word page's evidence: the most telling passages from each side, and a concordance of every use."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from embalign.compute import quotations
from embalign.compute.evidence import SharedTexts, shared_texts, why_no_texts
from embalign.report.spreadsheets import FORMATS
from embalign.store.items import Item
from embalign.store.workspace import Workspace
from embalign.texts.quotations import Quoted
from embalign.web import downloads
from embalign.web.exhibits import show_downloads
from embalign.web.progress import section
from embalign.web.text import plain

_PASSAGES = 4
_MOST_DOWNLOADED = 20_000


def quotations_panel(workspace: Workspace, a: Item, b: Item, word: str) -> None:
    st.subheader("In the texts")
    texts = shared_texts(workspace, a, b)
    if texts is None:
        st.caption(plain(f"There are no quotations. {why_no_texts(workspace, a, b)}"))
        return
    sides = quotations.quoted(texts, word, _PASSAGES)
    for column, space, side in zip(st.columns(2, gap="medium"), (a, b), sides, strict=True):
        with column:
            _passages(space.name, word, side)
    st.caption(
        "These passages were chosen because they differ most from the other side's, so they overstate the difference. "
        "The concordance shows what is typical."
    )
    fold = st.expander("Concordance: every use", key="concordance", on_change="rerun")
    if fold.open:
        with fold, section():
            _concordance(texts, (a.name, b.name), word)


def _passages(name: str, word: str, side: Quoted) -> None:
    if not side.uses:
        st.markdown(f"**{plain(name)}** never uses “{plain(word)}”.")
        return
    uses, documents = f"{side.uses:,} use{'s' * (side.uses > 1)}", f"document{'s' * (side.documents > 1)}"
    st.markdown(f"**{plain(name)}** :gray[· {uses} in {side.documents:,} {documents}]")
    if side.telling_words:
        st.caption(plain(f"More often beside: {', '.join(side.telling_words)}"))
    for passage in side.passages:
        before, after = plain(passage.before) + " " * passage.before.endswith(" "), plain(passage.after)
        st.markdown(
            f"> \u2060{before}\u2060:orange-background[**\u2060{plain(passage.word)}\u2060**]\u2060"
            f"{' ' * passage.after.startswith(' ')}{after}  \n> :small[:gray[{plain(passage.source)}]]"
        )


def _concordance(texts: SharedTexts, names: tuple[str, str], word: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        labels = [plain(name) + "\u2060" * side for side, name in enumerate(names)]
        side = st.segmented_control("Side", [0, 1], default=0, required=True, format_func=labels.__getitem__)
        near = st.text_input("Only beside the word", width=200, help=f"Within {quotations.NEAR} words.").strip()
        group = texts.groups[side]
        places = quotations.places_of(texts.corpus, group, word, near)
        pages = max(1, -(-len(places) // quotations.LINES_A_PAGE))
        page = st.number_input(f"Page, of {pages:,}", 1, pages, width=150, key=f"page:{side}:{word}:{near}")
    frame = quotations.page_of_lines(texts.corpus, group, word, near, page - 1)
    if frame.empty:
        st.caption("There is no such use on this side.")
        return
    config = {"Before": st.column_config.TextColumn(alignment="right")}
    st.dataframe(frame, hide_index=True, column_config=config, alt="Concordance")
    step = -(-len(places) // _MOST_DOWNLOADED)

    def content(write: Callable[[pd.DataFrame], bytes]) -> bytes:
        return write(quotations.lines(texts.corpus, places[::step]))

    files = [
        (label, downloads.offer(f"concordance.{ending}", partial(content, write)))
        for label, (ending, write) in FORMATS.items()
    ]
    show_downloads(f"{len(places):,} uses. Download {'all' if step == 1 else f'one in every {step}'}:", files)
