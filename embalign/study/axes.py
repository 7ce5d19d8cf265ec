"""Settings of the axes."""

from embalign.study.section import Section


class AxesSettings(Section):
    pass
