"""The window and the command take over each other's folders."""

import os
import shutil
import signal
import threading

import services
from command import WEIR_CLI, read_tree
from desktop import desktop
from handlers import File, content, held
from window import WindowTest

TREE = {name: content(name) for name in ("a.nc", "b.nc", "c.txt")}
NEWER = content("newer", 1500)
LARGE = content("large", 3_000_000)
HALF = 2_000_000


class HalfWay(WindowTest):
    """One program has saved three files and a part of a fourth."""

    def setUp(self):
        super().setUp()
        urls, self.small = self.publish(3)
        self.large = self.server.route("/large.bin", File(LARGE).stalled(HALF))
        self.list = self.write_list([*urls, self.large])

    def stop_command(self, how):
        run = self.start("-i", self.list, "-j", 1, "--split", 1)
        self.wait_for_part(run, "large.bin", HALF)
        self.stop(run, how)

    def stop_window(self, how):
        window = self.open_window(self.list)
        window.act("start")
        window.wait_for_counts(done=3)
        self.wait_for_part(window.run, "large.bin", HALF)
        self.stop(window.run, how)

    def stop(self, run, how):
        # A killed program leaves only what it had made durable, and noted in the record.
        if how == signal.SIGKILL:
            run.wait_for(lambda: all(name in self.read_record() for name in (*self.small, "large")))
        run.process.send_signal(how)
        run.process.wait()
        self.server.route("/large.bin", File(LARGE))
        self.server.requests.clear()

    def read_record(self):
        try:
            return b"".join(read_tree(self.folder / ".weir").values()).decode()
        except FileNotFoundError:
            return ""

    def finish_in_window(self):
        window = self.open_window(self.list)
        window.act("start")
        window.wait_for_counts(all=4, done=4)

    def assert_continued(self):
        self.assert_files({**self.small, "large.bin": LARGE})
        self.assertEqual({request.target for request in self.server.requests}, {"/large.bin"})
        self.assertRegex(self.server.requests[0].headers.get("Range", ""), "bytes=[1-9]")

    def test_the_window_continues_a_stopped_command(self):
        self.stop_command(signal.SIGINT)
        self.finish_in_window()
        self.assert_continued()

    def test_the_window_continues_a_killed_command(self):
        self.stop_command(signal.SIGKILL)
        self.finish_in_window()
        self.assert_continued()

    def test_the_command_continues_a_closed_window(self):
        self.stop_window(signal.SIGTERM)
        self.weir("-i", self.list)
        self.assert_continued()

    def test_the_command_continues_a_killed_window(self):
        self.stop_window(signal.SIGKILL)
        self.weir("-i", self.list)
        self.assert_continued()


