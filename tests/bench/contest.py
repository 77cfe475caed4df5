"""Runs Weir and its peers in turn on the same work, checks their files and compares their costs."""

import filecmp
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from command import list_downloads
from workbench import KIB, Workbench, print_header, print_row, with_spread

PEERS = ("curl", "aria2", "wget2")
MOST_SECONDS = 300


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float


@dataclass(frozen=True)
class Work:
    title: str
    urls: Sequence[str]
    originals: Path
    """Holds each URL's file under the last part of its path."""
    jobs: int
    place: Path
    ca_bundle: Path


@dataclass(frozen=True)
class Result:
    work: Work
    peers: Sequence[str]
    costs: dict[str, list[Cost]]
    """A cost for each round, for each program that always got every file right."""

    def values(self, program: str, measure: str) -> list[float]:
        return [getattr(cost, measure) for cost in self.costs[program]]

    def ratios(self, peer: str, measure: str) -> list[float]:
        pairs = zip(self.values("weir", measure), self.values(peer, measure))
        return [ours / theirs for ours, theirs in pairs]

    def is_within(self, factor: float, peer: str) -> bool:
        return peer in self.costs and statistics.median(self.ratios(peer, "wall")) <= factor


def command_for(bench: Workbench, program: str, work: Work) -> list[str]:
    urls = bench.write_list(f'url = "{url}"' if program == "curl" else url for url in work.urls)
    https = work.urls[0].startswith("https:")
    trust = [f"--ca-certificate={work.ca_bundle}"] if https else []
    ours = [f"--jobs={work.jobs}", *trust, f"--input-file={urls}"]
    return {
        "weir": [str(bench.weir_cli), *ours],
        "baseline": [f"{bench.baseline}/src/cli/weir-cli", *ours],
        "curl": ["curl", "--disable", "--no-progress-meter", "--fail", "--remote-name-all",
                 "--parallel", "--parallel-immediate", "--parallel-max", str(work.jobs),
                 *(["--cacert", str(work.ca_bundle)] if https else []), "--config", str(urls)],
        "aria2": ["aria2c", "--no-conf", "--quiet", "--file-allocation=none", "--split=1",
                  f"--max-concurrent-downloads={work.jobs}", *trust, f"--input-file={urls}"],
        "wget2": ["wget2", "--no-config", "--quiet", "--no-robots", "--no-ocsp",
                  f"--max-threads={work.jobs}", *trust, f"--input-file={urls}"],
    }[program]


def has_every_file(folder: Path, work: Work) -> bool:
    names = [url.rpartition("/")[2] for url in work.urls]
    same, _, _ = filecmp.cmpfiles(work.originals, folder, names, shallow=False)
    return len(same) == len(names) == len(list_downloads(folder))


def time_command(bench: Workbench, command: Sequence[str], folder: Path) -> Cost | None:
    """None if the program failed or ran out of time."""
    # A child's peak memory starts at its parent's, so a small parent has to take it.
    memory = bench.tmpfs / "memory"
    wrapper = ["timeout", str(MOST_SECONDS), "time", "--quiet", "--format=%M", f"--output={memory}"]
    with open(bench.tmpfs / "log", "wb") as log:
        started = time.monotonic()
        process = subprocess.Popen([*wrapper, *command], cwd=folder, env=bench.environment,
                                   stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - started
    if process.returncode != 0:
        return None
    return Cost(wall, usage.ru_utime + usage.ru_stime, int(memory.read_text()) / KIB)


def run_once(bench: Workbench, program: str, work: Work) -> Cost | None:
    """The same, and None if it left a wrong file."""
    folder = bench.fresh_folder(work.place)
    cost = time_command(bench, command_for(bench, program, work), folder)
    if cost is None or not has_every_file(folder, work):
        tail = (bench.tmpfs / "log").read_text(errors="replace")[-500:]
        print(f"{program} failed at {work.title}\n{tail}", file=sys.stderr)
        return None
    return cost


def peers_of(bench: Workbench) -> Sequence[str]:
    return ("baseline",) if bench.baseline else PEERS


def compete(bench: Workbench, work: Work) -> Result:
    programs = ("weir", *peers_of(bench))
    costs: dict[str, list[Cost]] = {program: [] for program in programs}
    for round_number in range(bench.rounds):
        first = round_number % len(programs)
        for program in programs[first:] + programs[:first]:
            if program in costs and (cost := run_once(bench, program, work)):
                costs[program].append(cost)
            elif program == "weir":
                sys.exit(1)
            else:
                costs.pop(program, None)
    return Result(work, programs[1:], costs)


def print_contest_header(bench: Workbench) -> None:
    ratios = (f"Weir ÷ {peer}" for peer in peers_of(bench))
    print_header("Work", "Measure", "Weir", *ratios, "Target", "")


def print_result(result: Result, judged: str = "wall", target: str = "", verdict: str = "") -> None:
    """One row for each measure, with the target beside the one that is judged."""
    labels = {"wall": "wall, s", "cpu": "CPU, s", "mebibytes": "memory, MiB"}
    for measure, label in labels.items():
        print_row(
            result.work.title if measure == "wall" else "",
            label,
            with_spread(result.values("weir", measure), 0 if measure == "mebibytes" else 2),
            *(with_spread(result.ratios(peer, measure)) if peer in result.costs else "peer failed"
              for peer in result.peers),
            *((target, verdict) if measure == judged else ("", "")),
        )
