"""Figures as one self-contained HTML page, which needs no server and no network."""

import html
import json
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

STATIC = Path(__file__).parent / "static"


def plotly_script() -> Path:
    """plotly's own bundle. The one inside Streamlit is too old to keep labels apart."""
    spec = find_spec("plotly")
    assert spec and spec.origin
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"


def renderer() -> str:
    return "".join((STATIC / name).read_text(encoding="utf-8") for name in ("lettering.js", "figure.js"))


def page(title: str, figures: Iterable[tuple[dict[str, Any], dict[str, Any]]], paragraphs: Iterable[str] = ()) -> bytes:
    """Each figure is its spec and the user's edits to it. The title and paragraphs are plain text."""
    filled = Template((STATIC / "page.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(title),
        paragraphs="".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs),
        plotly=plotly_script().read_text(encoding="utf-8"),
        renderer=renderer(),
        figures=json.dumps(list(figures)).replace("<", "\\u003c"),
    )
    return filled.encode()
