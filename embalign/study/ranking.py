"""Settings of the map, the ranking and the word page."""

from embalign.study.section import Section


class MapSettings(Section):
    pass


class RankingSettings(Section):
    pass


class WordSettings(Section):
    pass
