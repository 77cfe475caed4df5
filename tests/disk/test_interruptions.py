"""Kills the command, or fails a call, at an exact step of saving a small file."""

import os
import shutil
import signal

from command import WEIR_CLI, CommandTest
from handlers import File, content

BODY = content("new", 3000)


class Interruptions(CommandTest):
    def setUp(self):
        super().setUp()
        if not shutil.which("strace") or self.spawn(["strace", "true"]).wait(None).status != 0:
            self.skipTest("strace is missing or not permitted here")
        self.arguments = ["-i", self.write_list([self.server.route("/a.bin", File(BODY))])]

    def interrupt(self, call, effect, status):
        """Only the first such call on the part file is tampered with."""
        names = ["-P", "a.bin.part", "-P", self.folder / "a.bin.part"]
        # The leak checker cannot run under a tracer.
        tracer = ["strace", "-f", "-o", os.devnull, "-E", "LSAN_OPTIONS=detect_leaks=0", *names,
                  "-e", f"inject={call}:{effect}:when=1"]
        return self.spawn([*tracer, WEIR_CLI, "-d", self.folder, *self.arguments]).wait(status)

    def test_a_kill_at_any_step_leaves_nothing_behind(self):
        for call in ("openat", "pwrite64", "utimensat", "renameat2"):
            with self.subTest(call=call):
                self.arguments += ["--queue", self.scratch / call]
                self.interrupt(call, "signal=KILL", -signal.SIGKILL)
                self.weir(*self.arguments)
                self.assert_files({"a.bin": BODY})
                shutil.rmtree(self.folder)
                self.folder.mkdir()

    def test_a_kill_while_a_part_file_starts_afresh_leaves_nothing_behind(self):
        def cut(request):
            File(content("old", 9000)).begin(request, 5000)
            request.close()

        self.server.route("/a.bin", cut)
        self.weir(*self.arguments, "--retries", 0, status=1)
        self.assertEqual(list(self.files()), ["a.bin.part"])
        self.server.route("/a.bin", File(content("between", 2000)))
        self.interrupt("utimensat", "signal=KILL", -signal.SIGKILL)
        self.server.route("/a.bin", File(BODY))
        self.weir(*self.arguments)
        self.assert_files({"a.bin": BODY})

    def test_a_kill_at_any_step_of_an_update_leaves_nothing_behind(self):
        """Nor does it matter that the record is read anew, as it may be after a power cut."""
        self.weir(*self.arguments)
        self.arguments.append("--update")
        for call in ("openat", "pwrite64", "utimensat", "fsync", "?renameat,renameat2"):
            with self.subTest(call=call):
                body = content(call, 3000 + len(call))
                self.server.route("/a.bin", File(body))
                self.interrupt(call, "signal=KILL", -signal.SIGKILL)
                for lines in list(self.folder.glob(".weir/*.jsonl")):
                    lines.rename(lines.with_stem(os.urandom(8).hex()))
                self.weir(*self.arguments)
                self.assert_files({"a.bin": body})

    def test_a_folder_that_takes_no_times_gives_a_true_row(self):
        self.interrupt("utimensat", "error=EPERM", 0)
        self.assertNotIn("changed on disk", self.weir(*self.arguments).stdout)
        self.assertEqual(len(self.server.requests), 1)

    def test_a_failed_write_is_tried_again(self):
        """The tracer counts calls for each thread, so each new worker meets the failure once."""
        self.arguments += ["--retries", 10]
        self.interrupt("pwrite64", "error=EAGAIN", 0)
        self.assertGreater(len(self.server.requests), 1)
        self.assert_files({"a.bin": BODY})
