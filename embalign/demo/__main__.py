from pathlib import Path
from typing import Annotated

import typer

from embalign.demo import bibles, debates
from embalign.demo.writer import DemoWriter
from embalign.store.demo import DEMO


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="Holds un-debates/ and bibles/.")], out: Path = DEMO
) -> None:
    """Train the demo spaces. Stored studies name them by content hash, so new vectors make those unreadable."""
    writer = DemoWriter(out)
    debates.build(data / "un-debates", writer)
    bibles.build(data / "bibles", writer)
    writer.finish()


typer.run(main)
