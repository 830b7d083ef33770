"""The lasso. The peers run at their default tolerance, which is far looser than ours."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.model_selection import KFold

from mlbook_lib import Lasso, lasso_path
from mlbook_lib.arrays import Matrix, Vector
from mlbook_lib.lasso import lam_max, lasso_objective
from mlbook_lib.linalg import centred

from ..harness import Race, Row
from ..inputs import linear_data, real_data
from ..r_peers import glmnet


def path(X: Matrix, y: Vector) -> Race:
    X, y = centred(X), centred(y)  # the peer fits no intercept
    lams = lam_max(X, y) * np.geomspace(1, 1e-3, 100)

    def peer() -> Matrix:
        return linear_model.lasso_path(X, y, alphas=lams / (2 * len(y)))[1].T

    def assert_as_good(ours: Matrix, theirs: Matrix) -> None:
        for w, v, lam in zip(ours, theirs, lams, strict=True):
            assert lasso_objective(w, X, y, lam) <= lasso_objective(v, X, y, lam) * (1 + 1e-9)

    rivals = partial(glmnet, X, y, lams)
    return Race(lambda: lasso_path(X, y, lams), {"lasso_path": peer}, assert_as_good, rivals)


def one_penalty(X: Matrix, y: Vector) -> Race:
    rows, target = centred(X), centred(y)
    lam = lam_max(rows, target) / 100

    def assert_as_good(*models: Any) -> None:
        ours, peer = (lasso_objective(model.coef_, rows, target, lam) for model in models)
        assert ours <= peer * (1 + 1e-9)

    peers = {"Lasso": lambda: linear_model.Lasso(lam / (2 * len(y))).fit(X, y)}
    return Race(lambda: Lasso(lam).fit(X, y), peers, assert_as_good)


def cross_validate(X: Matrix, y: Vector) -> Race:
    def assert_as_good(ours: Any, peer: Any) -> None:
        assert ours.cv_errors_.min() <= peer.mse_path_.mean(axis=1).min() * 1.002  # grids differ

    folds = KFold(5, shuffle=True, random_state=0)
    peers = {"LassoCV": lambda: linear_model.LassoCV(cv=folds).fit(X, y)}
    return Race(lambda: Lasso().fit(X, y), peers, assert_as_good)


PATH, ONE, CV = "Lasso path, 100 λ", "Lasso, one λ", "Lasso, cross-validated"
ROWS = [
    Row(PATH, "300 × 10", lambda: path(*linear_data(300, 10))),
    Row(PATH, "ames", lambda: path(*real_data("ames"))),
    Row(PATH, "100 × 500, correlated", lambda: path(*linear_data(100, 500, 0.8))),
    Row(PATH, "5,000 × 200", lambda: path(*linear_data(5000, 200)), floor=2),
    Row(PATH, "200 × 2,000", lambda: path(*linear_data(200, 2000)), floor=2),
    Row(ONE, "ames", lambda: one_penalty(*real_data("ames"))),
    Row(ONE, "5,000 × 200", lambda: one_penalty(*linear_data(5000, 200))),
    Row(CV, "diabetes", lambda: cross_validate(*real_data("diabetes"))),
    Row(CV, "5,000 × 200", lambda: cross_validate(*linear_data(5000, 200))),
]
