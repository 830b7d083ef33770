"""Trees and forests. No side's time includes out-of-bag predictions."""

from dataclasses import replace
from functools import partial

from ..estimators import forests, trees
from ..harness import Race, Row
from ..inputs import Split, simulated
from ..r_peers import ranger


def forest(kind: str, split: Split) -> Race:
    pair = forests(kind, 50)
    return replace(pair.fit(split), rivals=partial(ranger, pair, split))


FOREST = "Forest, 50 trees"
ROWS = [
    Row("Tree", "50,000 × 20", lambda: trees("Regressor").fit(simulated(50_000, 20)), floor=5),
    Row(FOREST, "20,000 × 20", lambda: forest("Classifier", simulated(20_000, 20, 2)), floor=3),
]
