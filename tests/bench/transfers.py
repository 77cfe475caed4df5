"""The sections in which Weir and its peers download the same files."""

import itertools
import os
import statistics
from collections.abc import Sequence
from pathlib import Path

from contest import Result, Work, compete, print_contest_header, print_result
from distant import distant_server
from nginx import Nginx
from workbench import KIB, MIB, Workbench, with_spread

SYSTEM_BUNDLE = Path("/etc/ssl/certs/ca-certificates.crt")


class Arena:
    """An nginx with files of random bytes, and a table under way."""

    def __init__(
        self, bench: Workbench, addresses: Sequence[str] = ("127.0.0.1",), settings: str = ""
    ) -> None:
        self.bench = bench
        self.nginx = bench.enter_context(Nginx(bench.tmpfs / "nginx", addresses, settings))
        # Loading the system's CA certificates is a cost that users pay, so every program gets them.
        self.ca_bundle = bench.tmpfs / "bundle.pem"
        system = SYSTEM_BUNDLE.read_bytes() if SYSTEM_BUNDLE.exists() else b""
        self.ca_bundle.write_bytes(system + self.nginx.ca_certificate.read_bytes())
        print_contest_header(bench)

    def make_files(self, count: int, size: int) -> list[str]:
        names = [f"{size}-{number}.bin" for number in range(count)]
        for name in names:
            with open(self.nginx.root / name, "wb") as stream:
                for start in range(0, size, MIB):
                    stream.write(os.urandom(min(MIB, size - start)))
        return names

    def urls(self, names: Sequence[str], scheme: str) -> list[str]:
        return [self.nginx.url(name, scheme) for name in names]

    def compete(self, title: str, urls: Sequence[str], jobs: int, place: str) -> Result:
        work = Work(f"{title}, {jobs} at once, to {place}", urls, self.nginx.root, jobs,
                    self.bench.places[place], self.ca_bundle)
        return compete(self.bench, work)

    def judge(self, result: Result, times_curl: float, ahead_of_aria2: bool) -> None:
        met = result.is_within(times_curl, "curl")
        target = f"≤ {times_curl} × curl"
        if ahead_of_aria2:
            met = met and result.is_within(1, "aria2")
            target += ", ahead of aria2"
        print_result(result, "wall", target, self.bench.verdict(met))


def latency(bench: Workbench) -> None:
    arena = Arena(bench)
    names = arena.make_files(bench.scaled(2000), 16 * KIB)
    base = bench.enter_context(distant_server(arena.nginx.root, 0.05))
    urls = [base + name for name in names]
    for jobs, times_curl in ((16, 1.05), (64, 1.05), (256, 1.2)):
        result = arena.compete(f"{len(urls):,} × 16 KiB after 50 ms", urls, jobs, "disk")
        arena.judge(result, times_curl, ahead_of_aria2=True)


def large(bench: Workbench) -> None:
    arena = Arena(bench)
    for count in (1, 8):
        mebibytes = bench.scaled(1024 // count)
        names = arena.make_files(count, mebibytes * MIB)
        for scheme, place in itertools.product(("http", "https"), bench.places):
            title = f"{count} × {mebibytes:,} MiB, {scheme}"
            result = arena.compete(title, arena.urls(names, scheme), count, place)
            arena.judge(result, 0.9 if (count, scheme, place) == (8, "http", "tmpfs") else 1.1,
                        ahead_of_aria2=False)


def small(bench: Workbench) -> None:
    arena = Arena(bench)
    names = arena.make_files(bench.scaled(20_000), 4 * KIB)
    settings = (("http", "tmpfs"), ("http", "disk"), ("https", "tmpfs"))
    for (scheme, place), jobs in itertools.product(settings, (16, 64)):
        title = f"{len(names):,} × 4 KiB, {scheme}"
        result = arena.compete(title, arena.urls(names, scheme), jobs, place)
        if (scheme, place) == settings[0]:
            arena.judge(result, 2.0, ahead_of_aria2=True)
        else:
            print_result(result)


def hosts(bench: Workbench) -> None:
    addresses = [f"127.0.{n // 250}.{n % 250 + 1}" for n in range(bench.scaled(2000))]
    arena = Arena(bench, addresses)
    names = arena.make_files(bench.scaled(20_000), 4 * KIB)
    one = arena.compete(f"{len(names):,} × 4 KiB, one host", arena.urls(names, "http"), 64, "tmpfs")
    print_result(one)

    urls = [arena.nginx.url(name, "http", address)
            for name, address in zip(names, itertools.cycle(addresses))]
    many = arena.compete(f"{len(names):,} × 4 KiB, {len(addresses):,} hosts", urls, 64, "tmpfs")
    baseline = statistics.median(one.values("weir", "cpu"))
    ratios = [cpu / baseline for cpu in many.values("weir", "cpu")]
    verdict = f"{bench.verdict(statistics.median(ratios) <= 2)}: {with_spread(ratios)}"
    print_result(many, "cpu", "≤ 2 × one host", verdict)


def crowd(bench: Workbench) -> None:
    """Each file takes several seconds, so that all 256 are under way together."""
    arena = Arena(bench, settings="limit_rate 256k;")
    size = bench.scaled(3 * MIB)
    urls = arena.urls(arena.make_files(256, size), "https")
    result = arena.compete(f"256 × {size // KIB:,} KiB at 256 KiB/s, https", urls, 256, "tmpfs")
    met = statistics.median(result.values("weir", "mebibytes")) < 150
    print_result(result, "mebibytes", "< 150 MiB", bench.verdict(met))
