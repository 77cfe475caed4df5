"""The section in which Weir and its peers copy a tree of folders from a distant server."""

import os
import statistics
import subprocess
import time

from command import read_tree
from distant import distant_server
from workbench import KIB, Workbench, print_header, print_row, with_spread

JOBS = 32
LATENCY = 0.05


def tree(bench: Workbench) -> None:
    root = bench.tmpfs / "tree"
    for number in range(bench.scaled(2000)):
        path = root / f"set/{number // 100}/{number // 5 % 20}/{number}.bin"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.urandom(4 * KIB))
    files = read_tree(root)
    n_requests = len(list(root.rglob("*")))
    floor = n_requests * LATENCY / JOBS
    url = bench.enter_context(distant_server(root, LATENCY)) + "set/"

    mirror = ["--quiet", "-r", "-np", "-nH", "-R", "index.html*", url]
    commands = {
        "Weir": [str(bench.weir_cli), "-r", f"--jobs={JOBS}", url],
        "wget -r": ["wget", "--no-config", *mirror],
        "wget2": ["wget2", "--no-config", "--no-robots", f"--max-threads={JOBS}", *mirror],
        "rclone": ["rclone", "copy", "--config=", f"--transfers={JOBS}", f"--checkers={JOBS}",
                   f"--http-url={url}", ":http:", "set"],
    }
    print_header(f"{n_requests:,} requests after 50 ms", "Wall, s", "÷ floor", "Target", "")
    for name, command in commands.items():
        ratios = []
        # wget asks for one thing at a time, so it takes minutes.
        for _ in range(1 if name == "wget -r" else bench.rounds):
            folder = bench.fresh_folder(bench.places["tmpfs"])
            started = time.monotonic()
            subprocess.run(command, cwd=folder, env=bench.environment, capture_output=True)
            ratios.append((time.monotonic() - started) / floor)
            right = files.items() <= read_tree(folder).items()
        met = right and statistics.median(ratios) <= 1.2
        print_row(name, with_spread([ratio * floor for ratio in ratios]),
                  with_spread(ratios) if right else "wrong files",
                  *(("≤ 1.2", bench.verdict(met)) if name == "Weir" else ("", "")))
