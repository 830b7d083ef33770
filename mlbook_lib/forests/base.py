"""What both kinds of forest share: checking the settings, and dealing the trees out to jobs."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from ..arrays import Mask, Matrix, Vector
from ..inputs import feature_names, query_data
from ..trees.building import growth_rules
from ..trees.growing import Training
from ..trees.structure import Tree
from ..validation import require_choice, require_number, require_seed
from .formulas import (
    Error,
    Member,
    average,
    grow_member,
    out_of_bag_average,
    permutation_damage,
)

MAX_BYTES = 8 * 10**9
BYTES_OF_BOOKKEEPING = 2000  # a tree's array headers and its random generator
WALKS_WORTH_A_JOB = 250_000  # rows × trees; joblib takes about 10 ms to collect a job


class Forest(BaseEstimator):
    """The settings and the trees of a forest. A subclass supplies the targets and `_error`."""

    _error: Error

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: int | float | str = "two_thirds",
        draw: str = "split",
        bootstrap: bool = True,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        n_jobs: int | None = None,
        random_state: int | None = None,
        progress: bool = False,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.draw = draw
        self.bootstrap = bootstrap
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.progress = progress

    @property
    def trees_(self) -> list[Tree]:
        """The fitted trees."""
        return [member.tree for member in self.members_]

    @property
    def feature_importances_(self) -> Vector:
        """The out-of-bag permutation importance of each feature, computed on request."""
        return self.permutation_importance()["importance"].to_numpy(copy=True)

    def permutation_importance(self, random_state: int | None = 0) -> pd.DataFrame:
        """How much shuffling each feature raises a tree's out-of-bag error, on average.

        The error is the error rate for classes, and the mean squared error for numbers. The
        columns are `importance` and `std_err`. The latter reflects the finite number of trees,
        not the luck of the training sample.
        """
        self._rows_with_votes()
        require_seed(random_state)
        members = [member for member in self.members_ if member.out_of_bag.any()]
        streams = np.random.default_rng(random_state).spawn(len(members))
        jobs = (
            partial(permutation_damage, member, self._X, self._y, self._error, rng)
            for member, rng in zip(members, streams, strict=True)
        )
        damage = pd.DataFrame(np.array(list(self._run(jobs))), columns=feature_names(self))
        return pd.DataFrame({"importance": damage.mean(), "std_err": damage.sem()})

    def _check_settings(self) -> None:
        require_number("n_estimators", self.n_estimators, at_least=1, whole=True)
        require_choice("draw", self.draw, ("split", "tree"))
        require_choice("bootstrap", self.bootstrap, (True, False))
        require_choice("progress", self.progress, (True, False))
        require_seed(self.random_state)
        require_number("n_jobs", self.n_jobs, whole=True, also=[None])
        if self.n_jobs == 0:
            raise ValueError("n_jobs must not be 0. Use None for one thread, or -1 for all cores.")

    def _grow(self, data: Training, X: Matrix, y: np.ndarray) -> Self:
        self._check_settings()
        n_drawn = _feature_count(self.max_features, X.shape[1])
        rules = growth_rules(n_drawn, self.max_depth, self.min_samples_leaf)
        grow = partial(grow_member, data, rules, self.bootstrap, self.draw)
        # Each tree has a stream of its own, so it does not matter which job grows it.
        seed = np.random.default_rng(self.random_state)
        first = grow(seed.spawn(1)[0])
        _require_room(first, self.n_estimators)
        rest = self._run(partial(grow, rng) for rng in seed.spawn(self.n_estimators - 1))
        if self.progress:
            rest = tqdm(rest, total=self.n_estimators, initial=1, unit="tree")
        self.members_, self.max_features_ = [first, *rest], n_drawn
        self._X, self._y = np.array(X, order="C"), np.array(y)
        return self

    @cached_property
    def _out_of_bag(self) -> Matrix:
        return out_of_bag_average(self.members_, self._X)

    def _run(self, jobs: Iterable[Callable[[], Any]]) -> Iterable[Any]:
        # The compiled loops release the interpreter's lock, so threads really do run together.
        parallel = Parallel(self.n_jobs, prefer="threads", return_as="generator")
        return parallel(delayed(job)() for job in jobs)

    def _average(self, X: ArrayLike) -> Matrix:
        rows = np.require(query_data(self, X), requirements=["C", "W"])
        worthwhile = len(rows) * len(self.members_) // WALKS_WORTH_A_JOB
        n_blocks = min(effective_n_jobs(self.n_jobs), worthwhile, len(rows))
        if n_blocks < 2:
            return average(self.trees_, rows)
        jobs = (partial(average, self.trees_, block) for block in np.array_split(rows, n_blocks))
        return np.concatenate(list(self._run(jobs)))

    def _rows_with_votes(self) -> Mask:
        check_is_fitted(self)
        voted = ~np.isnan(self._out_of_bag[:, 0])
        if voted.sum() < 2:
            raise AttributeError(
                "Out-of-bag scores and importances need rows that some tree did not see. "
                "Fit with bootstrap=True, and with more trees or rows."
            )
        return voted


def _feature_count(max_features: Any, d: int) -> int:
    named = {
        "sqrt": math.isqrt(d),
        "third": max(d // 3, 1),
        "two_thirds": math.ceil(2 * d / 3),
        "all": d,
    }
    if isinstance(max_features, Integral):
        require_number("max_features", max_features, at_least=1, at_most=d, whole=True)
        return int(max_features)
    if isinstance(max_features, Real):
        require_number("max_features, as a share,", max_features, above=0, at_most=1)
        return max(int(round(float(max_features) * d, 6)), 1)  # 0.29 * 100 is just under 29
    require_choice("max_features, if not a count or a share,", max_features, named)
    return named[max_features]


def _require_room(first: Member, n_trees: int) -> None:
    size = BYTES_OF_BOOKKEEPING + sum(array.nbytes for array in (*first.tree, first.out_of_bag))
    if size * int(n_trees) > MAX_BYTES:
        raise ValueError(
            f"n_estimators={n_trees} would need about {size * int(n_trees) / 1e9:,.1f} GB, and the "
            f"limit is {MAX_BYTES / 1e9:g} GB. Use fewer trees, or a larger min_samples_leaf."
        )
