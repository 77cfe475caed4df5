"""Queues as format 1 left them, made by a build of commit cad454b, with their folder around them.

Each has done.bin, failed.bin, half.bin and waiting.bin. The command's has checksums, and was ended
by SIGTERM. The window's also has removed.bin, which was done, and it was killed. Their host is
reached through a proxy, which is the test's server.
"""

import contextlib
import os
import shutil
import sqlite3
import subprocess
from email.utils import parsedate_to_datetime
from pathlib import Path

from command import CommandTest
from handlers import LAST_MODIFIED, File, content

HOST = "http://data.example.org"
BODY = content("body", 100_000)
HALF = 30_000


def execute(queue: Path, statement: str, *values: object) -> list[tuple[object, ...]]:
    with contextlib.closing(sqlite3.connect(queue)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def restore(test: CommandTest, maker: str, queue: Path, saved: tuple[str, ...]) -> None:
    """Put back the queue of this maker, as if in the boot that it was written in."""
    fresh = test.scratch / "fresh.queue"
    test.weir("--queue", fresh, "-d", test.scratch / "other", test.server.add("/a", b"a"))
    test.server.requests.clear()
    test.server.fallback = File(BODY)
    test.environment["http_proxy"] = test.server.url("")

    for name in saved:
        (test.folder / name).write_bytes(BODY)
        os.utime(test.folder / name, (0, parsedate_to_datetime(LAST_MODIFIED).timestamp()))
    part = test.folder / "half.bin.part"
    part.write_bytes(BODY[:HALF])
    born = int(subprocess.check_output(["stat", "-c", "%.6W", part]).replace(b".", b""))

    queue.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).parents[1] / f"store/format-1-{maker}.queue", queue)
    boot = "SELECT value FROM facts WHERE name = 'boot'"
    execute(queue, "UPDATE facts SET value = ? WHERE name = 'boot'", execute(fresh, boot)[0][0])
    execute(queue, "UPDATE downloads SET folder = ? WHERE folder = '/data'", str(test.folder))
    execute(queue, "UPDATE downloads SET part_born = ? WHERE name = 'half.bin'", born or -1)


def lengthen(queue: Path, count: int) -> None:
    """Add this many failed rows that had been given names, which are the most work to migrate."""
    execute(queue, """
        WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
        INSERT INTO downloads (state, list, lane, url, folder, name, error)
        SELECT state, list, lane, url || i, '/data', i || '.bin', error FROM n, downloads
        WHERE id = 2""", count)


def requests(test: CommandTest) -> dict[str, str | None]:
    """The Range header of each request, by the file's name."""
    return {request.target.rpartition("/")[2]: request.headers["Range"]
            for request in test.server.requests}
