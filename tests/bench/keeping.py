"""The section in which Weir and its peers update and verify a folder."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import minio_bucket
from command import read_tree
from nginx import Nginx
from real_servers import Minio, find, plant
from workbench import KIB, MIB, Workbench, print_header, print_row, with_spread

Files = dict[str, bytes]


def timed(bench: Workbench, command: Sequence[object], folder: Path) -> float:
    folder.mkdir(exist_ok=True)
    started = time.monotonic()
    subprocess.run(list(map(str, command)), cwd=folder, env=bench.environment, check=True,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.monotonic() - started


def report(bench: Workbench, work: str, peer: str, times: list[tuple[float, float]]) -> None:
    ratios = [ours / theirs for ours, theirs in times]
    print_row(work, with_spread([ours for ours, _ in times]), peer, with_spread(ratios), "≤ 1",
              bench.verdict(statistics.median(ratios) <= 1))


def update(bench: Workbench, count: int, publish: Callable[[Files], None], address: str,
           peer: Sequence[str]) -> None:
    """Both programs copy the source, and then follow a change to one file in a thousand."""
    files = {f"set/{n // 1000}/{n}.bin": os.urandom(KIB) for n in range(count)}
    publish(files)
    ours, theirs = (bench.tmpfs / f"{peer[0]}-{side}" for side in ("ours", "theirs"))
    weir = [bench.weir_cli, "-r", "-j16", "--update", address]
    # Files that were written in this very second have no date to go by.
    time.sleep(2)
    timed(bench, weir, ours)
    timed(bench, peer, theirs)

    times = []
    for _ in range(bench.rounds):
        changed = {name: os.urandom(KIB + len(times) + 1) for name in list(files)[::1000]}
        publish(changed)
        files.update(changed)
        time.sleep(2)
        times.append((timed(bench, weir, ours), timed(bench, peer, theirs)))
        if read_tree(ours) != files:
            sys.exit("Weir left a wrong file")
    report(bench, f"Update {count:,} files on {address.partition(':')[0]}", peer[0], times)


def keeping(bench: Workbench) -> None:
    print_header("Work", "Weir, s", "Peer", "Weir ÷ peer", "Target", "")
    nginx = bench.enter_context(Nginx(bench.tmpfs / "nginx", settings="autoindex on;"))
    update(bench, bench.scaled(10_000), lambda files: plant(nginx.root, files), nginx.url("set/"),
           ["wget", "--no-config", "-q", "-r", "-N", "-np", "-nH", nginx.url("set/")])

    plant(nginx.root, {f"large/{n}.bin": os.urandom(bench.scaled(32 * MIB)) for n in range(16)})
    folder = bench.tmpfs / "large"
    timed(bench, [bench.weir_cli, "-r", nginx.url("large/"), "--manifest", "sums"], folder)
    report(bench, "Verify 16 large files", "sha256sum",
           [(timed(bench, [bench.weir_cli, "--verify"], folder),
             timed(bench, ["sha256sum", "-c", "sums"], folder)) for _ in range(bench.rounds)])

    if not find("minio"):
        print("MinIO is not on the PATH; ./dev test --minio installs it.", file=sys.stderr)
        return
    minio = bench.enter_context(Minio(bench.tmpfs / "minio"))
    minio_bucket.make(minio)
    bench.environment["AWS_ENDPOINT_URL"] = minio.url()
    update(bench, bench.scaled(100_000), lambda files: minio_bucket.fill(minio, files),
           "s3://data/set",
           ["rclone", "copy", "--config=", "--transfers=16", "--checkers=16", "--s3-provider=Minio",
            f"--s3-endpoint={minio.url()}", ":s3:data/set", "set"])
