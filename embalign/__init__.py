"""See where two groups, periods or languages use words differently."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from embalign.analysis.aligning import align as align
    from embalign.analysis.axes import axis as axis
    from embalign.analysis.groups import similarity_matrix as similarity_matrix
    from embalign.analysis.timeline import timeline as timeline
    from embalign.analysis.weat import weat as weat
    from embalign.compute.commands import from_library as from_library
    from embalign.errors import InputError as InputError
    from embalign.formats.loading import load as load
    from embalign.formats.loading import load_all as load_all
    from embalign.formats.writing import save as save
    from embalign.space import Space as Space
    from embalign.texts.reading import read_texts as read_texts
    from embalign.texts.training import train as train
    from embalign.texts.usage import usage_test as usage_test

__version__ = "0.1.0"

# Imported on first use, so that `embalign --help` does not wait for numpy and pandas.
_HOMES = {
    "InputError": "errors",
    "Space": "space",
    "align": "analysis.aligning",
    "axis": "analysis.axes",
    "from_library": "compute.commands",
    "load": "formats.loading",
    "load_all": "formats.loading",
    "read_texts": "texts.reading",
    "save": "formats.writing",
    "similarity_matrix": "analysis.groups",
    "timeline": "analysis.timeline",
    "train": "texts.training",
    "usage_test": "texts.usage",
    "weat": "analysis.weat",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'embalign' has no attribute {name!r}")
    return getattr(import_module(f"embalign.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
