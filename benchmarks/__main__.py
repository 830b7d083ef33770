"""Measure the library beside its peers: python -m benchmarks [SECTION ...] [--match TEXT]."""

import argparse
import os
import shlex
import sys
import time
import warnings
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from . import grid, growth, machine, nist, report, tasks
from .harness import Clock, Result, Row, measure

SECTIONS = ("tasks", "grid", "growth", "nist")
FRAGMENT = Path(__file__).parents[1] / "book/appendix/performance_results.md"


def without_convergence_warnings() -> warnings.catch_warnings:
    """A peer that is held to a number of epochs says so on every run."""
    return warnings.catch_warnings(action="ignore", category=ConvergenceWarning)


def run(sections: list[str], match: str, clock: Clock, origin: str) -> report.Measurements:
    """Measure what is asked for, with a line on standard error for each race."""
    pools, start = ThreadpoolController(), clock()

    def wanted(section: str, name: str) -> bool:
        return section in sections and match.lower() in name.lower()

    def race(row: Row) -> Result:
        result = measure(row, clock, pools)
        outcome = report.times(result.speed_up) if result.as_good else "worse answer"
        print(f"{clock() - start:4.0f} s  {row.name}: {outcome}", file=sys.stderr)
        return result

    found = report.Measurements(origin)
    found.tasks = [race(row) for row in tasks.ROWS if wanted("tasks", row.name)]
    found.grid = {cell: race(row) for cell, row in grid.CELLS.items() if wanted("grid", row.name)}
    found.growth = [(c, c.measure(clock)) for c in growth.CASES if wanted("growth", c.name)]
    if reference := os.environ.get("MLBOOK_REFERENCE"):
        names = [name for name in nist.NAMES if wanted("nist", name)]
        found.digits = {name: nist.compare(nist.read(Path(reference), name)) for name in names}
    return found


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", default=SECTIONS, help=", ".join(SECTIONS))
    parser.add_argument("--match", default="", help="only the rows whose name has this text")
    parser.add_argument("--cpu-time", action="store_true", help="steadier on a busy machine")
    parser.add_argument("--record", action="store_true", help="rewrite the appendix's tables")
    args = parser.parse_args(argv)
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(unknown)}; choose from {', '.join(SECTIONS)}")
    if args.record and (args.match or set(args.sections) != set(SECTIONS)):
        parser.error("--record on part of a run would replace the appendix's tables by a few rows")
    reference = os.environ.get("MLBOOK_REFERENCE")
    if reference and not Path(reference, "nist").is_dir():
        parser.error(f"MLBOOK_REFERENCE is {reference}, which has no folder nist")

    clock = time.process_time if args.cpu_time else time.perf_counter
    command = shlex.join(["python", "-m", "benchmarks", *argv])
    origin = f"{machine.describe()} The command was `{command}`."
    with without_convergence_warnings():
        found = run(args.sections, args.match, clock, origin)
    if not (found.tasks or found.grid or found.growth or found.digits):
        parser.error("nothing to measure: check --match, and set MLBOOK_REFERENCE for nist")
    for name, text in report.parts(found).items():
        if text:
            print(f"\n## {name}\n\n{text}")
    if args.record:
        FRAGMENT.write_text(report.fragment(found), encoding="utf-8")
    if found.failures():
        sys.exit("\n".join(found.failures()))


if __name__ == "__main__":
    main(sys.argv[1:])
