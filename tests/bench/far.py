"""The sections in which Weir, rclone and lftp copy and update a folder on a far server.

To add a protocol, write a function like `ftp`, and name it in bench.py.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from command import read_tree
from contest import time_command
from nginx import Nginx
from real_servers import Vsftpd, plant
from relay import relay
from workbench import KIB, MIB, Workbench, print_header, print_row, with_spread

ROUND_TRIP = 0.05
JOBS = 8
# Published data is rarely new. An update asks about any file that was fetched soon after its
# last change, so the files' age bears on the result.
AGE = 7 * 24 * 3600

TUNED = "tuned lftp"

Files = dict[str, bytes]


@dataclass(frozen=True)
class Source:
    """A server behind the relay. In each address, {} stands for the name of a folder."""

    title: str
    root: Path | Callable[[Files], None]
    """The folder that the server serves, or a function that puts files on the server."""
    weir: Sequence[str]
    """The address, and any options."""
    rclone: Sequence[str]
    """The remote, and any options."""
    lftp: str = ""
    """Commands that open the folder above, if lftp knows the protocol."""
    lftp_tuning: str = ""
    """A setting that makes lftp faster but fails with some servers. It gets columns of its own."""
    targets: Mapping[str, float] = field(default_factory=dict)
    """The most that "copy", "update" and "large" may take, over the better peer's time."""

    def publish(self, files: Files, age: int = 0) -> None:
        if callable(self.root):
            self.root(files)
            return
        plant(self.root, files)
        for name in files:
            os.utime(self.root / name, (time.time() - age,) * 2)

    def commands(self, bench: Workbench, folder: str) -> dict[str, list[str]]:
        """Each command copies or updates `folder` in its working directory."""
        ours = ["-r", f"--jobs={JOBS}", *(word.replace("{}", folder) for word in self.weir)]
        commands = {"Weir": [str(bench.weir_cli), *ours]}
        if bench.baseline:
            return {**commands, "baseline": [f"{bench.baseline}/src/cli/weir-cli", *ours]}
        commands["rclone"] = ["rclone", "copy", "--config=", f"--transfers={JOBS}",
                              f"--checkers={JOBS}",
                              *(word.replace("{}", folder) for word in self.rclone), folder]
        mirror = f"{self.lftp}; mirror --parallel={JOBS} {folder} {folder}"
        if self.lftp:
            commands["lftp"] = ["lftp", "--norc", "-c", mirror]
        if self.lftp_tuning:
            commands[TUNED] = ["lftp", "--norc", "-c", f"{self.lftp_tuning}; {mirror}"]
        return commands


class Race:
    """The times of one piece of work, for each program that always left the right files."""

    def __init__(self, bench: Workbench, source: Source, folder: str, *options: str) -> None:
        self.bench = bench
        self.commands = source.commands(bench, folder)
        for program in {"Weir", "baseline"} & set(self.commands):
            self.commands[program] += options
        self.times: dict[str, list[float]] = {program: [] for program in self.commands}

    def run(self, files: Files, afresh: bool) -> None:
        for program in list(self.times):
            folder = self.bench.tmpfs / f"copy-{program}"
            # Each program keeps its own queue from the first copy to the updates.
            home = self.bench.disk / f"home-{program}"
            self.bench.environment["XDG_STATE_HOME"] = str(home)
            if afresh:
                for place in (folder, home):
                    shutil.rmtree(place, ignore_errors=True)
                    place.mkdir()
            cost = time_command(self.bench, self.commands[program], folder)
            if cost and read_tree(folder) == files:
                self.times[program].append(cost.wall)
                continue
            tail = (self.bench.tmpfs / "log").read_text(errors="replace")[-500:]
            print(f"{program} failed or left a wrong file\n{tail}", file=sys.stderr)
            if program == "Weir":
                sys.exit(1)
            del self.times[program]

    def report(self, title: str, target: float | None) -> None:
        ours, *theirs = (times for program, times in self.times.items() if program != TUNED)
        tuned = [own / other for own, other in zip(ours, self.times.get(TUNED, ()))]
        ratios = [own / min(others) for own, *others in zip(ours, *theirs) if others]
        print_row(title, *(with_spread(self.times[program]) if program in self.times else "failed"
                           for program in self.commands),
                  *([with_spread(tuned) if tuned else ""] if TUNED in self.commands else []),
                  with_spread(ratios) if ratios else "",
                  *((f"≤ {target}", self.bench.verdict(statistics.median(ratios) <= target))
                    if target and ratios else ("", "")))


def compare(bench: Workbench, source: Source) -> None:
    """Prints a table of a first copy, an update and one large file."""
    files = {f"set/{n % 8}/{n}.bin": os.urandom(4 * KIB) for n in range(bench.scaled(800))}
    source.publish(files, AGE)
    copy, update = Race(bench, source, "set"), Race(bench, source, "set", "--update")
    print_header(f"{source.title}, {ROUND_TRIP * 1000:.0f} ms away, {JOBS} at once",
                 *(f"{program}, s" for program in copy.commands),
                 *([f"Weir ÷ {TUNED}"] if TUNED in copy.commands else []),
                 "Weir ÷ better peer", "Target", "")
    for _ in range(bench.rounds):
        copy.run(files, afresh=True)
    copy.report(f"First copy of {len(files)} files of 4 KiB", source.targets.get("copy"))

    for name in list(files)[:bench.rounds]:
        files[name] = os.urandom(5 * KIB)
        source.publish({name: files[name]})
        update.run(files, afresh=False)
    update.report("Update, one file changed", source.targets.get("update"))

    mebibytes = bench.scaled(256)
    files = {"large/file.bin": os.urandom(mebibytes * MIB)}
    source.publish(files, AGE)
    large = Race(bench, source, "large")
    for _ in range(bench.rounds):
        large.run(files, afresh=True)
    large.report(f"One file of {mebibytes} MiB", source.targets.get("large"))


def http(bench: Workbench) -> None:
    server = bench.enter_context(Nginx(bench.tmpfs / "nginx", settings="autoindex on;"))
    url = f"http://127.0.0.1:{bench.enter_context(relay(server.port('http'), ROUND_TRIP))}/"
    compare(bench, Source("nginx", server.root, weir=[url + "{}/"],
                          rclone=[":http:{}", f"--http-url={url}"], lftp=f"open {url}",
                          targets={"copy": 1.0, "update": 1.0}))


def ftp(bench: Workbench) -> None:
    server = bench.enter_context(Vsftpd(bench.tmpfs / "vsftpd", "max_per_ip=0"))
    port = bench.enter_context(relay(server.port, ROUND_TRIP, is_ftp=True))
    url = f"ftp://127.0.0.1:{port}/"
    password = subprocess.check_output(["rclone", "obscure", "anonymous"], text=True).strip()
    remote = f":ftp,host=127.0.0.1,port={port},user=anonymous,pass={password}:"
    compare(bench, Source("vsftpd", server.root, weir=[url + "{}/"], rclone=[remote + "{}"],
                          lftp=f"open {url}", lftp_tuning="set ftp:sync-mode off",
                          targets={"copy": 1.1, "update": 0.5}))
