"""The dashboard's entry point: `streamlit run app.py`, or `embalign serve`."""

import streamlit as st

from embalign.web import server, shell

app = st.App(
    shell.main,
    routes=server.routes(),
    middleware=server.middleware(),
    lifespan=server.lifespan,
    on_script_error=shell.explain_error,
)
