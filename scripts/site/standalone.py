"""A notebook as it is downloaded, away from the other pages and from the bibliography."""

from collections.abc import Mapping
from urllib.parse import urljoin

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from pybtex.database import Entry
from pybtex.style.formatting.plain import Style

from ..links import relinked
from .citations import CITATION


def standalone(
    notebook: NotebookNode, folder_url: str, bibliography: Mapping[str, Entry]
) -> NotebookNode:
    """Links go to the notebook's folder online, or become plain text if it has no address.

    The works cited are listed at the end.
    """

    def link(text: str, path: str, _anchor: str) -> str:
        if not folder_url or path.endswith("bibliography.md"):
            return text
        return f"[{text}]({urljoin(f'{folder_url}/', path)})"

    cited = {key for cell in notebook.cells for _, key in CITATION.findall(cell.source)}
    notebook = relinked(notebook, link)
    if known := [bibliography[key] for key in cited if key in bibliography]:  # or Sphinx warns
        entries = Style().format_entries(known)
        works = "\n".join(f"- {entry.text.render_as('markdown')}" for entry in entries)
        notebook.cells.append(new_markdown_cell(f"## References\n\n{works}", id="references"))
    return notebook
