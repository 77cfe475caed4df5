"""A full, read-only or vanished folder ends the run with one message, and fails no row."""

import os
import shutil
import subprocess
import threading
from pathlib import Path

from command import WEIR_CLI, CommandTest, read_tree
from handlers import File, content, echo_content, held


class FolderTest(CommandTest):
    def assert_one_message(self, run, word):
        self.assertEqual((run.stdout + run.stderr).count(word), 1, run)
        self.assertEqual(run.log("Failed"), [])

    def require(self, *command):
        if not shutil.which(command[0]) or self.spawn(command).wait(None).status != 0:
            self.skipTest(f"{command[0]} is missing or not permitted here")


class SmallDisk(FolderTest):
    """The folder is a small file system, mounted in a namespace that needs no privileges."""

    def setUp(self):
        super().setUp()
        mount = ("unshare", "--map-root-user", "--mount", "sh", "-c")
        self.require(*mount, 'mount -t tmpfs tmpfs "$0"', self.folder)
        script = 'mount -t tmpfs -o size=1m tmpfs "$0" && echo ready && read -r line'
        holder = self.spawn([*mount, script, self.folder], stdin=subprocess.PIPE)
        self.addCleanup(holder.process.stdin.close)
        holder.wait_for(lambda: holder.stdout)
        self.holder = holder.process.pid

    def enter(self, *command):
        enter = ("nsenter", "--target", self.holder, "--user", "--mount", "--preserve-credentials")
        return self.spawn([*enter, *command])

    def inside(self, *command, status=0):
        return self.enter(*command).wait(status)

    def remount(self, options):
        self.inside("mount", "--options-mode=ignore", "-o", f"remount,{options}", self.folder)

    def files(self):
        return read_tree(Path(f"/proc/{self.holder}/root{self.folder}"))

    def assert_stops_until_mended(self, word, mended):
        files = {f"{number}.bin": content(number, 300_000) for number in range(12)}
        urls = [self.server.route(f"/{name}", File(body)) for name, body in files.items()]
        command = (WEIR_CLI, "-j", 2, "-d", self.folder, *urls)
        self.assert_one_message(self.inside(*command, status=1), word)
        for name, body in self.files().items():
            self.assertTrue(name.endswith(".part") or body == files[name], name)
        self.remount(mended)
        self.inside(*command)
        self.assert_files(files)

    def test_full(self):
        self.assert_stops_until_mended("is full", "size=16m")

    def test_out_of_inodes(self):
        self.remount("size=16m,nr_inodes=4")
        self.assert_stops_until_mended("is full", "nr_inodes=100")

    def test_read_only(self):
        self.remount("ro")
        self.assert_stops_until_mended("read-only", "rw,size=16m")

    def test_a_file_that_cannot_fit_is_set_aside(self):
        self.remount("size=8m")
        urls, files = self.publish(50)
        large = [self.server.add(f"/{size}-{n}.bin", bytes(size << 20))
                 for n, size in enumerate((12, 5, 5))]
        run = self.inside(WEIR_CLI, "-d", self.folder, *large, *urls, status=1)
        self.assertEqual(len(run.urls("Failed")), 2)
        self.assertIn("too large", run.reasons("Failed")[large[0]])
        self.assertEqual(len(self.files()), len(files) + 1)

    def test_unmounted_during_the_run(self):
        urls, _ = self.publish(50)
        gate = threading.Event()
        self.server.fallback = held(gate, echo_content)
        run = self.enter(WEIR_CLI, "-d", self.folder, *urls)
        self.server.wait_for(lambda: self.server.active)
        self.inside("umount", "--lazy", self.folder)
        gate.set()
        self.assert_one_message(run.wait(1), "is gone")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_full_disk_under_the_queue(self):
        urls, _ = self.publish(50)
        padded = self.write_list(f"{url}?{'x' * 1000}{n}" for url in urls for n in range(50))
        run = self.inside(WEIR_CLI, "--queue", self.folder / "queue", "-d", self.scratch / "out",
                          "-i", padded, status=1)
        self.assert_one_message(run, "is full")


class Folder(FolderTest):
    def test_no_permission(self):
        as_user = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else ["env"]
        self.folder.chmod(0o555)
        self.require(*as_user, "test", "!", "-w", self.folder)
        urls, files = self.publish(20)
        self.assert_one_message(self.spawn([*as_user, WEIR_CLI, *urls]).wait(1), "read-only")
        self.folder.chmod(0o755)
        self.weir(*urls)
        self.assert_files(files)

    def test_gone_during_the_run(self):
        urls, files = self.publish(20)
        gate = threading.Event()
        self.server.fallback = held(gate, echo_content)
        self.server.route("/file0.bin", File(files["file0.bin"]).held(1500, gate))
        run = self.start("-d", self.folder, *urls, cwd=self.scratch)
        self.wait_for_part(run, "file0.bin", 0)
        shutil.rmtree(self.folder)
        gate.set()
        self.assert_one_message(run.wait(1), "is gone")
        self.assertEqual(run.urls("Completed"), [])
        self.assertFalse(self.folder.exists())
        self.weir("-d", self.folder, *urls, cwd=self.scratch)
        self.assert_files(files)

    def test_file_in_place_of_the_folder(self):
        run = self.weir("-d", self.write("plain", "mine"), self.server.add("/a", b"a"), status=None)
        self.assertIn(run.status, (1, 2))
        self.assertIn("plain", run.stderr)
        self.assertEqual((self.scratch / "plain").read_text(), "mine")
