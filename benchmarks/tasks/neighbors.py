"""k-nearest neighbours."""

from sklearn import neighbors
from sklearn.model_selection import GridSearchCV, train_test_split

from mlbook_lib import KNeighborsRegressor
from mlbook_lib.arrays import Matrix, Vector

from ..estimators import namesakes
from ..harness import Race, Row
from ..inputs import Split, linear_data
from ..races import Pair


def predict(X: Matrix, y: Vector, queries: int) -> Race:
    pair = namesakes("KNeighborsRegressor", neighbors, n_neighbors=10)
    return pair.predict(Split(*train_test_split(X, y, test_size=queries, random_state=0)))


def choose_k(X: Matrix, y: Vector) -> Race:
    search = GridSearchCV(neighbors.KNeighborsRegressor(), {"n_neighbors": range(1, 51)})
    pair = Pair(KNeighborsRegressor(max_neighbors=50), search, slack=1e-12, std_errors=2)
    return pair.fit(Split(*train_test_split(X, y, test_size=0.2, random_state=0)))


ROWS = [
    Row("kNN predict", "100,000 × 3", lambda: predict(*linear_data(110_000, 3), 10_000), floor=1.2),
    Row("kNN predict", "20,000 × 64", lambda: predict(*linear_data(22_000, 64), 2000), floor=1),
    Row("Choose k among 50", "5,000 × 3", lambda: choose_k(*linear_data(6250, 3)), floor=20),
]
