"""Trees and forests. No side's time includes out-of-bag predictions."""

from dataclasses import replace
from functools import partial

from sklearn import tree

from mlbook_lib import DecisionTreeRegressor

from ..estimators import forests, trees
from ..harness import Race, Row
from ..inputs import Split, real, simulated
from ..r_peers import ranger
from ..races import Pair


def forest(kind: str, split: Split) -> Race:
    pair = forests(kind, 50)
    return replace(pair.fit(split), rivals=partial(ranger, pair, split))


PRUNED = Pair(
    DecisionTreeRegressor(lam=0.001), tree.DecisionTreeRegressor(ccp_alpha=0.001, random_state=0)
)
FOREST = "Forest, 50 trees"
ROWS = [
    Row("Tree", "50,000 × 20", lambda: trees("Regressor").fit(simulated(50_000, 20)), floor=5),
    Row("Tree, pruned", "5,000 × 20", lambda: PRUNED.fit(simulated(5000, 20))),
    Row(FOREST, "spam", lambda: forest("Classifier", real("spam"))),
    Row(FOREST, "concrete", lambda: forest("Regressor", real("concrete"))),
    Row(FOREST, "20,000 × 20", lambda: forest("Classifier", simulated(20_000, 20, 2)), floor=3),
]
