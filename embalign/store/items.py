"""What the store holds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from embalign.errors import InputError

Kind = Literal["space", "corpus", "collection", "upload", "result", "study", "axis"]

LIBRARY = "library"  # the operator's items and the demo: every visitor reads them, none writes them
COMMON = "common"  # results computed from library items alone, so that each is computed once
TRANSIENT = "transient-"  # followed by the id of a command's process, whose items end with it


def is_operator(owner: str) -> bool:
    return owner == LIBRARY or owner.startswith(TRANSIENT)


def is_visitor(owner: str) -> bool:
    return owner != COMMON and not is_operator(owner)


class NotAvailable(InputError):
    """The item is gone, or is someone else's. The two cases must look alike."""

    def __init__(self, kind: str) -> None:
        super().__init__(
            f"This {kind} is not available here. It was deleted, the link to it was revoked, or it belongs to "
            "another browser. Choose another on the Spaces page, or ask its owner for a link."
        )


class Draft(BaseModel):
    """An item that is not yet stored. `folder` holds its files, on the store's disk.

    It is deleted together with any of its `parents`: keys of items, or ids of earlier drafts stored with it.
    """

    kind: Kind
    id: str
    name: str
    meta: dict[str, Any] = {}
    folder: Path | None = None
    parents: list[str] = []


@dataclass(frozen=True)
class Item:
    """A stored thing that a visitor has been allowed to open. Only a Workspace hands them out.

    `key` names one owner's copy, so that nothing cached from it can answer for another owner's equal content.
    A new name, or storing it again with other meta, makes it a different argument to a cached function.
    """

    key: str
    name: str
    id: str = field(compare=False)
    kind: Kind = field(compare=False)
    owner: str = field(compare=False)
    folder: Path = field(compare=False)
    meta: dict[str, Any] = field(compare=False, repr=False)
    size: int = field(default=0, compare=False)
    created: float = 0
