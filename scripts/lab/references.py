"""JupyterLab cannot read a bibliography, so each notebook ends with the works that it cites."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from pybtex.database import BibliographyData
from pybtex.style.formatting.plain import Style

# [Cook (1977)](…#cook1977) in a sentence, or [Cook, 1977](…#cook1977) inside brackets.
CITATION = re.compile(r"\[([^\[\]]+)\]\(\.\./appendix/bibliography\.md#(\w+)\)")


def add_references(notebook: NotebookNode, bibliography: BibliographyData) -> None:
    cited: set[str] = set()
    for cell in notebook.cells:
        cited.update(key for _, key in CITATION.findall(cell.source))
        cell.source = CITATION.sub(r"[\1](#\2)", cell.source)
    # Sphinx reports an unknown key, and says where it is.
    if known := [bibliography.entries[key] for key in sorted(cited) if key in bibliography.entries]:
        works = [
            f"({entry.key})=\n{entry.text.render_as('markdown')}"
            for entry in Style().format_entries(known)
        ]
        text = "\n\n".join(["## References", *works])
        notebook.cells.append(new_markdown_cell(text, id="references"))
