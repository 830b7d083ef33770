"""The countable part of what CONTRIBUTING.md asks of every chapter."""

import re

from scripts.project import BOOK, read

from .notebooks import code_cells, each, prose

SECTIONS = ["Where it breaks", "In practice", "Summary", "Check yourself", "Further reading"]


@each("chapters")
def test_a_chapter_has_its_sections_figures_and_questions(path):
    text = prose(path)
    outputs = [output for cell in code_cells(path) for output in cell.outputs]
    html = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert [name for name in SECTIONS if f"\n## {name}" not in text] == []
    assert html.count("<figcaption>") >= 8
    assert html.count('type="range"') >= 2
    assert html.count('class="mlbook-quiz"') >= 5


@each("chapters")
def test_a_chapter_has_ten_solved_exercises_of_both_kinds(path):
    cells = read(BOOK / "exercises" / path.name).cells
    text = "\n".join(f"{cell.metadata.get('tags')}\n{cell.source}" for cell in cells)
    exercises = text.split("\n## Exercise ")[1:]
    kinds = [re.search(r"\*(On paper|In code) · (easy|medium|hard)\*", e)[1] for e in exercises]
    assert len(exercises) >= 10
    assert min(kinds.count("On paper"), kinds.count("In code")) >= 4
    assert all("['solution']" in exercise for exercise in exercises)
