"""The Timeline page's settings, and the layout of a view."""

from itertools import groupby

import pandas as pd
import streamlit as st

from embalign.analysis.ready_axes import ready_axes
from embalign.compute.following import Following, span_of, typed_axis, typed_partner, word_study
from embalign.compute.timeline import Shown
from embalign.report.exhibit import Figure, Table
from embalign.store.items import Item
from embalign.web import downloads, view
from embalign.web.exhibits import show_downloads, show_figure, show_table
from embalign.web.progress import section
from embalign.web.text import plain
from embalign.web.widgets import bound, choice

_LIST_WIDTHS = {"Neighbours": 300, "Arrived": 230, "Left": 230}
_REFERENCES = {"previous": "The period before", "first": "The first period", "last": "The last period"}


def settings(collection: Item) -> None:
    labels = [member["label"] for member in collection.meta["members"]]
    span = [labels[place] for place in span_of(labels, view.study().timeline)]
    with st.popover("Settings", icon=":material/tune:"):
        for end, label in enumerate(("First period", "Last period")):
            key = f"span-{end}"
            st.session_state[key] = span[end]
            st.selectbox(label, labels, key=key, on_change=_set_span)
        bound(st.number_input, "Neighbours", "timeline.neighbours", min_value=1, max_value=50)


def view_inputs(span: Following) -> None:
    """The inputs that only the open view has."""
    chosen, hidden = view.study().timeline, {"label_visibility": "collapsed"}
    if chosen.view == "distance":
        names = {value: f"From {name.lower()}" for value, name in _REFERENCES.items()}
        choice("Distance from", "timeline.reference", names, widget=st.selectbox, width=220, **hidden)
    elif chosen.view == "similarity":
        with section():
            bound(st.text_input, "Compared with", "timeline.partner", shown=typed_partner(span, chosen), width=220)
    elif chosen.view == "axis":
        name, pairs = typed_axis(span, chosen)
        st.session_state["timeline-axis"] = name if name and chosen.pairs is None else None
        st.selectbox(
            "Axis",
            list(ready_axes()),
            key="timeline-axis",
            on_change=_set_axis,
            placeholder="My own pairs",
            width=200,
            **hidden,
        )
        with st.popover("Pairs"):
            bound(st.text_area, "Pairs, one a line", "timeline.pairs", shown=pairs, height=240, placeholder="she, he")


def show(shown: Shown, reading: str) -> None:
    """Figures in a row stand two abreast. The sentence on how to read them follows the first."""
    if shown.pending:
        with section():
            raise shown.pending
    for note in shown.notes:
        st.info(plain(note), icon=":material/info:")
    runs = groupby(shown.exhibits, key=lambda exhibit: isinstance(exhibit, Figure))
    for place, (_, run) in enumerate(runs):
        exhibits = list(run)
        columns = st.columns(min(len(exhibits), 2))
        for number, exhibit in enumerate(exhibits):
            with columns[number % 2]:
                if isinstance(exhibit, Figure):
                    show_figure(exhibit, on_click=_open_word)
                else:
                    _table(exhibit, shown)
        if not place:
            st.markdown(reading)


def _table(table: Table, shown: Shown) -> None:
    lists = {name: st.column_config.Column(width=_LIST_WIDTHS[name]) for name in table.words[1:]}
    actions = {"Follow": _follow} if view.study().timeline.view == "changed" else None
    show_table(table, on_word=_open_word, actions=actions, column_config=lists, row_height=72 if lists else None)
    files = [
        (word, downloads.offer(f"timeline-{number}.txt", text.encode))
        for number, (word, text) in enumerate(shown.texts.items(), 1)
    ]
    if files:
        show_downloads("As text, a line a period:", files)


def _open_word(word: str) -> None:
    view.go("word", word_study(view.workspace(), view.study(), word))


def _follow(row: pd.Series) -> None:
    view.edit({"timeline.words": row["Word"], "timeline.view": "distance"})


def _set_span() -> None:
    view.edit({"timeline.span": (st.session_state["span-0"], st.session_state["span-1"])})


def _set_axis() -> None:
    view.edit({"timeline.axis": st.session_state["timeline-axis"], "timeline.pairs": None})
