"""What the user changed in a figure before exporting it."""

from embalign.study.section import Section


class FigureEdit(Section):
    """`of` is the figure's own title and subtitle, so that an edit lapses when it comes to show something else."""

    key: str
    of: str
    title: str = ""
    hidden: tuple[str, ...] = ()
