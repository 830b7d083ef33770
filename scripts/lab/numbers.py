"""The site's numbers, written into a notebook, since JupyterLab would count from 1 by itself."""

import re
from collections import Counter

from nbformat import NotebookNode

HEADING = re.compile(r"^(##?) ", re.MULTILINE)
STATEMENT = re.compile(r"^:{3,}\{prf:(\w+)\}.*$", re.MULTILINE)
EQUATION = re.compile(r"\$\$\s*(.+?)\s*\$\$(?: \(([\w-]+)\))?", re.DOTALL)
REFERENCE = re.compile(r"\{eq\}`([\w-]+)`")


def add_numbers(notebook: NotebookNode, chapter: int | None) -> None:
    """Outside the chapters, the site numbers nothing."""
    counts: Counter[str] = Counter()
    equations: dict[str, str] = {}

    def next_number(kind: str) -> str:
        counts[kind] += 1
        return f"{chapter}.{counts[kind]}"

    def heading(found: re.Match[str]) -> str:
        return f"# {chapter}. " if found[1] == "#" else f"## {next_number('section')}. "

    def statement(found: re.Match[str]) -> str:
        return f"{found[0]}\n:enumerator: {next_number(found[1])}"

    def equation(found: re.Match[str]) -> str:
        """The star stops JupyterLab's own count. It is plain LaTeX, which any viewer can show."""
        tex, label = found.groups()
        if label:
            equations[label] = next_number("equation")
            tex += rf" \tag{{{equations[label]}}}"
        end = f"$$ ({label})" if label else "$$"
        return "\n".join(["$$", r"\begin{equation*}", tex, r"\end{equation*}", end])

    def reference(found: re.Match[str]) -> str:
        return f"[({equations.get(found[1], '?')})](#{found[1]})"  # Sphinx reports an unknown one

    steps = [(HEADING, heading), (STATEMENT, statement)] if chapter else []
    for pattern, replacement in [*steps, (EQUATION, equation), (REFERENCE, reference)]:
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = pattern.sub(replacement, cell.source)
    for cell in notebook.cells:
        if chapter and "<figcaption>" in str(cell.get("outputs")):
            # A folded cell shows its first line, which, unlike an output, outlasts a run.
            cell.source = f"# Figure {next_number('figure')}\n{cell.source}"
