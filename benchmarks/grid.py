"""Every estimator's fit and predict, on every kind of input, through every interface."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .estimators import ENTRIES, Entry
from .harness import Race, Row
from .inputs import Split, real, simulated

STEPS = ("fit", "predict")
SIZES = ("small", "real", "large", "one row")
SHAPES = ("wide", "30 classes", "ties", "correlated", "sorted")
INTERFACES = ("array", "DataFrame", "Pipeline")


@dataclass(frozen=True)
class Setting:
    """What an estimator is given, and how."""

    data: str
    interface: str = "array"
    threads: int = 1

    def __str__(self) -> str:
        return f"{self.data}, {self.interface}" + f", {self.threads} threads" * (self.threads > 1)


SETTINGS = [
    *(Setting(size, interface) for interface in INTERFACES for size in SIZES),
    *(Setting(shape) for shape in SHAPES),
    Setting("large", threads=2),
]


def _split(entry: Entry, data: str) -> Split:
    classifies = is_classifier(entry.pair(1).ours)
    if data in ("real", "one row"):
        X, X_test, y, y_test = real("spam" if classifies else "concrete")
    else:
        n, d = {"small": (300, 10), "large": entry.large, "wide": (200, 2000)}.get(data, (2000, 20))
        classes = 30 if data == "30 classes" else 2 * classifies
        held_out = min(n, entry.queries)
        X, X_test, y, y_test = simulated(n, d, classes, held_out, 0.9 * (data == "correlated"))
    if data == "ties":
        X, X_test = X.round(), X_test.round()
    if data == "sorted":
        order = np.lexsort((X[:, 0], y))
        X, y = X[order], y[order]
    return Split(X, X_test[: entry.queries], y, y_test[: entry.queries])


def _race(entry: Entry, step: str, setting: Setting) -> Race:
    split = _split(entry, setting.data)
    pair = entry.pair(len(split.y))
    for model in (pair.ours, pair.peer):
        # scikit-learn's logistic regression still takes n_jobs, but only to warn that it is unused.
        if setting.threads > 1 and hasattr(model, "n_jobs") and "Logistic" not in entry.name:
            model.n_jobs = setting.threads
    if setting.interface != "array":
        X, X_test = (pd.DataFrame(rows).add_prefix("x") for rows in split[:2])
        split = split._replace(X=X, X_test=X_test)
    if setting.interface == "Pipeline":
        pair = replace(pair, wrap=lambda model: make_pipeline(StandardScaler(), model))
    if step == "fit":
        return pair.fit(split, then_predict=entry.lazy)
    return pair.predict(split, 1 if setting.data == "one row" else None)


def _applies(entry: Entry, step: str, data: str) -> bool:
    return {
        "one row": step == "predict",
        "30 classes": is_classifier(entry.pair(1).ours),
        "wide": entry.peer_takes_wide,
    }.get(data, True)


CELLS = {
    (entry.name, step, setting): Row(
        f"{entry.name}.{step}",
        str(setting),
        partial(_race, entry, step, setting),
        threads=setting.threads,
    )
    for entry in ENTRIES
    for step in STEPS
    for setting in SETTINGS
    if _applies(entry, step, setting.data)
}
