"""A server's tree that a test can change, and a command that keeps a folder in step with it."""

from typing import Any

import services
from command import Argument, CommandTest, Run
from handlers import content
from server import Server

TREE = {name: content(name) for name in ("a.nc", "b.nc", "c.txt", "d/e.nc", "d/é %.nc")}
OUTCOMES = ("new", "changed", "gone", "unchanged", "edited", "conflicts", "missing", "unchecked")


class MirrorTest(CommandTest):
    """The server has `tree` at `address`, and the command saves it under set/."""

    def setUp(self) -> None:
        super().setUp()
        self.tree = dict(TREE)
        self.address = self.server.url("/pub/set/")
        self.change()

    def change(self, changes: dict[str, bytes | None] | None = None,
               server: Server | None = None) -> None:
        """None stands for a file that goes."""
        tree = {**self.tree, **(changes or {})}
        self.tree = {name: body for name, body in tree.items() if body is not None}
        services.index(server or self.server, self.tree)

    def fetch(self, *arguments: Argument, **settings: Any) -> Run:
        return self.weir("-r", self.address, *arguments, **settings)

    def update(self, *arguments: Argument, status: int = 0) -> dict[str, int]:
        """Returns the outcomes that any file had. `last` is the run."""
        self.last = self.weir("--update", "--json", "--retries", 0, *arguments, status=status)
        summary = self.last.events("summary")[0]
        self.assertEqual(summary["complete"], status == 0)
        return {outcome: summary[outcome] for outcome in OUTCOMES if summary[outcome]}

    def lose_queues(self) -> None:
        for path in (self.home / ".local/state/weir").glob("*.queue*"):
            path.unlink()

    def bodies(self, server: Server | None = None) -> list[str]:
        """The files whose bodies were asked for since the last call."""
        requests = (server or self.server).requests
        paths = [request.path for request in requests if request.method == "GET"
                 and not request.path.endswith("/") and request.headers["Range"] != "bytes=0-0"]
        requests.clear()
        return sorted(paths)

    def assert_tree(self, others: dict[str, bytes] | None = None) -> None:
        self.assert_files(services.under("set/", {**self.tree, **(others or {})}))

    def record(self) -> bytes:
        paths = sorted((self.folder / ".weir").rglob("*"))
        return b"".join(path.read_bytes() for path in paths if path.is_file())
