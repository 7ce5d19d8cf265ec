"""The sidebar: the chosen pair, and what applies to every page."""

import streamlit as st

from embalign.web import view
from embalign.web.widgets import bound, distinct_names


def show(page: str) -> None:
    names = distinct_names(view.workspace().items("space"))
    for label, path in (("First space", "a"), ("Second space", "b")):
        options = {view.study().get(path): "(not available)"} | names
        bound(st.selectbox, label, path, options=list(options), format_func=options.get)
