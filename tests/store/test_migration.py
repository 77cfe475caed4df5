"""The command's queues of each released format open whole."""

import os
import shutil
from pathlib import Path

import format_1
from command import CommandTest
from format_1 import BODY, HALF, HOST
from handlers import File

NAMES = ("done.bin", "failed.bin", "half.bin", "waiting.bin")


class Format1(CommandTest):
    def setUp(self):
        super().setUp()
        self.queue = self.scratch / "queue"
        format_1.restore(self, "command", self.queue, ("done.bin",))
        self.arguments = ("--queue", self.queue, *(f"{HOST}/{name}" for name in NAMES))

    def assert_finishes(self):
        run = self.weir("--json", *self.arguments)
        self.assertEqual(format_1.requests(self),
                         {"failed.bin": None, "half.bin": f"bytes={HALF}-", "waiting.bin": None})
        self.assert_files(dict.fromkeys(NAMES, BODY))
        return run

    def test_done_stays_done_and_the_part_resumes(self):
        self.assert_finishes()

    def test_a_run_that_saves_nothing_changes_nothing(self):
        format_1.execute(self.queue, "UPDATE facts SET value = 1 WHERE name = 'boot'")
        format_1.execute(self.queue, "UPDATE downloads SET state = 2 WHERE name = 'done.bin'")
        queue, files = self.queue.read_bytes(), self.files()
        for options in ["--update", "--dry-run"], ["--measure"]:
            self.weir(*options, *self.arguments)
            self.assertEqual((self.queue.read_bytes(), self.files()), (queue, files))
        self.weir("--update", "--dry-run", "-d", "new", *self.arguments)
        self.assertFalse((self.folder / "new").exists())

    def test_the_first_run_of_a_list_writes_the_record(self):
        self.weir("--queue", self.queue, "-i", self.write_list([f"{HOST}/waiting.bin"]))
        self.assertIn("2 files", self.weir("--status").stdout)

    def test_after_a_reboot(self):
        format_1.execute(self.queue, "UPDATE facts SET value = 1 WHERE name = 'boot'")
        self.assert_finishes()

    def test_a_changed_file_is_not_spliced(self):
        self.server.route(f"{HOST}/half.bin", File(BODY[::-1]))
        self.weir(*self.arguments)
        self.assertEqual(self.files()["half.bin"], BODY[::-1])

    def test_a_kill_in_the_middle_loses_nothing(self):
        format_1.lengthen(self.queue, 300_000)
        run = self.start(*self.arguments)
        run.wait_for(lambda: "Updating the queue" in run.stderr)
        run.kill()
        self.server.requests.clear()
        self.assert_finishes()
        self.assertEqual(format_1.execute(self.queue, "SELECT count(*) FROM files"), [(300_004,)])

    def test_its_files_can_be_updated(self):
        self.assert_finishes()
        self.assertIn("0 changed", self.weir("--update", *self.arguments).stderr)
        self.server.route(f"{HOST}/done.bin", File(BODY[::-1] + b"more"))
        self.assertIn("1 changed", self.weir("--update", *self.arguments).stderr)
        self.assert_files({**dict.fromkeys(NAMES, BODY), "done.bin": BODY[::-1] + b"more"})

    def test_a_file_without_a_checksum_is_not_called_intact(self):
        self.queue = self.scratch / "second.queue"
        format_1.restore(self, "window", self.queue, ("done.bin", "removed.bin"))
        run = self.weir("--verify", "--queue", self.queue)
        self.assertRegex(run.stdout + run.stderr, "0 intact.*nothing to compare")


class Format2(CommandTest):
    """The sample is of `-r` on a folder of NAMES, with one checksum, ended by SIGTERM."""

    def test_it_verifies_and_resumes(self):
        queue = self.scratch / "queue"
        shutil.copy(Path(__file__).parents[1] / "store/format-2-command.queue", queue)
        format_1.execute(queue, "UPDATE files SET folder = ? WHERE folder = '/data'",
                         str(self.folder))
        (self.folder / "set").mkdir()
        (self.folder / "set/done.bin").write_bytes(BODY)
        os.utime(self.folder / "set/done.bin", (0, 1551789045))
        (self.folder / "set/half.bin.part").write_bytes(BODY[:HALF])
        self.assertIn("1 intact, 0 damaged", self.weir("--queue", queue, "--verify").stderr)

        self.environment["http_proxy"] = self.server.url("")
        self.server.fallback = File(BODY)
        index = "<title>Index of /set/</title>" + "".join(f'<a href="{n}">{n}</a>' for n in NAMES)
        self.server.add(f"{HOST}/set/", index.encode(), {"Content-Type": "text/html"})
        self.weir("--queue", queue, "-r", f"{HOST}/set/")
        self.assertEqual(format_1.requests(self), {
            "": None, "failed.bin": None, "half.bin": f"bytes={HALF}-", "waiting.bin": None})
        self.assert_files({f"set/{name}": BODY for name in NAMES})
        self.assertIn("4 unchanged", self.weir("--update", "--queue", self.scratch / "new").stderr)
