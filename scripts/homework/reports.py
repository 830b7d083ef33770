"""Writes a class's grades: the table, each student's feedback, and the written answers."""

import csv
import itertools
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from ..blanks import PROMPT
from .grading import Grade
from .source import Homework, Section
from .submissions import Submission


def write_reports(homework: Homework, grades: list[Grade], parent: Path) -> Path:
    """Write into a new folder: an earlier one may hold points typed in by hand."""
    names = (parent / f"grades_{number}" for number in itertools.count(1))
    folder = next(name for name in names if not name.exists())
    folder.mkdir(parents=True)
    _write_table(homework, grades, folder / "grades.csv")
    for grade in grades:
        path = folder / "feedback" / f"{grade.submission.name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_feedback(homework, grade), "utf-8", "replace")
    cells = [cell for section in homework.written for cell in _to_mark(section, grades)]
    text = nbformat.writes(new_notebook(cells=cells))
    (folder / "written_answers.ipynb").write_text(text, "utf-8", "replace")
    return folder


def _write_table(homework: Homework, grades: list[Grade], path: Path) -> None:
    headings = [
        f"{s.label} ({s.points}{', by hand' if s in homework.written else ''})"
        for s in homework.sections
    ]
    headings += [f"automatic total ({homework.automatic_points})", "reasons"]
    # The byte-order mark is what makes Excel read accents.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        table = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        table.writerow(["submission", *headings])
        for grade in grades:
            points = [grade.points.get(section.label, "") for section in homework.sections]
            total = sum(grade.points.values()) if grade.points else ""
            reasons = [*grade.notes, *(f"{label}: {why}" for label, why in grade.faults.items())]
            summary = " ".join(" | ".join(reasons).split())
            table.writerow([_as_text(grade.submission.name), *points, total, summary])


def _as_text(name: str) -> str:
    """The same path, in a form that no spreadsheet takes for a formula, a number or a date."""
    return name if name[0].isalpha() else f"./{name}"


def _feedback(homework: Homework, grade: Grade) -> str:
    lines = [
        homework.notebook.cells[0].source.splitlines()[0].lstrip("# "),
        grade.submission.name,
        "",
    ]
    if grade.points:
        for section in homework.sections:
            if section in homework.written:
                lines.append(f"{section.label}: marked by hand, out of {section.points}.")
            else:
                earned, why = grade.points[section.label], grade.faults.get(section.label, "")
                lines.append(f"{section.label}: {earned} of {section.points}. {why}".rstrip())
        total = sum(grade.points.values())
        lines += ["", f"Automatic points: {total} of {homework.automatic_points}.", ""]
    return "\n".join([*lines, *grade.notes]).rstrip() + "\n"


def _to_mark(section: Section, grades: list[Grade]) -> list[NotebookNode]:
    """A question with its model answer and rubric, and then everyone's answer to it."""
    cells = [new_markdown_cell(c.source) for c in section.cells if c.cell_type == "markdown"]
    for submission in (grade.submission for grade in grades if grade.submission.cells):
        name = re.sub(r"([^\w ]|_)", lambda found: f"&#{ord(found[0])};", submission.name)
        cells.append(new_markdown_cell(f"### {section.label}: {name}"))
        cells += _answer(section, submission)
    return cells


def _answer(section: Section, submission: Submission) -> list[NotebookNode]:
    """What the student added between this question's heading and the next."""
    ours = {
        PROMPT,
        *(cell.source.strip() for cell in section.cells[1:] if not cell.metadata.get("tags")),
    }
    answer, label, found = [], "", False
    for cell in submission.cells:
        text = cell.source.strip()
        if cell.cell_type == "markdown" and (heading := re.match(r"## Question (\d+):", text)):
            label = f"Q{heading[1]}"
            text = text.removeprefix(section.cells[0].source.strip()).strip()
        found |= label == section.label
        if label == section.label and text and text not in ours:
            if cell.cell_type == "code":  # shown, so that nobody runs it by accident
                text = "\n".join(f"    {line}" for line in text.splitlines())
            answer.append(new_markdown_cell(text, attachments=cell.get("attachments", {})))
    missing = "*No answer.*" if found else "*The question's heading is missing: open the file.*"
    return answer or [new_markdown_cell(missing)]
