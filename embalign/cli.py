"""The `embalign` command."""

from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False)


@app.callback()
def about() -> None:
    """See where two groups, periods or languages use words differently."""


@app.command()
def serve(host: Annotated[str, typer.Option()] = "127.0.0.1", port: int = 8501) -> None:
    """Serve the dashboard."""
    from streamlit.web import cli

    from embalign.settings import APP_FOLDER

    cli.main(["run", str(APP_FOLDER / "app.py"), "--server.address", host, "--server.port", str(port)])


def main() -> None:
    app()


if __name__ == "__main__":
    main()
