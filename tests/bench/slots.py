"""The sections in which few large files, or uneven replies, leave slots to be used well."""

import hashlib
import os
import random
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from contest import Cost, time_command
from handlers import File, Pace, paced
from nginx import Nginx
from server import Handler, Request, Server
from workbench import MIB, Workbench, print_header, print_row, with_spread

JOBS = 16
RATE = 2 * MIB

Files = dict[str, bytes]
Commands = dict[str, list[str]]


@dataclass(frozen=True)
class Row:
    title: str
    sizes: Sequence[int]
    target: float
    slow_share: int = 0
    """One connection in so many is 8 times slower."""

    def floor(self) -> float:
        slow = JOBS / self.slow_share if self.slow_share else 0
        return sum(self.sizes) / (RATE * (JOBS - slow + slow / 8))


def time_run(bench: Workbench, command: Sequence[str], files: Files) -> Cost | None:
    folder = bench.fresh_folder(bench.tmpfs)
    cost = time_command(bench, command, folder)
    is_right = all((folder / name).exists() and (folder / name).read_bytes() == body
                   for name, body in files.items())
    if not (cost and is_right) and command[0] == str(bench.weir_cli):
        sys.exit(f"Weir failed: {command}")
    return cost if is_right else None


def race(bench: Workbench, files: Files, serve: Callable[[File, int], Handler],
         commands: Callable[[Path, list[str]], Commands]) -> dict[str, list[float]]:
    """Each round is a seed, and each program meets a fresh server that is drawn from it."""
    times: dict[str, list[float]] = {}
    published = {name: File(body) for name, body in files.items()}
    for seed in range(bench.rounds):
        for program in commands(Path(), []):
            with Server() as server:
                urls = [server.route(f"/{name}", serve(file, seed))
                        for name, file in published.items()]
                cost = time_run(bench, commands(bench.write_list(urls), urls)[program], files)
            times.setdefault(program, []).append(cost.wall if cost else float("inf"))
    return times


def ratios(times: Sequence[float], others: Sequence[float]) -> list[float]:
    return [ours / theirs for ours, theirs in zip(times, others)]


def weir(bench: Workbench, listed: Path, *options: str) -> list[str]:
    return [str(bench.weir_cli), *options, "-i", str(listed)]


def curl(urls: list[str], jobs: int) -> list[str]:
    return ["curl", "--disable", "-sf", "--remote-name-all", "-Z", "--parallel-immediate",
            "--parallel-max", str(jobs), *urls]


def aria2(listed: Path, *options: str) -> list[str]:
    return ["aria2c", "--no-conf", "-q", "--file-allocation=none", *options, "-i", str(listed)]


def splitting(bench: Workbench) -> None:
    def commands(listed: Path, urls: list[str]) -> Commands:
        one_by_one = f'for url; do axel -q --no-proxy -n {JOBS} "$url"; done'
        return {"weir": weir(bench, listed, f"-j{JOBS}"),
                "aria2": aria2(listed, f"-j{JOBS}", "-x16", "-s16", "-k1M"),
                "axel": ["sh", "-c", one_by_one, "sh", *urls],
                **({} if bench.quick else {"curl": curl(urls, JOBS)})}

    print_header("Work, ÷ floor", "Weir", "aria2", "axel", "curl", "Target", "")
    for row in (Row("One 160 MiB file", [160 * MIB], 1.15),
                Row("128 MiB, one connection in four slow", [128 * MIB], 1.3, 4),
                Row("40 files of 2 MiB, then one of 80", [2 * MIB] * 40 + [80 * MIB], 1.3)):
        def serve(file: File, seed: int) -> Handler:
            return paced(file, lambda request: Pace(
                RATE / 8 if row.slow_share and (request.connection + seed) % row.slow_share == 0
                else RATE))

        files = {f"{number}.bin": os.urandom(size) for number, size in enumerate(row.sizes)}
        times = {program: [seconds / row.floor() for seconds in all_seconds]
                 for program, all_seconds in race(bench, files, serve, commands).items()}
        print_row(row.title, *(with_spread(times[name]) if name in times else "not run"
                               for name in ("weir", "aria2", "axel", "curl")),
                  f"≤ {row.target}", bench.verdict(statistics.median(times["weir"]) <= row.target))

    link = Pace(8 * MIB)
    times = race(bench, {"a.bin": os.urandom(64 * MIB)},
                 lambda file, seed: paced(file, lambda request: link),
                 lambda listed, urls: {**commands(listed, urls), "curl": curl(urls, 1)})
    shares = {name: ratios(times[name], times["curl"]) for name in times}
    print_row("64 MiB on a full link, ÷ curl", *map(with_spread, shares.values()), "≤ 1.03",
              bench.verdict(statistics.median(shares["weir"]) <= 1.03))

    files = {f"{number}.bin": os.urandom(32 * MIB) for number in range(16)}
    with Server() as server:
        urls = [server.route(f"/{name}", paced(File(body), lambda request: Pace(RATE / 8)))
                for name, body in files.items()]
        cost = time_run(bench, weir(bench, bench.write_list(urls), "-j256"), files)
    assert cost is not None
    print_row(f"{min(server.peak, 256)} pieces at once, MiB", f"{cost.mebibytes:.0f}", "", "", "",
              "< 100", bench.verdict(cost.mebibytes < 100))


