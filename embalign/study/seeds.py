"""Settings of the alignment and of translation."""

from embalign.study.section import Section


class SeedSettings(Section):
    pass


class TranslateSettings(Section):
    pass
