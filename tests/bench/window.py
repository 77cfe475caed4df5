"""Measure the window: a million rows, its speed against the command's, idling and quitting.

The method is in docs/performance.md.
"""

import argparse
import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import parse_qs

from command import BUILD_DIR, list_downloads
from desktop import APP_ID, WEIR, desktop
from distant import distant_server
from handlers import File, content
from nginx import Nginx
from scale import MOST_SECONDS, numbered
from server import Handler, Request, Server, refusing_port
from services import bucket_page
from workbench import KIB, Workbench, print_header, print_row, with_spread

PROBE = BUILD_DIR / "tests/bench/window-probe"
MOST_GAP_MS = 50
MOST_MEBIBYTES = 250

Status = dict[str, int]


class Program(contextlib.AbstractContextManager):
    """The window or its probe, with a place to save to."""

    def __init__(self, bench: Workbench, program: Path, folder: Path) -> None:
        configuration = bench.disk / "home/.config"
        configuration.mkdir(exist_ok=True)
        (configuration / "user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{folder}"\n')
        environment = {**bench.environment, **desktop().environment,
                       "XDG_CACHE_HOME": str(desktop().folder / "cache")}
        self.started = time.monotonic()
        self.process = subprocess.Popen([program], env=environment, text=True, bufsize=1,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __exit__(self, *exception: object) -> None:
        self.process.terminate()
        self.process.communicate()
        if self.process.returncode != 0:
            sys.exit(f"The window ended with {self.process.returncode}")

    def act(self, *action: str | int) -> None:
        desktop().run("gdbus", "wait", "--session", APP_ID)
        desktop().run("gapplication", "action", APP_ID, *action)

    def tell(self, command: str) -> Status:
        print(command, file=self.process.stdin)
        return json.loads(self.process.stdout.readline())

    def wait_for(self, condition: Callable[[Status], object]) -> None:
        wait_until(lambda: condition(self.tell("status")))

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / KIB

    def wake_ups(self) -> int:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/status")
        return sum(int(count) for thread in threads
                   for count in re.findall(r"ctxt_switches:\s*(\d+)", thread.read_text()))


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + MOST_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("The window did not get there")
        time.sleep(0.02)


def scroll(probe: Program, count: int) -> None:
    """Jumps far, as a drag of the scroll bar does, and then moves row by row."""
    for step in range(200):
        probe.tell(f"scroll {step / 100 if step < 100 else 0.5 + step / count}")
        time.sleep(0.03)


def steps(probe: Program, urls: Path, count: int) -> Iterator[str]:
    """Does one thing after another, and names each when it is done. The run goes on throughout."""
    probe.tell(f"action app.import('{urls}')")
    probe.wait_for(lambda status: status["total"] == count and not status["imports"])
    yield "import"
    probe.tell("action app.jobs(16)")
    probe.tell("action app.start")
    probe.wait_for(lambda status: status["done"] >= count // 50)
    yield "run"
    scroll(probe, count)
    yield "scroll"
    for name in ("active", "waiting", "done", "failed", "all"):
        probe.tell(f"action rows.filter::{name}")
        time.sleep(1)
    yield "filter"
    for text, matches in (("7.nc", count // 10), ("granule_00000123", 1), ("", count)):
        probe.tell(f"search {text}")
        probe.wait_for(lambda status: status["shown"] == matches and status["loaded"])
    yield "search"
    for column in (0, 1, 2, 3, 3, 3):
        probe.tell(f"sort {column}")
        probe.wait_for(lambda status: not status["busy"] and status["loaded"])
    yield "sort by each column"
    for name in ("Other", "First List") * 3:
        probe.tell(f"action app.list('{name}')")
        time.sleep(0.5)
    yield "switch lists"
    probe.tell("action rows.select-all")
    time.sleep(1)
    yield "select all"
    probe.tell("action rows.remove")
    undo_by = time.monotonic() + 5
    probe.wait_for(lambda status: status["total"] == 0 or time.monotonic() > undo_by)
    probe.tell("action rows.undo")
    probe.wait_for(lambda status: status["shown"] == count and status["loaded"])
    yield "remove and undo"


def failing_steps(probe: Program, urls: Path, count: int) -> Iterator[str]:
    """The host refuses every connection, so that all rows fail without a request each."""
    probe.tell(f"action app.import('{urls}')")
    probe.tell("action app.start")
    probe.wait_for(lambda status: status["failed"] == count)
    yield "import and fail"
    probe.tell("action rows.filter::failed")
    time.sleep(8)
    yield "group the failures"


def bucket_of(count: int) -> Handler:
    """One folder with all the keys, a thousand to a page."""
    def answer(request: Request) -> None:
        first = int(parse_qs(request.query).get("continuation-token", [0])[0])
        end = min(first + 1000, count)
        keys = {f"set/granule_{number:08}.nc": 1000 for number in range(first, end)}
        request.reply(200, bucket_page(keys, str(end) if end < count else None))

    return answer


def choosing_steps(probe: Program, count: int) -> Iterator[str]:
    probe.tell("action window.take-text('s3://bucket/set/')")
    probe.wait_for(lambda status: status["chosen"])
    probe.tell("reset")
    probe.wait_for(lambda status: status["chosen"] == count)
    yield "list a bucket in the chooser"
    scroll(probe, count)
    yield "scroll the chooser"
    for pattern, matches in (("*7.nc", count // 10), ("", count)):
        probe.tell(f"pattern {pattern}")
        probe.wait_for(lambda status: status["chosen"] == matches)
    yield "choose by a pattern"


def time_reopening(bench: Workbench, folder: Path, count: int) -> float:
    with Program(bench, PROBE, folder) as probe:
        probe.wait_for(lambda status: status["shown"] == count and status["loaded"])
        return time.monotonic() - probe.started


def measure_steps(bench: Workbench, probe: Program, names: Iterator[str]) -> None:
    probe.wait_for(lambda status: status["frames"])
    time.sleep(1)
    probe.tell("reset")
    started = time.monotonic()
    for name in names:
        seconds = time.monotonic() - started
        time.sleep(0.3)
        status, memory = probe.tell("status"), probe.peak_mebibytes()
        met = status["gap"] <= MOST_GAP_MS and status["frames"] > 0 and memory < MOST_MEBIBYTES
        figures = (str(status[key]) for key in ("gap", "work", "frames"))
        print_row(name, f"{seconds:.1f}", *figures, f"{memory:.0f}", bench.verdict(met))
        probe.tell("reset")
        started = time.monotonic()


def million(bench: Workbench) -> None:
    nginx = bench.enter_context(Nginx(bench.tmpfs / "nginx", settings="return 200 $uri;"))
    count = bench.scaled(1_000_000)
    urls = bench.write_list(nginx.url(numbered(number)) for number in range(count))
    folder = bench.fresh_folder(bench.tmpfs)
    print_header(f"{count:,} URLs", "Seconds", "Longest gap, ms", "Of CPU time, ms", "Frames",
                 "Peak MiB", f"≤ {MOST_GAP_MS} ms, < {MOST_MEBIBYTES} MiB")
    with Program(bench, PROBE, folder) as probe:
        measure_steps(bench, probe, steps(probe, urls, count))
    seconds = [time_reopening(bench, folder, count) for _ in range(bench.rounds)]
    with refusing_port() as port, Program(bench, PROBE, bench.fresh_folder(bench.tmpfs)) as probe:
        urls = bench.write_list(f"http://127.0.0.1:{port}/{number}" for number in range(count))
        measure_steps(bench, probe, failing_steps(probe, urls, count))
    with Server() as server:
        server.fallback = bucket_of(count)
        bench.environment["AWS_ENDPOINT_URL"] = server.url("")
        with Program(bench, PROBE, bench.fresh_folder(bench.tmpfs)) as probe:
            measure_steps(bench, probe, choosing_steps(probe, count))

    print()
    print_header("Work", "Result", "Target", "")
    print_row(f"Reopening {count:,} URLs, s", with_spread(seconds), "< 1",
              bench.verdict(statistics.median(seconds) < 1))


def time_saving(folder: Path, count: int) -> float:
    """From the first file's appearing until the last has its name, so start-up is left out."""
    wait_until(lambda: list_downloads(folder))
    started = time.monotonic()
    wait_until(lambda: sum(name.endswith(".bin") for name in list_downloads(folder)) == count)
    return time.monotonic() - started


def compare_with_command(bench: Workbench, urls: Path, count: int, jobs: int) -> float:
    folder = bench.fresh_folder(bench.disk)
    with subprocess.Popen([bench.weir_cli, "-j", str(jobs), "-d", folder, "-i", urls],
                          env=bench.environment, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL):
        command_seconds = time_saving(folder, count)
    with Program(bench, WEIR, bench.fresh_folder(bench.disk)) as window:
        window.act("jobs", jobs)
        window.act("import", repr(str(urls)))
        time.sleep(1)
        window.act("start")
        return time_saving(folder, count) / command_seconds


def against_command(bench: Workbench) -> None:
    count, originals = bench.scaled(2000), bench.tmpfs / "originals"
    originals.mkdir()
    for number in range(count):
        (originals / f"{number}.bin").write_bytes(content(number, 16 * KIB))
    base = bench.enter_context(distant_server(originals, 0.05))
    urls = bench.write_list(f"{base}{number}.bin" for number in range(count))
    for jobs in (16, 64):
        ratios = [compare_with_command(bench, urls, count, jobs) for _ in range(bench.rounds)]
        print_row(f"Window ÷ command, {count:,} files after 50 ms, {jobs} at once",
                  with_spread(ratios), "≤ 1.15", bench.verdict(statistics.median(ratios) <= 1.15))


def idling(bench: Workbench) -> None:
    folder = bench.fresh_folder(bench.disk)
    with Server() as server, Program(bench, WEIR, folder) as window:
        for number in range(19):
            window.act("list", repr(f"List {number}"))
        # A slow list brings out the import's progress bar too.
        os.mkfifo(bench.tmpfs / "pipe")
        window.act("import", repr(str(bench.tmpfs / "pipe")))
        window.act("start")
        with open(bench.tmpfs / "pipe", "w") as pipe:
            print(server.add("/a.bin", b"a"), file=pipe, flush=True)
            time.sleep(1)
        wait_until((folder / "a.bin").exists)
        # Toasts go, and idle connections and pooled threads are let go, within this time.
        time.sleep(30)
        before = window.wake_ups()
        time.sleep(10)
        count = window.wake_ups() - before
    print_row("Wake-ups in 10 s of idling after a run, with 20 lists", str(count), "0",
              bench.verdict(count == 0))


def time_quitting(bench: Workbench) -> float:
    folder = bench.fresh_folder(bench.disk)
    with Server() as server:
        server.fallback = File(content("quit", 1024 * KIB)).stalled(300 * KIB)
        urls = bench.write_list(server.url(f"/{number}.bin") for number in range(1000))
        with Program(bench, WEIR, folder) as window:
            for action in (("jobs", 256), ("import", repr(str(urls))), ("start",)):
                window.act(*action)
            wait_until(lambda: len(list_downloads(folder)) == 256)
            started = time.monotonic()
        return time.monotonic() - started


def quitting(bench: Workbench) -> None:
    seconds = [time_quitting(bench) for _ in range(bench.rounds)]
    print_row("Quitting with 256 running, s", with_spread(seconds), "< 1",
              bench.verdict(statistics.median(seconds) < 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="far less work, to try it out")
    quick = parser.parse_args().quick
    sys.stdout.reconfigure(line_buffering=True)
    with Workbench(BUILD_DIR, 3, quick, None) as bench:
        for section in (million, against_command, idling, quitting):
            section(bench)


if __name__ == "__main__":
    main()