class FolderAsList(WindowTest):
    def setUp(self):
        super().setUp()
        services.index(self.server, TREE)
        self.address = self.server.url("/pub/set/")
        self.data = self.scratch / "R&D <data>"

    def lists(self):
        return list((self.home / ".local/state/weir").glob("window*.queue"))

    def test_a_copy_opens_offline_and_updates(self):
        self.excuse_leaks()
        self.weir("-r", self.address)
        shutil.copytree(self.folder, self.data)
        self.server.requests.clear()
        window = self.open_window()
        window.choose_from_menu("Main Menu", "i")
        window.choose_file("Open Folder as List", self.data)
        window.wait_for_counts(all=3, done=3)
        window.find("R&D <data>", "label")
        self.assertEqual(self.server.requests, [])

        services.index(self.server, {**TREE, "a.nc": NEWER})
        window.act("list", "")
        window.act("open-folder", f"{self.data}/")
        window.act("update")
        window.find("1 changed, 2 unchanged")
        self.assertEqual(read_tree(self.data), services.under("set/", {**TREE, "a.nc": NEWER}))
        self.assert_files(services.under("set/", TREE))
        self.assertEqual(len(self.lists()), 2)

    def test_other_folders_are_refused_without_a_trace(self):
        self.data.mkdir()
        window = self.open_window()
        for path, message in ((self.data, ".*R&D <data>” has no record.*"),
                              (self.data / "none", "There is no folder.*"),
                              (self.write("file", ""), "There is no folder.*")):
            window.act("open-folder", path)
            window.find(message)
            window.click("Close|OK")
            window.wait_until_gone(message)
        self.assertEqual(list(self.data.iterdir()), [])
        self.assertEqual(len(self.lists()), 1)

    def test_it_follows_a_command_that_is_still_working(self):
        gate = threading.Event()
        self.server.route("/pub/set/c.txt", held(gate, File(TREE["c.txt"])))
        run = self.start("-d", self.data, "-r", self.address)
        run.wait_for(lambda: len(run.urls("Completed")) == 2)
        window = self.open_window()
        window.act("open-folder", self.data)
        window.wait_for_counts(done=2)
        gate.set()
        run.wait(0)
        window.wait_for_counts(done=3)
        window.act("start")
        window.wait_for_counts(all=3, done=3)
        self.assertEqual(read_tree(self.data), services.under("set/", TREE))
        self.assertEqual(len(self.server.requests_for("/pub/set/c.txt")), 1)

    def test_it_finishes_what_a_stopped_command_began(self):
        services.index(self.server, {**TREE, "large.bin": LARGE})
        self.server.route("/pub/set/large.bin", File(LARGE).stalled(HALF))
        run = self.start("-r", self.address, "--split", 1)
        self.wait_for_part(run, "set/large.bin", HALF)
        run.wait_for(lambda: len(run.urls("Completed")) == 3)
        run.process.send_signal(signal.SIGINT)
        run.process.wait()
        self.server.route("/pub/set/large.bin", File(LARGE))
        window = self.open_window()
        window.act("open-folder", self.folder)
        window.find("3 files saved so far")
        window.act("start")
        window.wait_for_counts(all=4, done=4)
        self.assert_files(services.under("set/", {**TREE, "large.bin": LARGE}))
        self.assertEqual(self.server.requests_for("/pub/set/large.bin")[1].headers["Range"],
                         f"bytes={HALF}-")
        self.assertEqual(len(self.lists()), 1)

    def test_files_that_follow_save_to_are_found(self):
        window = self.open_window()
        window.act("add-source", self.address)
        window.act("start")
        window.wait_for_counts(all=3, done=3)
        window.find("Finished")
        self.data.mkdir()
        window.act("folder", self.data)
        window.find(".*R&D <data>.*")
        (self.folder / "set").rename(self.data / "set")
        window.act("verify")
        window.find("3 intact, 0 damaged, 0 missing")
        window.act("update")
        window.find("3 unchanged")
        self.assertEqual(read_tree(self.data), services.under("set/", TREE))
        self.assert_files({})


class CopyAsCommand(WindowTest):
    def setUp(self):
        super().setUp()
        self.excuse_leaks()
        services.index(self.server, TREE)
        self.address = self.server.url("/pub/set/")

    def copy(self, window):
        window.export("Copy as Command")
        window.find("Command copied")
        return window.wait_for(lambda: (text := desktop().paste()).startswith("weir-cli") and text)

    def run_as_cron_does(self, line):
        self.assertNotRegex(line, r"\n|(?<!\\)%")
        return self.spawn(["sh", "-c", line.replace(r"\%", "%")], cwd=self.home,
                          env={"PATH": f"{WEIR_CLI.parent}:{os.environ['PATH']}"}).wait(0)

    def choose(self, window, pattern):
        window.choose_from_menu("More Ways to Add", "u")
        window.wait_for_focus("URLs")
        window.type(self.address)
        window.press("ctrl+Return")
        window.find("3 files.*")
        window.find("Pattern").queryEditableText().setTextContents(pattern)
        window.find(r"\d of 3 files.*")
        window.click("Download")
        window.wait_until_gone("Pattern")

    def test_the_line_updates_the_same_folder(self):
        self.folder = self.scratch / os.fsdecode(b"it's 100% \xe9")
        self.folder.mkdir()
        window = self.open_window()
        window.act("folder", self.folder.as_uri())
        window.act("add-source", self.address)
        window.act("start")
        window.wait_for_counts(all=3, done=3)
        line = self.copy(window)
        services.index(self.server, {**TREE, "a.nc": NEWER})
        self.assertEqual(self.run_as_cron_does(line).urls("Completed"), [f"{self.address}a.nc"])
        self.assert_files(services.under("set/", {**TREE, "a.nc": NEWER}))

    def test_choices_add_up(self):
        window = self.open_window()
        self.choose(window, "*.nc")
        window.wait_for_counts(all=2, done=2)
        self.choose(window, "*.txt")
        window.wait_for_counts(all=3, done=3)
        window.find("Finished")
        services.index(self.server, {**TREE, "a.nc": NEWER, "d.pdf": b"unwanted"})
        window.act("update")
        window.find("1 changed, 2 unchanged")
        self.assert_files(services.under("set/", {**TREE, "a.nc": NEWER}))

        latest = {**TREE, "a.nc": content("newest", 900), "e.nc": b"new", "e.txt": b"new too"}
        services.index(self.server, {**latest, "d.pdf": b"unwanted"})
        self.run_as_cron_does(self.copy(window))
        self.assert_files(services.under("set/", latest))
