"""Timing one task beside its peers, and checking that their answers are equally good."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from threadpoolctl import ThreadpoolController

from .memory import with_peak

Run = Callable[[], Any]
Clock = Callable[[], float]

MIN_ROUNDS, MAX_ROUNDS = 3, 200
SECONDS_PER_RACE, SECONDS_WITH_A_FLOOR = 0.2, 2.0  # a verdict that can fail the run gets longer


@dataclass(frozen=True)
class Rival:
    """A program that timed itself in another language, and how its answer compares with ours."""

    name: str
    seconds: float
    quality: str


@dataclass(frozen=True)
class Race:
    """Our run, the peers' runs by name, and an assertion that our result is as good as theirs.

    `rivals` takes our result and the clock, and runs the same task in R.
    """

    ours: Run
    peers: dict[str, Run]
    assert_as_good: Callable[[Any, Any], None]
    rivals: Callable[[Any, Clock], list[Rival]] = lambda ours, clock: []


@dataclass(frozen=True)
class Row:
    """A task on one input. `prepare` makes the data; `floor` is the least acceptable speed-up."""

    task: str
    data: str
    prepare: Callable[[], Race]
    floor: float | None = None

    @property
    def name(self) -> str:
        return f"{self.task}: {self.data}"


@dataclass(frozen=True)
class Cost:
    """The median seconds of a run, and its peak bytes where the system tells."""

    seconds: float
    peak: int | None


@dataclass(frozen=True)
class Result:
    """Our cost and the fastest peer's. Unless `as_good`, the times compare unequal work."""

    row: Row
    ours: Cost
    peer: Cost
    peer_name: str
    as_good: bool
    rivals: list[Rival]

    @property
    def speed_up(self) -> float:
        return self.peer.seconds / self.ours.seconds

    @property
    def misses_floor(self) -> bool:
        return self.speed_up < (self.row.floor or 0)


def measure(row: Row, clock: Clock, pools: ThreadpoolController) -> Result:
    """Warm up and check quality, then time every side, all on one thread."""
    with pools.limit(limits=1):
        race = row.prepare()
        answer, answers = race.ours(), [peer() for peer in race.peers.values()]
        try:
            for theirs in answers:
                race.assert_as_good(answer, theirs)
            as_good = True
        except AssertionError:  # reported at the end, so that the other rows are not lost
            as_good = False
        budget = SECONDS_WITH_A_FLOOR if row.floor else SECONDS_PER_RACE
        ours, *peers = costs([race.ours, *race.peers.values()], clock, budget)
        name, best = min(zip(race.peers, peers, strict=True), key=lambda peer: peer[1].seconds)
        return Result(row, ours, best, name, as_good, race.rivals(answer, clock))


def costs(runs: list[Run], clock: Clock, budget: float = SECONDS_PER_RACE) -> list[Cost]:
    """Time the runs in turn, so that drift affects them alike. The first round gives memory."""
    first, peaks = zip(*(with_peak(partial(_seconds, run, clock)) for run in runs), strict=True)
    rounds = [list(first)]
    while len(rounds) < MIN_ROUNDS or (len(rounds) < MAX_ROUNDS and sum(map(sum, rounds)) < budget):
        rounds.append([_seconds(run, clock) for run in runs])
    return list(map(Cost, map(statistics.median, zip(*rounds, strict=True)), peaks))


def _seconds(run: Run, clock: Clock) -> float:
    start = clock()
    run()
    return clock() - start
