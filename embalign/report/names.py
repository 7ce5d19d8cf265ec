"""The names of a pair of spaces, as headings and legends need them."""

Names = tuple[str, str]


def distinct(first: str, second: str) -> Names:
    """Two uploads may both be called "vectors", and two columns or legend entries may not."""
    return (first, second) if first != second else (f"{first} (first)", f"{second} (second)")
