"""Citations are plain links in the notebooks, since JupyterLab cannot read a bibliography."""

import re

from sphinx.application import Sphinx

from ..lab.references import CITATION


def to_roles(_app: Sphinx, _docname: str, source: list[str]) -> None:
    """Hand them to sphinxcontrib-bibtex, which lists the works cited and refuses unknown keys."""

    def role(citation: re.Match[str]) -> str:
        return f"{{cite:{'t' if citation[1].endswith(')') else 'alp'}}}`{citation[2]}`"

    source[0] = CITATION.sub(role, source[0])
