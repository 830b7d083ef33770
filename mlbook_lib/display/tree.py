"""A fitted decision tree drawn as a diagram, and as the boxes that it cuts the plane into."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from sklearn.utils.validation import check_is_fitted

from ..validation import feature_names, require_number
from .style import CLASS_COLOURS, DATA, FIT, MUTED

if TYPE_CHECKING:
    from ..trees import Tree

MAX_DEPTH = 6


def draw_tree(
    ax: Axes,
    model: Any,
    names: Mapping[Any, str] | None = None,
    max_depth: int = 3,
    font_size: float = 9,
) -> None:
    """Draw the top of a fitted tree. "Yes" leads left, and "…" marks a branch that goes on.

    A classifier's leaf shows its commonest class and how many of its rows have it; a regressor's
    shows its mean and its size. `names` maps labels to the words to show for them.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from mlbook_lib import DecisionTreeRegressor
    >>> ax = Figure().subplots()
    >>> draw_tree(ax, DecisionTreeRegressor().fit([[1], [2]], [10, 20]))
    >>> ax.texts[-1].get_text()
    'x0\\n≤ 1.5?'
    """
    tree = _fitted_tree(model)
    require_number("max_depth", max_depth, at_least=0, at_most=MAX_DEPTH, whole=True)
    features, is_leaf = feature_names(model), tree.is_leaf
    tips: list[int] = []  # the depth of each box at the bottom, from left to right

    def write(x: float, y: float, text: str, face: Any, edge: str, size: float = font_size) -> None:
        box = {"boxstyle": "round,pad=0.25", "facecolor": face, "edgecolor": edge}
        ax.text(x, y, text, size=size, ha="center", va="center", bbox=box, parse_math=False)

    def place(node: int, depth: int) -> float:
        if is_leaf[node] or depth == max_depth:
            text, colour = _describe(model, node, names)
            tint = 0.8 + 0.2 * np.array(to_rgb(colour))
            write(len(tips), depth, text if is_leaf[node] else f"{text}\n…", tint, colour)
            tips.append(depth)
            return len(tips) - 1
        left, right = (place(tree.left[node] + side, depth + 1) for side in (0, 1))
        x = (left + right) / 2
        ax.plot([left, left, right, right], depth + np.array([1, 0, 0, 1]), color=MUTED, lw=1.2)
        if depth == 0:
            write(left, 0.45, "yes", "white", "none", font_size - 1)
            write(right, 0.45, "no", "white", "none", font_size - 1)
        threshold = _number(tree.threshold[node], tree.threshold[~is_leaf])
        write(x, depth, f"{features[tree.feature[node]]}\n≤ {threshold}?", "white", DATA)
        return x

    place(0, 0)
    ax.set(xlim=(-0.6, len(tips) - 0.4), ylim=(max(tips) + 0.4, -0.4))
    ax.set_axis_off()


def draw_cuts(ax: Axes, model: Any, width: float = 1) -> None:
    """Draw every cut of a tree that was fitted to two features, within the axes' limits."""
    tree = _fitted_tree(model)
    if model.n_features_in_ != 2:
        raise ValueError(f"Cuts can be drawn for two features; got {model.n_features_in_}.")
    boxes = {0: np.sort([ax.get_xlim(), ax.get_ylim()]).T}  # the lower corner, then the upper
    cuts = []
    for node in np.flatnonzero(~tree.is_leaf):
        j, box = tree.feature[node], boxes.pop(int(node))
        left, right, cut = box.copy(), box.copy(), box.copy()
        left[1, j] = right[0, j] = cut[:, j] = np.clip(tree.threshold[node], *box[:, j])
        boxes[tree.left[node]], boxes[tree.left[node] + 1] = left, right
        cuts.append(cut)
    ax.add_collection(LineCollection(cuts, colors=DATA, linewidths=width), autolim=False)


def _fitted_tree(model: Any) -> "Tree":
    check_is_fitted(model)
    if not hasattr(getattr(model, "tree_", None), "is_leaf"):
        raise ValueError(f"model must be a decision tree of mlbook_lib; got {type(model)}.")
    return model.tree_


def _describe(model: Any, node: int, names: Mapping[Any, str] | None) -> tuple[str, str]:
    value, size = model.tree_.value[node], model.tree_.size[node]
    if not hasattr(model, "classes_"):
        return f"{_number(value[0], model.tree_.value)}\nn = {size:.0f}", FIT
    k = value.argmax()
    name = (names or {}).get(model.classes_[k], model.classes_[k])
    return f"{name}\n{value[k] * size:.0f}/{size:.0f}", CLASS_COLOURS[k % len(CLASS_COLOURS)]


def _number(value: float, others: np.ndarray) -> str:
    """Four digits or the whole part, and more if that would not tell it from the others."""
    digits = max(4, len(f"{abs(value):.0f}") + 1)
    rivals = others[~np.isclose(others, value, rtol=1e-14, atol=0)]
    gap = np.abs(rivals - value).min(initial=np.inf)
    while digits < 17 and abs(float(f"{value:.{digits}g}") - value) > gap / 2:
        digits += 1
    return f"{value:.{min(digits, 17)}g}".replace("-", "−")