def hashing(bench: Workbench) -> None:
    nginx = bench.enter_context(Nginx(bench.tmpfs / "nginx"))
    files = {f"{number}.bin": os.urandom(bench.scaled(128 * MIB)) for number in range(8)}
    for name, body in files.items():
        (nginx.root / name).write_bytes(body)
    listed = bench.write_list(
        f"{nginx.url(name)}\n checksum=sha-256={hashlib.sha256(body).hexdigest()}"
        for name, body in files.items())
    commands = (weir(bench, listed, f"-j{JOBS}"),
                aria2(listed, f"-j{JOBS}", "-x16", "-s16", "-k1M"),
                curl([nginx.url(name) for name in files], JOBS))
    costs = [[time_run(bench, command, files) for command in commands] for _ in range(bench.rounds)]
    shares = [[ours.wall / theirs.wall for ours, *peers in costs
               if ours and (theirs := peers[peer])] for peer in (0, 1)]
    print_header("Work", "Weir ÷ aria2", "÷ curl, which checks nothing", "Target", "")
    print_row("8 × 128 MiB with SHA-256, to tmpfs", *map(with_spread, shares), "≤ 0.8 × aria2",
              bench.verdict(statistics.median(shares[0]) <= 0.8))


def noise(bench: Workbench) -> None:
    def commands(listed: Path, urls: list[str]) -> Commands:
        return {"auto": weir(bench, listed, "-jauto"), "32": weir(bench, listed, "-j32"),
                "aria2": aria2(listed, "-j32"), "curl": curl(urls, 32)}

    def uneven(share: float) -> Callable[[File, int], Handler]:
        def serve(file: File, seed: int) -> Handler:
            def answer(request: Request) -> None:
                draw = random.Random(f"{seed}{request.path}")
                time.sleep(2 if share == 1 else draw.uniform(1.5, 4) if draw.random() < share
                           else 0.02)
                file(request)

            return answer

        return serve

    print_header("Work, ÷ Weir at -j 32", "Auto", "aria2 at 32", "curl at 32", "Target", "")
    for title, count, share, target in (("5% of replies slow", 3000, 0.05, 1.2),
                                        ("25% of replies slow", 800, 0.25, 1.2),
                                        ("2 s of latency", 64, 1, 2)):
        files = {f"{number}.bin": os.urandom(1000) for number in range(count)}
        times = race(bench, files, uneven(share), commands)
        shares = [ratios(times[name], times["32"]) for name in ("auto", "aria2", "curl")]
        print_row(f"{count:,} files, {title}", *map(with_spread, shares), f"≤ {target}",
                  bench.verdict(statistics.median(shares[0]) <= target))
