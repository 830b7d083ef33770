"""Every estimator's fit and predict, on inputs of several sizes and through each interface."""

from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
from sklearn.base import is_classifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .estimators import ENTRIES, Entry
from .harness import Race, Row
from .inputs import Split, real, simulated


@dataclass(frozen=True)
class Setting:
    """What an estimator is asked to do, on which input, and through which interface."""

    step: str
    data: str
    interface: str = "array"

    def __str__(self) -> str:
        return self.data if self.interface == "array" else self.interface


SETTINGS = [
    Setting("fit", "small"),
    Setting("fit", "large"),
    Setting("fit", "wide"),
    Setting("fit", "real", "DataFrame"),
    Setting("fit", "real", "Pipeline"),
    Setting("predict", "one row"),
    Setting("predict", "large"),
]


def _split(entry: Entry, data: str) -> Split:
    classifies = is_classifier(entry.pair(1).ours)
    if data in ("real", "one row"):
        X, X_test, y, y_test = real("spam" if classifies else "concrete")
    else:
        n, d = {"small": (300, 10), "large": entry.large, "wide": (200, 2000)}[data]
        X, X_test, y, y_test = simulated(n, d, 2 * classifies, held_out=max(n, 500))
    return Split(X, X_test[: entry.queries], y, y_test[: entry.queries])


def _race(entry: Entry, setting: Setting) -> Race:
    split = _split(entry, setting.data)
    pair = entry.pair(len(split.y))
    if setting.interface != "array":
        X, X_test = (pd.DataFrame(rows).add_prefix("x") for rows in split[:2])
        split = split._replace(X=X, X_test=X_test)
    if setting.interface == "Pipeline":
        pair = replace(pair, wrap=lambda model: make_pipeline(StandardScaler(), model))
    if setting.step == "fit":
        return pair.fit(split, then_predict=entry.lazy)
    return pair.predict(split, 1 if setting.data == "one row" else None)


CELLS = {
    (entry.name, setting): Row(
        f"{entry.name}.{setting.step}", str(setting), partial(_race, entry, setting)
    )
    for entry in ENTRIES
    for setting in SETTINGS
    if setting.data != "wide" or entry.peer_takes_wide
}
