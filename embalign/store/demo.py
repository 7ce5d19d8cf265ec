"""The demo data that ships in assets/, as library items."""

import json
from functools import cache
from typing import Any

from embalign.settings import ASSETS
from embalign.store.items import LIBRARY, Item, Kind

DEMO = ASSETS / "demo"


@cache
def manifest() -> dict[str, Any]:
    return json.loads((DEMO / "demo.json").read_text(encoding="utf-8"))


@cache
def demo_items() -> dict[str, Item]:
    """By id, in the manifest's order."""
    listed: dict[Kind, list[dict[str, Any]]] = {"space": manifest()["spaces"], "collection": manifest()["collections"]}
    return {
        entry["id"]: Item(
            key=f"demo-{entry['id']}",
            name=entry["name"],
            id=entry["id"],
            kind=kind,
            owner=LIBRARY,
            folder=DEMO / entry.get("folder", entry["id"]),
            meta=entry,
        )
        for kind, entries in listed.items()
        for entry in entries
    }


def demo_space(folder: str) -> Item:
    """The demo space in assets/demo/<folder>."""
    return next(item for item in demo_items().values() if item.folder.name == folder)
