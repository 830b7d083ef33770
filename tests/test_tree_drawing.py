import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal

from mlbook_lib import DecisionTreeClassifier, DecisionTreeRegressor
from mlbook_lib.display.tree import draw_cuts, draw_tree


def drawn_texts(model, **settings):
    ax = Figure().subplots()
    draw_tree(ax, model, **settings)
    ax.figure.draw_without_rendering()
    return {text.get_text(): text.get_position() for text in ax.texts}


def test_the_drawing_shows_questions_and_leaves_with_yes_on_the_left():
    X = pd.DataFrame({"$\\price$": [1, 2, 3, 4, 5]})
    model = DecisionTreeClassifier().fit(X, list("aabbc"))
    texts = drawn_texts(model, max_depth=1)
    assert set(texts) == {"$\\price$\n≤ 2.5?", "a\n2/2", "b\n2/3\n…", "yes", "no"}
    assert texts["yes"][0] == texts["a\n2/2"][0] < texts["no"][0]
    assert {"first\n2/2", "b\n2/2"} <= set(drawn_texts(model, names={"a": "first"}))


def test_the_drawing_keeps_the_digits_that_matter():
    model = DecisionTreeRegressor().fit(1.7e9 + np.array([[0], [1]]), [1000.001, 1000.002])
    assert set(drawn_texts(model)) >= {"x0\n≤ 1700000000.5?", "1000.002\nn = 1"}


def test_each_cut_spans_only_its_own_box():
    model = DecisionTreeClassifier().fit([[0, 0], [0, 4], [2, 0], [2, 4]], [0, 0, 1, 2])
    ax = Figure().subplots()
    ax.set(xlim=(-1, 3), ylim=(-1, 5))
    draw_cuts(ax, model)
    assert_array_equal(ax.collections[0].get_segments(), [[[1, -1], [1, 5]], [[1, 2], [3, 2]]])
