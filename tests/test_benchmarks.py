"""The benchmarks' bookkeeping. Nothing here depends on how long anything takes."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import Pipeline
from threadpoolctl import ThreadpoolController

from benchmarks import __main__ as command
from benchmarks import grid, memory, nist, r_peers, report, tasks
from benchmarks.estimators import ENTRIES, trees
from benchmarks.harness import Cost, Race, Result, Row, measure
from benchmarks.inputs import linear_data, simulated
from benchmarks.tasks import lasso

from .estimators import CASES


class Stopwatch:
    """A clock that only its own runs advance."""

    now = 0.0

    def __call__(self):
        return self.now

    def run(self, *durations, answer=0):
        waiting = iter(durations)

        def run():
            self.now += next(waiting)
            return answer

        return run


def assert_not_above(ours, peer):
    assert ours <= peer


def measured(race, clock):
    return measure(Row("task", "data", lambda: race), clock, ThreadpoolController())


def result(speed_up, floor=None, as_good=True):
    row = Row("task", f"{speed_up}", None, floor)
    return Result(row, Cost(1, None), Cost(speed_up, None), "peer", as_good, [])


def test_the_speed_up_is_a_ratio_of_medians_against_the_fastest_peer_after_a_warm_up():
    clock = Stopwatch()
    peers = {"slow": clock.run(1, 30, 30, 30), "fast": clock.run(99, 12, 8, 10)}
    found = measured(Race(clock.run(99, 1, 50, 2), peers, assert_not_above), clock)
    assert (found.peer_name, found.speed_up, found.as_good) == ("fast", 5, True)


def test_an_answer_worse_than_any_peer_is_noticed():
    clock = Stopwatch()
    peers = {"fast": clock.run(*[1] * 4, answer=2), "good": clock.run(*[9] * 4, answer=0)}
    assert not measured(Race(clock.run(*[1] * 4, answer=1), peers, assert_not_above), clock).as_good


def assert_judged_worse(race):
    (peer,) = race.peers.values()
    answers = race.ours(), peer()
    with pytest.raises(AssertionError):
        race.assert_as_good(*answers)


@pytest.mark.parametrize(
    ("kind", "guess", "classes"),
    [("Regressor", DummyRegressor(), 0), ("Classifier", DummyClassifier(), 2)],
)
@pytest.mark.parametrize("step", ["fit", "predict"])
def test_a_model_that_only_guesses_fails_the_quality_check(kind, guess, classes, step):
    pair = replace(trees(kind), ours=guess)
    assert_judged_worse(getattr(pair, step)(simulated(500, 10, classes)))


def test_a_guess_fails_against_the_same_optimum_even_where_the_peer_scores_no_better():
    pair = replace(ENTRIES[0].pair(20), ours=DummyRegressor())
    assert_judged_worse(pair.fit(simulated(20, 200, held_out=20)))


@pytest.mark.parametrize("wild", [1, 8])
def test_a_few_wild_predictions_do_not_excuse_themselves(wild, rng):
    y, noise = rng.normal(size=(2, 500))
    peer = y + noise
    with pytest.raises(AssertionError):
        trees("Regressor").assert_no_worse(peer + 1e9 * (np.arange(500) < wild), peer, y)


def test_the_answer_that_is_timed_on_one_row_is_checked():
    race = trees("Regressor").predict(simulated(500, 10), rows=1)
    answer = race.ours()
    race.assert_as_good(answer, answer)
    assert_judged_worse(replace(race, ours=lambda: answer + 0.01))


@pytest.mark.skipif(not memory.MEASURABLE, reason="needs Linux and glibc")
def test_peak_memory_counts_what_a_run_freed_and_nothing_from_before():
    peaks = [memory.with_peak(lambda n=n: np.ones(n).sum())[1] for n in (10**7, 10**6, 10**6)]
    assert peaks == pytest.approx([80e6, 8e6, 8e6], abs=3e6)


def test_the_grid_holds_every_estimator_and_no_name_twice():
    assert {entry.name for entry in ENTRIES} == {case.name for case in CASES}
    names = [row.name for row in [*grid.CELLS.values(), *tasks.ROWS]]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("name", [entry.name for entry in ENTRIES])
def test_each_estimator_matches_its_peer_on_the_small_input(name):
    race = grid.CELLS[name, "fit", grid.Setting("small", "Pipeline")].prepare()
    (peer,) = race.peers.values()
    with command.without_convergence_warnings():
        race.assert_as_good(race.ours(), peer())


def test_each_interface_and_thread_count_reaches_both_sides():
    def both(name, *setting):
        race = grid.CELLS[name, "fit", grid.Setting(*setting)].prepare()
        return [run() for run in (race.ours, *race.peers.values())]

    assert not any(hasattr(model, "feature_names_in_") for model in both("Ridge", "small"))
    assert all(len(model.feature_names_in_) == 10 for model in both("Ridge", "small", "DataFrame"))
    assert all(isinstance(model, Pipeline) for model in both("Ridge", "small", "Pipeline"))
    assert [m.n_jobs for m in both("RandomForestClassifier", "large", "array", 2)] == [2, 2]


def test_the_headline_counts_a_worse_answer_as_lost():
    results = [result(8, floor=2), result(2, floor=3), result(0.95), result(0.5), result(1.5)]
    found = report.Measurements("", [*results, result(9, as_good=False)])
    text = report.headline(found)
    assert "| Tasks with a floor | 2 | 4.0× | 0 | 0 | 0 |" in text
    assert "| Other tasks | 4 | 1.6× | 4 | 3 | 2 |" in text
    assert found.failures() == ["Worse answer: task: 9", "Below the floor: task: 2"]
    assert all(failure in text for failure in found.failures())


def test_the_page_includes_every_part_of_the_recorded_and_of_a_new_fragment():
    page = command.FRAGMENT.with_name("performance.md").read_text(encoding="utf-8")
    included = sorted(re.findall(r':start-after: "<!-- (.+) -->"', page))
    for text in (command.FRAGMENT.read_text("utf-8"), report.fragment(report.Measurements(""))):
        assert sorted(re.findall(r"<!-- (.+) -->\n\n[^\n<]", text)) == included


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["trees"], "no section trees"),
        (["--record", "--match", "Ridge"], "replace the appendix's tables"),
        (["--record", "nist"], "replace the appendix's tables"),
        (["--match", "no such row"], "nothing to measure"),
    ],
)
def test_a_mistaken_command_is_refused(argv, cause, capsys):
    with pytest.raises(SystemExit):
        command.main(argv)
    assert cause in capsys.readouterr().err


def test_correct_digits_are_those_of_the_worst_coefficient():
    certified = np.array([2.0, -4e-9])
    assert nist.correct_digits(certified * [1 + 1e-9, 1.001], certified) == pytest.approx(3)
    assert nist.correct_digits(certified, certified) == pytest.approx(15)
    assert nist.correct_digits(-certified, certified) == 0


def test_glmnet_is_given_the_same_problem():
    if not r_peers.version("glmnet"):
        pytest.skip("needs R and glmnet")
    race = lasso.path(*linear_data(50, 4))
    excesses = [float(rival.quality.split()[-1]) for rival in race.rivals(race.ours(), None)]
    assert excesses == pytest.approx([0, 0], abs=1e-4)
