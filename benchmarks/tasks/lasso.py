"""The lasso. The peer runs at its default tolerance, which is far looser than ours."""

from functools import partial

import numpy as np
from sklearn import linear_model

from mlbook_lib import lasso_path
from mlbook_lib.arrays import Matrix, Vector
from mlbook_lib.lasso import lam_max, lasso_objective
from mlbook_lib.linalg import centred

from ..harness import Race, Row
from ..inputs import linear_data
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


PATH = "Lasso path, 100 λ"
ROWS = [
    Row(PATH, "5,000 × 200", lambda: path(*linear_data(5000, 200)), floor=2),
    Row(PATH, "200 × 2,000", lambda: path(*linear_data(200, 2000)), floor=2),
]
