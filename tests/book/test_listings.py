"""The code in the chapters is the code that runs."""

import ast
import json
import os
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path

import pytest

import mlbook_lib
from scripts.project import ROOT, notebooks

from ..estimators import CASES
from .notebooks import code_cells

CHECKS_ON_INPUT = {"validation.py", "base.py"}
MOST_OWN_LINES = 60  # of an estimator's own methods, which validate, call formulas and store


def code_of(function):
    """The function's syntax, without its docstring."""
    body = function.body[1:] if ast.get_docstring(function) else function.body
    return (function.name, ast.unparse(function.args), *map(ast.unparse, body))


def definitions(source):
    """Each function and method in the source, by its qualified name."""
    found = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.ClassDef):
            methods = (each for each in node.body if isinstance(each, ast.FunctionDef))
            found |= {f"{node.name}.{method.name}": method for method in methods}
        elif isinstance(node, ast.FunctionDef):
            found[node.name] = node
    return found


@cache
def listed():
    outputs = (o for path in notebooks("chapters") for c in code_cells(path) for o in c.outputs)
    texts = (output.get("data", {}).get("text/markdown", "") for output in outputs)
    sources = (text.split("```")[1].removeprefix("python") for text in texts if "# From " in text)
    trees = (ast.walk(ast.parse(textwrap.dedent(source))) for source in sources)
    return {code_of(node) for tree in trees for node in tree if isinstance(node, ast.FunctionDef)}


@pytest.fixture(scope="module")
def traces():
    command = [sys.executable, "-m", "tests.book.tracing"]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))


def unlisted(trace, shown):
    """The functions that ran and are not among those shown, apart from the checks on input."""
    paths = {Path(path) for path, _ in trace if Path(path).name not in CHECKS_ON_INPUT}
    functions = {path: definitions(path.read_text(encoding="utf-8")) for path in paths}
    ran = {name: functions[Path(path)][name] for path, name in trace if Path(path) in paths}
    ran = {name: f for name, f in ran.items() if f.name != "__post_init__"}  # checks on settings
    return {name: function for name, function in ran.items() if code_of(function) not in shown}


@pytest.mark.parametrize("estimator", sorted({case.name for case in CASES}))
def test_a_default_fit_runs_only_what_a_chapter_lists(estimator, traces):
    hidden = unlisted(traces[estimator], listed())
    own_classes = {kind.__name__ for kind in getattr(mlbook_lib, estimator).__mro__}
    assert [name for name in hidden if name.split(".")[0] not in own_classes] == []
    statements = (line for function in hidden.values() for line in code_of(function)[1:])
    assert sum(len(statement.splitlines()) for statement in statements) <= MOST_OWN_LINES


def test_a_function_that_drops_out_of_its_listing_is_noticed(traces):
    shown = {code for code in listed() if code[0] != "active_set_step"}
    assert "active_set_step" in unlisted(traces["Lasso"], shown)
    assert "active_set_step" not in unlisted(traces["Lasso"], listed())
