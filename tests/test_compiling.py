"""Compiled code works where it cannot be cached, and returns to Python to hear Ctrl-C."""

import numba.core.caching
import numpy as np

from mlbook_lib import DecisionTreeRegressor, Lasso
from mlbook_lib.compiling import compiled
from mlbook_lib.lasso import solver
from mlbook_lib.trees import building


def double(x):
    return 2 * x


def test_it_compiles_without_a_cache_where_nothing_is_writable(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)
    function = compiled(double)
    assert function(3) == 6
    assert function.stats.cache_path is None


def calls_to(monkeypatch, module, name):
    """The arguments of each call, as they come."""
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: calls.append(args) or function(*args))
    return calls


def test_the_lasso_admits_only_a_few_columns_between_returns_to_python(monkeypatch, rng):
    calls = calls_to(monkeypatch, solver, "active_set_step")
    model = Lasso(0.1).fit(rng.normal(size=(200, 400)), rng.normal(size=200))
    assert np.count_nonzero(model.coef_) > 150
    assert max(len(entering) for _, _, _, entering, *_ in calls) == 25


def test_a_large_tree_returns_to_python_as_it_grows_and_loses_nothing(monkeypatch, rng):
    calls = calls_to(monkeypatch, building, "grow")
    X, y = rng.normal(size=(50_000, 40)), rng.normal(size=50_000)
    model = DecisionTreeRegressor().fit(X, y)
    assert len(calls) > 3
    assert (model.predict(X) == y).all()
