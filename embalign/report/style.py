"""The colours and shapes of every figure. They differ in lightness too, so that figures read in greyscale."""

from typing import Any

from embalign.report.exhibit import literal

# The renderer swaps these for the theme's own colours.
INK = "@ink"
MUTED = "@muted"
FAINT = "@faint"
GROUND = "@ground"

# From the palette of Okabe and Ito. The first space of a pair is always the first of these, the second the second.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", MUTED, INK)
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x", "star", "triangle-down")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def marker(side: int, size: Any = 9, **more: Any) -> dict[str, Any]:
    """The marker of the first (0) or second (1) space, or of a later series."""
    colour, symbol = COLOURS[side % len(COLOURS)], SYMBOLS[side % len(SYMBOLS)]
    return {"color": colour, "symbol": symbol, "size": size, "line": {"color": INK, "width": 0.5}, **more}


def versus(first: str, second: str) -> str:
    """Both spaces' names, for a subtitle."""
    return f"{literal(first)} compared with {literal(second)}"
