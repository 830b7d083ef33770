"""R's glmnet and ranger, which time themselves so that starting R costs them nothing."""

import os
import shutil
import subprocess
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier

from mlbook_lib.arrays import Matrix, Vector
from mlbook_lib.lasso import lasso_objective

from .harness import Clock, Rival
from .inputs import Split
from .races import Pair

THRESHOLDS = {"glmnet": "1e-7", "glmnet, thresh = 1e-12": "1e-12"}  # the first is its default


@cache
def version(package: str) -> str | None:
    """The R package's version, if R and the package are installed."""
    if not shutil.which("Rscript"):
        return None
    command = ["Rscript", "-e", f'cat(format(packageVersion("{package}")))']
    return subprocess.run(command, capture_output=True, text=True).stdout or None


def glmnet(X: Matrix, y: Vector, lams: Vector, ours: Matrix, clock: Clock) -> list[Rival]:
    """glmnet's path at two tolerances, with the most that its objective exceeds ours at any λ."""
    if not version("glmnet"):
        return []

    def objectives(path: Matrix) -> Vector:
        return np.array([lasso_objective(w, X, y, lam) for w, lam in zip(path, lams, strict=True)])

    runs = _run("glmnet", [*THRESHOLDS.values()], clock, X=X, y=y, alphas=lams / (2 * len(y)))
    rivals = []
    for name, (seconds, path) in zip(THRESHOLDS, runs, strict=True):
        excess = (objectives(path.reshape(ours.shape)) / objectives(ours) - 1).max()
        rivals.append(Rival(name, seconds, f"objective above ours by {excess:.0e}"))
    return rivals


def ranger(pair: Pair, split: Split, ours: Any, clock: Clock) -> list[Rival]:
    """ranger's forest with our settings, and the held-out score of each."""
    if not version("ranger"):
        return []
    X, X_test, y, y_test = split
    classifies = is_classifier(ours)
    shape = [ours.n_estimators, ours.max_features_, classifies]
    target = np.searchsorted(ours.classes_, y) if classifies else y
    ((seconds, theirs),) = _run("ranger", ["1"], clock, X=X, y=target, X_test=X_test, shape=shape)
    theirs = ours.classes_[theirs.astype(int)] if classifies else theirs
    a, b = (1 - pair.losses(answer, y_test).mean() for answer in (theirs, ours.predict(X_test)))
    return [Rival("ranger", seconds, f"{'accuracy' if classifies else 'R²'} {a:.3f}; ours {b:.3f}")]


def _run(
    package: str, settings: list[str], clock: Clock, **arrays: ArrayLike
) -> list[tuple[float, Vector]]:
    """The seconds and the answer for each setting."""
    script, kind = Path(__file__).with_suffix(".R"), "cpu" if clock is time.process_time else "wall"
    with TemporaryDirectory() as folder:
        for name, values in arrays.items():
            np.asarray(values, float).tofile(Path(folder, name))
        command = ["Rscript", str(script), package, folder, kind, *settings]
        lines = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": "1"}).split()
        return [(float(s), np.fromfile(Path(folder, str(k)))) for k, s in enumerate(lines, 1)]
