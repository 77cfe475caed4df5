"""Starting, closing, being killed, and the demo."""

import os
import threading

from command import wait_until
from desktop import APP_ID, WEIR, desktop
from handlers import File, content, in_turn
from window import Window, WindowTest


class Lifetime(WindowTest):
    def start_half_a_file(self):
        self.body = content(1, 3_000_000)
        file = File(self.body)
        window = self.open_window(
            self.server.add("/done.bin", b"done"),
            self.server.route("/half.bin", in_turn(file.held(2_500_000, threading.Event()), file)),
        )
        window.click("Start")
        window.wait_for_counts(done=1, active=1)
        window.wait_for_row(r"half\.bin, .*2\.5.MB of")
        return window

    def assert_continues(self):
        window = self.open_window()
        window.wait_for_counts(done=1, waiting=1)
        window.wait_for_row(r"done\.bin, .*Completed")
        window.click("Start")
        window.wait_for_counts(done=2)
        self.assert_files({"done.bin": b"done", "half.bin": self.body})
        self.assertEqual(len(self.server.requests_for("/done.bin")), 1)
        self.assertIn("Range", self.server.requests_for("/half.bin")[1].headers)

    def test_reopens_after_kill(self):
        self.start_half_a_file().run.kill()
        self.assert_continues()

    def test_closing_asks_and_loses_nothing(self):
        window = self.start_half_a_file()
        window.press("ctrl+q")
        window.find("Stop and Close")
        window.press("Escape")
        window.wait_until_gone("Stop and Close")
        self.assertEqual(self.server.active, 1)
        window.wait_for(window.focus)
        window.press("ctrl+q")
        window.click("Stop and Close")
        window.wait_for_exit()
        self.assert_continues()

    def test_remembers_size_and_settings(self):
        window = self.open_window()
        window.act("jobs", 17)
        window.resize(700, 650)
        window.wait_for(lambda: window.size() == (700, 650) and window.jobs == 17)
        window.close()
        window = self.open_window()
        self.assertEqual((window.size(), window.jobs), ((700, 650), 17))

    def test_second_launch_adds_to_the_first(self):
        window = self.open_window()
        self.write_list([self.server.add("/listed.bin", b"listed")])
        signed = self.server.add("/a/../%7eb.bin?sig=%2f", b"signed")
        self.spawn([WEIR, "list.txt", signed], cwd=self.scratch).wait(0)
        window.act("start")
        window.wait_for_counts(done=2)
        self.assert_files({"listed.bin": b"listed", "~b.bin": b"signed"})

    def test_actions_wait_for_the_queue(self):
        queue = self.home / ".local/state/weir/window.queue"
        queue.parent.mkdir(parents=True)
        stalled = self.serve().route("/stalled.bin", lambda request: request.stall())
        holder = self.start("--queue", queue, "-d", self.scratch / "other", stalled)
        holder.wait_for(lambda: holder.urls("Downloading"))

        run = self.spawn([WEIR, "--gapplication-service"])
        desktop().run("gdbus", "wait", "--session", APP_ID)
        url = self.server.add("/a.bin", b"a")
        desktop().run("gapplication", "action", APP_ID, "add", repr(url))
        window = Window(run)
        self.addCleanup(window.close)
        window.act("start")
        window.find("Could Not Open the List")
        holder.kill()
        window.click("Try Again")
        window.wait_for_counts(done=1)
        self.assert_files({"a.bin": b"a"})

    def test_demo_leaves_the_users_things_alone(self):
        window = self.open_window(self.server.add("/mine.bin", b"mine"))
        window.wait_for_counts(all=1)
        self.spawn([WEIR, "--demo"]).wait(0)
        window.wait_for(lambda: window.counts().get("all", 0) > 50)
        self.assertEqual(window.jobs, 3)
        window.act("jobs", 20)
        window.wait_for(lambda: window.logged("Completed") and window.jobs == 20)
        [temporary] = self.home.glob("weir-demo-*")
        self.assertTrue(os.listdir(temporary))

        window.click("End Demo")
        window.wait_for_counts(all=1, waiting=1)
        wait_until(lambda: not temporary.exists(), "the demo's folder to go")
        self.assertEqual((window.jobs, window.text("Log")), (6, ""))
        self.assert_files({})

    def test_urls_added_during_the_demo_are_the_users(self):
        window = self.open_window()
        window.click("Try a Demo")
        window.find("End Demo")
        window.act("add", self.server.add("/mine.bin", b"mine"))
        window.act("start")
        window.wait_for_counts(all=1, done=1)
        self.assert_files({"mine.bin": b"mine"})

    def test_quitting_in_the_demo_leaves_nothing(self):
        window = self.open_window("--demo")
        window.wait_for(lambda: window.logged("Downloading"))
        window.close()
        self.assertEqual(list(self.home.glob("weir-demo-*")), [])
