"""The template, as a reader uses it: one file after another, running on past any error."""

import numpy as np
import pandas as pd
import pytest

from mlbook_lib.screening import TableError
from scripts.project import BOOK

from .book.notebooks import code_cells


def test_no_cell_shows_a_result_for_a_misread_table_even_after_a_good_one(tmp_path, rng, capsys):
    settings, *steps = [cell.source for cell in code_cells(BOOK / "appendix/your_own_table.ipynb")]
    x = rng.normal(size=40).round(2)
    rows = pd.DataFrame({"x": x, "kind": ["a", "b"] * 20, "y": 3 * x + rng.normal(size=40) / 10})
    notebook = {}
    exec(settings, notebook)
    notebook.update(PATH=tmp_path / "table.csv", TARGET="Y")

    rows.to_csv(notebook["PATH"], index=False)
    for step in steps:
        exec(step, notebook)
    assert "RMSE" in capsys.readouterr().out
    assert np.corrcoef(notebook["predicted"].predicted, rows.y)[0, 1] > 0.95

    rows.to_csv(notebook["PATH"], index=False, sep=";", decimal=",")
    for step in steps:
        with pytest.raises(TableError, match="sep=';'"):
            exec(step, notebook)
    assert capsys.readouterr().out == ""
    assert notebook["model"] is notebook["predicted"] is None
