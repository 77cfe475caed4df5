"""Lists cost nothing while they are idle, and one that is stuck holds up no other."""

import os
import subprocess
import threading
import uuid

from command import read_tree
from handlers import echo_content, held
from window import WindowTest


class Independence(WindowTest):
    def hang(self, folder):
        """Mount a file system over the folder that never answers. Returns what takes it away."""
        try:
            device = os.open("/dev/fuse", os.O_RDWR)
        except OSError:
            self.skipTest("FUSE is missing or not permitted here")
        options = f"fd={device},rootmode=40000,user_id=0,group_id=0"
        command = ["mount", "-i", "-c", "-t", "fuse", "-o", options, "dead", folder]
        mounted = [subprocess.run(command, pass_fds=[device], capture_output=True).returncode == 0]

        def mend():
            if mounted and mounted.pop():
                subprocess.run(["umount", "-i", "-c", "-l", folder], check=True)
                os.close(device)

        self.addCleanup(mend)
        if not mounted[0]:
            os.close(device)
            self.skipTest("mounting needs root")
        return mend

    def fill(self, window, name, urls):
        (self.scratch / name).mkdir()
        window.act("list", name)
        window.act("folder", self.scratch / name)
        window.act("add", "\n".join(urls))
        window.wait_for_counts(all=len(urls))

    def test_a_folder_that_hangs_during_a_run(self):
        gate = threading.Event()
        stuck_urls, stuck = self.publish(8, "stuck")
        other_urls, other = self.publish(5, "other")
        self.server.fallback = held(gate, echo_content)
        window = self.open_window()
        window.act("jobs", 2)
        self.fill(window, "stuck", stuck_urls)
        window.act("start")
        window.wait_for_counts(active=2)

        mend = self.hang(self.scratch / "stuck")
        gate.set()
        self.fill(window, "other", other_urls)
        window.act("start")
        window.wait_for_counts(done=5)
        self.assertEqual(read_tree(self.scratch / "other"), other)
        window.act("list", "stuck")
        window.find("The folder “.*/stuck” does not answer.*")

        mend()
        window.wait_for_counts(done=8)
        self.assertEqual(read_tree(self.scratch / "stuck"), stuck)

    def test_a_folder_that_hangs_at_launch(self):
        other_urls, other = self.publish(5, "other")
        window = self.open_window()
        self.fill(window, "stuck", self.publish(8, "stuck")[0])
        self.fill(window, "other", other_urls)
        window.close()

        mend = self.hang(self.scratch / "stuck")
        window = self.open_window()
        self.addCleanup(mend)
        window.act("start")
        window.wait_for_counts(done=5)
        self.assertEqual(read_tree(self.scratch / "other"), other)
        window.act("list", "stuck")
        window.find("The folder “.*/stuck” does not answer.*")
        mend()
        window.wait_for_counts(all=8)

    def test_200_idle_lists(self):
        ids = [str(uuid.UUID(int=number, version=4)) for number in range(200)]
        self.configure("glib-2.0/settings/keyfile", f"[org/example/Weir]\nlists={ids}\n")
        window = self.open_window()
        process = window.run.process.pid
        window.wait_for(lambda: len(list(self.home.rglob("window-*.queue"))) == len(ids))
        window.wait_for(lambda: len(os.listdir(f"/proc/{process}/task")) < 100, "few threads")
        if "libasan" not in open(f"/proc/{process}/maps").read():
            self.assertLess(window.run.peak_memory(), 300 << 20)
