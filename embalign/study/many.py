"""Settings for comparing many spaces."""

from embalign.study.section import Section


class TimelineSettings(Section):
    pass


class GroupsSettings(Section):
    pass
