"""The example studies, on the demo spaces."""

from embalign.store.demo import demo_space
from embalign.study import Study


def first_study() -> Study:
    return Study(a=demo_space("un-cold-war").id, b=demo_space("un-post-cold-war").id, collection="un-decades")
