"""The sections in which Weir runs alone: huge lists, a long run, and stopping."""

import contextlib
import hashlib
import itertools
import os
import re
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from command import list_downloads
from handlers import File, content
from nginx import Nginx
from server import Server
from workbench import KIB, Workbench, print_header, print_row, with_spread

MOST_SECONDS = 3600


def numbered(number: int) -> str:
    return f"data/v2/granule_{number:08}.nc"


def random_looking(number: int) -> str:
    """These arrive in no index's order, which is the hard case for a database."""
    digest = hashlib.sha1(b"%d" % number).hexdigest()
    return f"{digest[:2]}/{digest[2:]}.nc"


STYLES: dict[str, Callable[[int], str]] = {"numbered": numbered, "random": random_looking}


class Sample(NamedTuple):
    mebibytes: float
    peak_mebibytes: float
    descriptors: int


class Weir(contextlib.AbstractContextManager):
    """A running weir-cli that can be looked at through /proc."""

    def __init__(self, bench: Workbench, folder: Path, urls: Path, *options: str) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [bench.weir_cli, "-d", folder, "-i", urls, *options],
            env=bench.environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
        )

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.wait()
        self.process.stderr.close()

    def sample(self) -> Sample | None:
        """None once the process has ended."""
        entry = Path(f"/proc/{self.process.pid}")
        try:
            sizes = dict(re.findall(r"(Vm\w+):\s*(\d+)", (entry / "status").read_text()))
            descriptors = len(os.listdir(entry / "fd"))
            return Sample(int(sizes["VmRSS"]) / KIB, int(sizes["VmHWM"]) / KIB, descriptors)
        except (OSError, KeyError):
            return None

    def watch(self) -> list[Sample]:
        """Take samples until the end, which must be a success."""
        samples = []
        while sample := self.sample():
            samples.append(sample)
            time.sleep(0.05)
        self.wait(0)
        return samples

    def wait(self, status: int) -> None:
        _, complaints = self.process.communicate()
        if self.process.returncode != status:
            sys.exit(f"weir-cli ended with {self.process.returncode}: {complaints.decode()}")

    def seconds_until_request(self, server: Server) -> float:
        server.wait_for(lambda: server.requests, MOST_SECONDS)
        return server.requests[0].time - self.started


def cancel(bench: Workbench) -> None:
    seconds = [time_cancel(bench) for _ in range(bench.rounds)]
    print_header("Work", "Seconds", "Target", "")
    print_row("From SIGINT to exit, with 256 part files open", with_spread(seconds), "< 1",
              bench.verdict(statistics.median(seconds) < 1))


def time_cancel(bench: Workbench) -> float:
    folder = bench.fresh_folder(bench.disk)
    with Server() as server:
        server.fallback = File(content("cancel", 1024 * KIB)).stalled(300 * KIB)
        urls = bench.write_list(server.url(f"/{number}.bin") for number in range(1000))
        with Weir(bench, folder, urls, "--jobs=256") as weir:
            while len(list_downloads(folder)) < 256 and weir.sample():
                time.sleep(0.05)
            signalled = time.monotonic()
            weir.process.send_signal(signal.SIGINT)
            weir.wait(130)
            return time.monotonic() - signalled


def million(bench: Workbench) -> None:
    """Downloads every URL, each a file that holds its own path, and then runs again."""
    nginx = bench.enter_context(Nginx(bench.tmpfs / "nginx", settings="return 200 $uri;"))
    count = bench.scaled(1_000_000)
    print_header("URLs", "Measure", "Weir", "Target", "")
    for style, path_of in STYLES.items():
        first = bench.enter_context(Server())
        others = (nginx.url(path_of(number)) for number in range(1, count))
        first_url = first.add(f"/{path_of(0)}", f"/{path_of(0)}".encode())
        urls = bench.write_list(itertools.chain([first_url], others))
        folder = bench.fresh_folder(bench.disk)
        for row in soak(bench, folder, urls, first):
            print_row(f"{count:,} {style}", *row)
        check_soak(folder, count, path_of)


def soak(bench: Workbench, folder: Path, urls: Path, first: Server) -> Iterator[tuple[str, ...]]:
    with Weir(bench, folder, urls, "--jobs=16") as weir:
        samples = weir.watch()
        yield "whole run, s", f"{time.monotonic() - weir.started:.0f}", "", ""
        delay = weir.seconds_until_request(first)
    with Weir(bench, folder, urls, "--jobs=16") as weir:
        peak = max(sample.peak_mebibytes for sample in samples + weir.watch())
        rerun = time.monotonic() - weir.started
    yield "first request, s", f"{delay:.2f}", "< 1", bench.verdict(delay < 1)
    yield "peak memory, MiB", f"{peak:.0f}", "< 100", bench.verdict(peak < 100)
    yield "rerun, s", f"{rerun:.1f}", "< 20", bench.verdict(rerun < 20)
    for label, measure in (("memory, MiB", "mebibytes"), ("descriptors", "descriptors")):
        peaks = peaks_by_fifth([getattr(sample, measure) for sample in samples])
        yield (f"{label}, in each fifth of the run", ", ".join(f"{peak:.0f}" for peak in peaks),
               "last ≤ 1.1 × second", bench.verdict(peaks[-1] <= 1.1 * peaks[1]))


def peaks_by_fifth(values: list[float]) -> list[float]:
    return [max(values[len(values) * n // 5:len(values) * (n + 1) // 5 + 1]) for n in range(5)]


def check_soak(folder: Path, count: int, path_of: Callable[[int], str]) -> None:
    for path in map(path_of, range(count)):
        if (folder / path.rpartition("/")[2]).read_text() != f"/{path}":
            sys.exit(f"The file for {path} is wrong")
    if len(list_downloads(folder)) != count:
        sys.exit("There are more files than URLs")


def importing(bench: Workbench) -> None:
    few, many = bench.scaled(1_000_000), bench.scaled(10_000_000)
    print_header("URLs", "Measure", f"{few:,}", f"{many:,}", "Ratio", "Target", "")
    for style, path_of in STYLES.items():
        costs = (time_import(bench, count, path_of) for count in (few, many))
        for label, target, low, high in zip(("import, s", "peak memory, MiB"), (12, 1.5), *costs):
            print_row(style, label, f"{low:.1f}", f"{high:.1f}", f"{high / low:.2f}", f"≤ {target}",
                      bench.verdict(high / low <= target))


def time_import(bench: Workbench, count: int, path_of: Callable[[int], str]) -> tuple[float, float]:
    """Seconds and peak MiB until the last URL is requested; the others' host never answers."""
    with Server() as silent, Server("127.0.0.2") as last:
        silent.fallback = lambda request: request.stall()
        others = (silent.url(f"/{path_of(number)}") for number in range(count - 1))
        urls = bench.write_list(itertools.chain(others, [last.add("/last", b"")]))
        folder = bench.fresh_folder(bench.disk)
        with Weir(bench, folder, urls, "--per-host=1", f"--timeout={MOST_SECONDS}") as weir:
            seconds = weir.seconds_until_request(last)
            sample = weir.sample() or sys.exit("weir-cli ended during the import")
            return seconds, sample.peak_mebibytes
