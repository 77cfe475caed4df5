"""Measure a release build against curl, aria2 and wget2, and print Markdown tables.

The method is in docs/performance.md.
"""

import argparse
import os
import platform
import re
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUPPORT = HERE.parent / "support"
sys.dont_write_bytecode = True
sys.path.append(str(SUPPORT))

import far  # noqa: E402
import far_logins  # noqa: E402
import far_s3  # noqa: E402
import far_sftp  # noqa: E402
import keeping  # noqa: E402
import record  # noqa: E402
import scale  # noqa: E402
import slots  # noqa: E402
import transfers  # noqa: E402
import tree  # noqa: E402
from contest import MOST_SECONDS  # noqa: E402
from workbench import Workbench  # noqa: E402


def script(name: str) -> Callable[[Workbench], None]:
    def section(bench: Workbench) -> None:
        command = [sys.executable, "-B", HERE / name, *(["--quick"] if bench.quick else [])]
        paths = {"PYTHONPATH": str(SUPPORT), "WEIR_BUILD_DIR": str(bench.build_dir)}
        subprocess.run(command, env={**os.environ, **paths}, check=True)

    return section


def throttle(bench: Workbench) -> None:
    # A child's peak memory starts at its parent's, so it needs a small parent.
    program = bench.build_dir / "tests/bench/bench-throttle"
    subprocess.run(["timeout", str(MOST_SECONDS), program], check=True)


SECTIONS: dict[str, Callable[[Workbench], None]] = {
    "far-http": far.http,
    "far-ftp": far.ftp,
    "far-webdav": far_logins.webdav,
    "far-azure": far_logins.azure,
    "far-s3": far_s3.s3,
    "far-sftp": far_sftp.sftp,
    "latency": transfers.latency,
    "large": transfers.large,
    "small": transfers.small,
    "splitting": slots.splitting,
    "hashing": slots.hashing,
    "noise": slots.noise,
    "tree": tree.tree,
    "keeping": keeping.keeping,
    "record": record.record,
    "hosts": transfers.hosts,
    "crowd": transfers.crowd,
    "cancel": scale.cancel,
    "million": scale.million,
    "import": scale.importing,
    "throttle": throttle,
    "window": script("window.py"),
    "auto": script("auto.py"),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-dir", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=5, help="runs of each program (5)")
    parser.add_argument("--quick", action="store_true",
                        help="one round of far less work, to try the benchmark itself")
    parser.add_argument("--baseline", type=Path, metavar="BUILD_DIR",
                        help="compare with this build of Weir, in place of the other programs")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    for name in set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {name}; choose from {', '.join(SECTIONS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2 ** 30
    return (f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
            f"{memory:.0f} GiB, load {os.getloadavg()[0]:.1f} at the start")


def main() -> None:
    arguments = parse_arguments()
    sys.stdout.reconfigure(line_buffering=True)
    # Unwinding stops the servers and removes gigabytes of scratch files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print(describe_machine())
    for name in arguments.sections or SECTIONS:
        print(f"\n## {name}\n")
        with Workbench(arguments.build_dir.resolve(), arguments.rounds, arguments.quick,
                       arguments.baseline and arguments.baseline.resolve()) as bench:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
