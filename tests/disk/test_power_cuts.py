"""Shuts ext4 images down in mid-run. Like a power cut, that loses what had not reached them.

It needs root and loop devices, and runs only if WEIR_POWER_CUTS gives the number of cuts for each
test, as `./dev storm` does. WEIR_STORM_SEED fixes the points of the cuts.
"""

import fcntl
import os
import random
import signal
import struct
import subprocess
import time
import unittest

from command import CommandTest, wait_until
from handlers import File, content

CUTS = int(os.environ.get("WEIR_POWER_CUTS", 0))
SEED = os.environ.get("WEIR_STORM_SEED", "1")
FILES = 1500
EXT4_IOC_SHUTDOWN = 0x8004587D
# Neither writes the files' data. The first commits the journal, so the latest names survive.
KEEP_JOURNAL, LOSE_JOURNAL = 1, 2


class Disk:
    def __init__(self, image):
        self.image = image
        self.path = image.with_suffix("")
        self.path.mkdir()
        with open(image, "wb") as stream:
            stream.truncate(512 << 20)
        subprocess.run(["mkfs.ext4", "-q", image], check=True)

    def __enter__(self):
        if subprocess.run(["mount", "-o", "loop", self.image, self.path]).returncode != 0:
            raise unittest.SkipTest("loop devices cannot be mounted")
        return self

    def __exit__(self, *exception):
        subprocess.run(["umount", self.path], check=True)

    def shut_down(self, manner):
        descriptor = os.open(self.path, os.O_RDONLY)
        fcntl.ioctl(descriptor, EXT4_IOC_SHUTDOWN, struct.pack("I", manner))
        os.close(descriptor)

    def mount_again(self):
        self.__exit__()
        self.__enter__()


@unittest.skipUnless(CUTS and os.geteuid() == 0, "./dev storm runs this, as root")
class PowerCuts(CommandTest):
    def setUp(self):
        super().setUp()
        self.draw = random.Random(f"{SEED}/{self.id()}")
        self.disk = self.enterContext(Disk(self.scratch / "files-disk.img"))
        self.other_disk = self.enterContext(Disk(self.scratch / "queue-disk.img"))

    def publish_version(self, version):
        """Most files are named by their URL, some by the server, and a few are large."""
        files, urls = {}, []
        for number in range(FILES):
            name = f"{number}.bin"
            size = 600_000 if number % 100 == 0 else 3000 + version
            files[name] = content((number, version), size)
            named = {"Content-Disposition": f"attachment; filename={name}"}
            urls.append(self.server.route(f"/get?id={number}", File(files[name], named))
                        if number % 10 == 5 else self.server.route(f"/{name}", File(files[name])))
        self.list = self.write_list(urls)
        return files

    def cut_power(self, *arguments):
        """Weir either stands still while the disks go, or meets their errors for a moment."""
        goal = len(self.server.requests) + self.draw.randrange(1, FILES)
        run = self.start(*arguments)
        wait_until(lambda: len(self.server.requests) >= goal or run.status is not None)
        stands_still = self.draw.random() < 0.6
        if stands_still:
            run.process.send_signal(signal.SIGSTOP)
        disks = self.draw.choice([[self.disk, self.other_disk]] * 2 + [[self.disk]])
        for disk in disks:
            disk.shut_down(self.draw.choice([KEEP_JOURNAL, KEEP_JOURNAL, LOSE_JOURNAL]))
        time.sleep(0 if stands_still else self.draw.uniform(0, 0.7))
        run.dispose()
        for disk in disks:
            disk.mount_again()

    def check(self, queue_disk, is_update):
        for number in range(CUTS):
            self.folder = self.disk.path / f"files{number}"
            self.folder.mkdir()
            queue = ("--queue", queue_disk.path / f"{number}.queue")
            files = self.publish_version(1)
            arguments = [*queue, "-j", 16, "-i", self.list]
            if is_update:
                self.weir(*arguments)
                files = self.publish_version(2)
                arguments.append("--update")
            os.sync()

            self.cut_power(*arguments)
            self.assertNotIn("changed on disk", self.weir(*arguments).stdout)
            self.assert_files(files)
            self.assertIn(f"{FILES} intact", self.weir(*queue, "--verify").stderr.replace(",", ""))
            subprocess.run(["rm", "-r", self.folder], check=True)

    def test_first_run_with_the_queue_on_the_same_disk(self):
        self.check(self.disk, is_update=False)

    def test_first_run_with_the_queue_on_another_disk(self):
        self.check(self.other_disk, is_update=False)

    def test_update_with_the_queue_on_the_same_disk(self):
        self.check(self.disk, is_update=True)

    def test_update_with_the_queue_on_another_disk(self):
        self.check(self.other_disk, is_update=True)
