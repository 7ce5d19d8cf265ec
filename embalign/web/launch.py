"""Starts the dashboard as `streamlit run` would."""

from streamlit.web import cli

from embalign.settings import APP_FOLDER


def serve(host: str, port: int) -> None:
    # With an address for the browser, Streamlit does not ask an outside service for this machine's.
    options = ["--server.address", host, "--server.port", str(port), "--browser.serverAddress", host]
    cli.main(["run", str(APP_FOLDER / "app.py"), *options])
