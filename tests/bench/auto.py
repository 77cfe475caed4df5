#!/usr/bin/python3
"""Compares Auto with fixed limits and with aria2 on loopback. docs/auto.md has the method."""

import argparse
import os
import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from auto_chart import draw_chart
from auto_servers import CEILING, SCENARIOS, Model, draw_scenario
from auto_trial import Trial, run_trial

DEFAULT_LIMIT = 6
LADDER = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256)
COLUMNS = ("Scenario", "Seed", "Server", "Best fixed limit", "Auto", "Default of 6", "aria2",
           "Auto refused", "Auto settled at", "On target")


@dataclass
class Contest:
    name: str
    seed: int
    models: list[Model]
    trials: dict[str, Trial]

    @property
    def best(self) -> Trial:
        fixed = [trial for client, trial in self.trials.items() if client.isdigit()]
        return min(fixed, key=lambda trial: (not trial.whole, trial.seconds))

    def on_target(self) -> bool:
        auto = self.trials["auto"]
        return (auto.whole and auto.seconds <= 1.15 * self.best.seconds
                and auto.refused_share < 0.03
                and all(settled <= 2 * model.capacity_at(auto.seconds)
                        for settled, model in zip(auto.settled, self.models)))

    def describe(self, client: str) -> str:
        trial = self.trials.get(client)
        if trial is None:
            return "not run"
        ratio = trial.seconds / self.best.seconds
        if trial.cut_short:
            return f"over {ratio:.1f}×"
        return f"{ratio:.2f}×" if trial.whole else f"lost {trial.lost:,} files"

    def cells(self) -> list[str]:
        auto = self.trials["auto"]
        return [self.name, str(self.seed), "; ".join(map(str, self.models)),
                f"{self.best.client}: {self.best.seconds:.1f} s",
                *map(self.describe, ("auto", str(DEFAULT_LIMIT), "aria2")),
                f"{auto.refused_share:.1%}", "; ".join(map(str, auto.settled)),
                "yes" if self.on_target() else "**no**"]


def choose_clients(models: list[Model], quick: bool) -> list[str]:
    """The sweep has the servers' true capacity, and leaves out limits too low to be near it."""
    first, last = (sum(model.capacity_at(t) for model in models) for t in (0, sys.maxsize))
    limits = {first, last}
    if quick:
        return ["auto", *map(str, limits)]
    most = CEILING * sum(model.ports for model in models)
    limits |= {DEFAULT_LIMIT, *(limit for limit in LADDER if last / 2 <= limit <= most)}
    return ["auto", *map(str, sorted(limits)), *(["aria2"] if shutil.which("aria2c") else [])]


def hold_contests(options: argparse.Namespace) -> list[Contest]:
    contests = [Contest(name, seed, draw_scenario(name, seed, options.seconds), {})
                for name in options.scenario for seed in options.seed]
    with ProcessPoolExecutor(options.side_by_side) as pool:
        futures = [(contest, pool.submit(run_trial, contest.models, client, 2.5 * options.seconds))
                   for contest in contests
                   for client in choose_clients(contest.models, options.quick)]
        for contest, future in futures:
            trial = future.result()
            contest.trials[trial.client] = trial
            print(f"{contest.name}, seed {contest.seed}, {trial.client}: {trial.seconds:.1f} s",
                  file=sys.stderr)
    return contests


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    parser.add_argument("--seed", nargs="+", type=int, default=[1])
    parser.add_argument("--seconds", type=float, default=20, help="the length of an ideal run")
    parser.add_argument("--side-by-side", type=int, default=4 * (os.cpu_count() or 1), metavar="N",
                        help="how many runs at once; the servers mostly sleep")
    parser.add_argument("--quick", action="store_true",
                        help="compare with the servers' true capacity only")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="draw the first seed's runs")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    began = time.monotonic()
    contests = hold_contests(options)
    usage = os.times()
    cores = (usage.children_user + usage.children_system) / (time.monotonic() - began)
    lateness = max(trial.lateness for contest in contests
                   for trial in (contest.trials["auto"], contest.best))

    for cells in (COLUMNS, ["---"] * len(COLUMNS), *(contest.cells() for contest in contests)):
        print("|", " | ".join(cells), "|")
    print(f"\nWith {options.side_by_side} runs side by side, clients and servers used {cores:.1f}"
          f" of {os.cpu_count()} cores. In the runs compared, the servers' timers were late by at"
          f" most {lateness * 1000:.1f} ms on average.")
    if options.chart:
        options.chart.write_text(draw_chart([(c.name, c.models, c.trials["auto"])
                                             for c in contests if c.seed == options.seed[0]]))


if __name__ == "__main__":
    main()
