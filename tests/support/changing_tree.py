"""Tests for a real server whose tree the test can change."""

import json
import os
import random
import signal

from command import wait_until
from handlers import content

KILLS = int(os.environ.get("WEIR_STORM_KILLS", 4))


class ChangingTree:
    """A subclass has offer(), which returns an address and the name of its folder, and change(),
    which puts files on the server and deletes those that are given as None."""

    options = ()

    def test_an_update_fetches_only_the_changes(self):
        files = {f"d{n % 2}/é {n}.nc": content(n, 900) for n in range(5)}
        address, top = self.offer(files)
        self.weir("-r", address, *self.options)
        changes = {"d0/é 0.nc": content("same size", 900), "d2/new.nc": b"new"}
        self.change({**changes, "d1/é 1.nc": None})
        run = self.weir("--update", "--json", *self.options)
        summary = run.events("summary")[0]
        self.assertEqual([summary[key] for key in ("new", "changed", "gone", "unchanged")],
                         [1, 1, 1, 3], json.dumps(summary))
        self.assertEqual(len(run.events("downloading")), 2)
        self.assert_files({f"{top}/{name}": body for name, body in {**files, **changes}.items()})

    def test_kills_lose_and_spoil_nothing(self):
        draw = random.Random(1)
        files = {f"d{n % 4}/{n} #é.bin": content(n, int(2 ** draw.uniform(6, 16)))
                 for n in range(KILLS * 5)}
        files["large.bin"] = content("large", (KILLS * 2 + 4) << 20)
        address, top = self.offer(files)
        expected = {f"{top}/{name}": body for name, body in files.items()}
        for _ in range(KILLS):
            run = self.start("-r", address, "--limit-rate", "4M", *self.options)
            goal = self.count_bytes() + int(2 ** draw.uniform(12, 19))
            wait_until(lambda: self.count_bytes() >= goal, "more bytes")
            self.assertEqual(run.kill().status, -signal.SIGKILL)
            for name, body in self.files().items():
                self.assertTrue(name.endswith(".part") or expected[name] == body, name)
        self.weir("-r", address, *self.options)
        self.assert_files(expected)

    def count_bytes(self):
        """Returns how much of the disk the files take, or 0 if one was just renamed."""
        try:
            return sum(path.stat().st_blocks * 512 for path in self.folder.glob("[!.]*/**/*"))
        except FileNotFoundError:
            return 0
