"""The section on what a folder's record costs."""

import json
import statistics
import sys
from pathlib import Path

from contest import Cost, time_command
from nginx import Nginx
from real_servers import plant
from workbench import KIB, Workbench, print_header, print_row, with_spread


def must_time(bench: Workbench, folder: Path, *arguments: object) -> Cost:
    return time_command(bench, list(map(str, [bench.weir_cli, *arguments])), folder) or sys.exit(
        (bench.tmpfs / "log").read_text(errors="replace")[-500:])


def small_files(bench: Workbench, nginx: Nginx) -> None:
    names = [f"{number}.bin" for number in range(bench.scaled(20_000))]
    plant(nginx.root, dict.fromkeys(names, bytes(4 * KIB)))
    urls = bench.write_list(map(nginx.url, names))
    for place, parent in bench.places.items():
        ratios = []
        for number in range(bench.rounds):
            order = [[], ["--no-record"]][::1 if number % 2 else -1]
            walls = {len(options): must_time(bench, bench.fresh_folder(parent), "-j16", "-i", urls,
                                             *options).wall for options in order}
            ratios.append(walls[0] / walls[1])
        print_row(f"{len(names):,} × 4 KiB to {place}, with ÷ without", with_spread(ratios),
                  "≤ 1.05", bench.verdict(statistics.median(ratios) <= 1.05))


def large_record(bench: Workbench, nginx: Nginx) -> None:
    """The record is one real line, repeated under other names. One single link is then fetched."""
    count = bench.scaled(1_000_000)
    plant(nginx.root, {"set/a.bin": b"a"})
    folder = bench.fresh_folder(bench.places["disk"])
    must_time(bench, folder, "-r", nginx.url("set/"))
    path, = (folder / ".weir").glob("*.jsonl")
    line = json.dumps(json.loads(path.read_text().splitlines()[-1]), separators=(",", ":"))
    with open(path, "a") as stream:
        for number in range(count):
            stream.write(line.replace("a.bin", f"{number // 1000}/{number}.bin") + "\n")

    cost = must_time(bench, folder, "--queue", folder / "new.queue", nginx.url("set/a.bin"))
    title = f"A record of {count:,} files, opened with no queue"
    print_row(f"{title}, s", f"{cost.wall:.1f}", "< 30", bench.verdict(cost.wall < 30))
    print_row(f"{title}, MiB", f"{cost.mebibytes:.0f}", "< 100",
              bench.verdict(cost.mebibytes < 100))


def record(bench: Workbench) -> None:
    print_header("Work", "Weir", "Target", "")
    nginx = bench.enter_context(Nginx(bench.tmpfs / "nginx", settings="autoindex on;"))
    small_files(bench, nginx)
    large_record(bench, nginx)
