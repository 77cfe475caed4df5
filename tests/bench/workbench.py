"""What every section of the benchmark needs: folders, sizes and a table to print."""

import contextlib
import os
import shutil
import statistics
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from command import clean_environment

KIB = 1024
MIB = 1024 * KIB
QUICK_SHARE = 20


class Workbench(contextlib.ExitStack):
    """Owns a scratch folder on tmpfs, another on the build's disk, and whatever is entered."""

    def __init__(self, build_dir: Path, rounds: int, quick: bool, baseline: Path | None) -> None:
        super().__init__()
        self.baseline = baseline
        self.build_dir = build_dir
        self.weir_cli = build_dir / "src/cli/weir-cli"
        self.rounds = 1 if quick else rounds
        self.quick = quick
        self.tmpfs = self._scratch(Path("/dev/shm"))
        self.disk = self._scratch(build_dir)
        self.places = {"tmpfs": self.tmpfs, "disk": self.disk}
        self.environment = clean_environment(self.disk / "home")
        # These two are debugging aids, which a user's Weir runs without.
        del self.environment["G_DEBUG"], self.environment["G_SLICE"]

    def scaled(self, amount: int) -> int:
        return amount // QUICK_SHARE if self.quick else amount

    def fresh_folder(self, place: Path) -> Path:
        """An empty download folder, with no queue and no earlier run's writes left to flush."""
        for folder in (self.disk / "home", place / "files"):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        os.sync()
        return place / "files"

    def write_list(self, lines: Iterable[str], name: str = "list.txt") -> Path:
        with open(self.disk / name, "w") as stream:
            stream.writelines(f"{line}\n" for line in lines)
        return self.disk / name

    def verdict(self, met: bool) -> str:
        return "not judged" if self.quick or self.baseline else "met" if met else "**missed**"

    def _scratch(self, parent: Path) -> Path:
        folder = tempfile.TemporaryDirectory(dir=parent, prefix="weir-bench-")
        return Path(self.enter_context(folder))


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |")


def with_spread(values: Sequence[float], digits: int = 2) -> str:
    """The median, then the least and the most."""
    median, least, most = (f"{pick(values):.{digits}f}" for pick in (statistics.median, min, max))
    return median if len(values) == 1 else f"{median} ({least}–{most})"
