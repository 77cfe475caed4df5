"""Several lists in one window."""

import os
import threading

from command import WEIR_CLI, read_tree
from desktop import desktop
from handlers import content, delayed, echo_content, held, status
from window import WindowTest


class Lists(WindowTest):
    def fill(self, window, name, urls, folder=None):
        window.act("list", name)
        if folder is not None:
            folder.mkdir(exist_ok=True)
            window.act("folder", folder)
        window.act("add", "\n".join(urls))
        window.wait_for_counts(all=len(urls))

    def test_each_has_its_own_folder_and_start(self):
        window = self.open_window()
        first_urls, first = self.publish(5, "first")
        second_urls, second = self.publish(3, "second")
        self.fill(window, "One", first_urls, self.scratch / "one")
        self.fill(window, "Two <b>", second_urls, self.scratch / "two")
        window.click("Start")
        window.wait_for_counts(done=3)
        self.assertEqual(len(self.server.requests), 3)
        window.close()

        window = self.open_window()
        window.wait_for_counts(all=3, done=3)
        window.find("Two <b>", "label")
        window.press("alt+Prior")
        window.wait_for_counts(all=5, waiting=5)
        window.click("Start")
        window.wait_for_counts(done=5)
        self.assertEqual(read_tree(self.scratch / "one"), first)
        self.assertEqual(read_tree(self.scratch / "two"), second)

    def test_they_share_the_limit_and_take_turns(self):
        gate = threading.Event()
        window = self.open_window()
        window.act("jobs", 4)
        first_urls, first = self.publish(1000, "first")
        second_urls, second = self.publish(6, "second")
        second_urls.append(self.server.route("/forbidden.bin", status(403)))
        self.server.fallback = held(gate, echo_content)
        for number in range(10, 1000):
            self.server.route(f"/first{number}.bin", delayed(1, echo_content))

        self.fill(window, "One", first_urls)
        window.act("start")
        window.wait_for_counts(active=4)
        self.fill(window, "Two", second_urls)
        window.act("start")
        window.find("Pause")
        gate.set()
        window.wait_for_counts(done=6, failed=1)
        window.find("Finished", "label")
        self.assertEqual(self.server.peak, 4)
        self.assertLessEqual(second.items(), self.files().items())

    def test_one_ends_while_another_holds_every_slot(self):
        gate = threading.Event()
        self.server.fallback = lambda request: request.stall()
        window = self.open_window()
        window.act("jobs", 2)
        self.fill(window, "One", [self.server.route("/a.bin", held(gate, echo_content))])
        window.act("start")
        self.fill(window, "Two", [self.server.url(f"/{i}.bin") for i in range(5)])
        window.act("start")
        self.server.wait_for(lambda: self.server.active == 2)
        gate.set()
        window.act("list", "One")
        window.find("Finished", "label")

    def test_two_in_one_folder_keep_their_names_apart(self):
        gate = threading.Event()
        self.server.fallback = held(gate, echo_content)
        window = self.open_window()
        window.act("jobs", 20)
        for name in "one", "two":
            self.fill(window, name, [self.server.url(f"/{name}/{i}.bin") for i in range(8)])
            window.act("start")
        self.server.wait_for(lambda: self.server.active == 16)
        gate.set()
        for name in "one", "two":
            window.act("list", name)
            window.wait_for_counts(done=8)
        self.assertCountEqual(self.files().values(), [content(f"/{name}/{i}.bin")
                                                      for name in ("one", "two") for i in range(8)])

    def test_rename_remove_and_undo(self):
        window = self.open_window(self.server.add("/mine.bin", b"mine"))
        window.wait_for_counts(all=1)
        window.press("ctrl+t")
        window.answer("Name", "Reads")
        window.find("Reads", "label")
        urls, files = self.publish(2)
        self.fill(window, "Reads", urls)
        window.act("start")
        window.wait_for_counts(done=2)

        window.open_properties("General")
        window.wait_for_dialog()
        window.point_and_click(window.find("Name", "text", "entry"))
        window.press("ctrl+a")
        window.type("First List")
        window.find("Another list has that name.")
        window.press("ctrl+a")
        window.type("Genomes")
        window.press("Escape")
        window.wait_until_gone("Reads", "label")

        window.choose_for_list("o")
        window.wait_for_counts(all=1)
        window.click("Undo")
        window.wait_for_counts(all=2, done=2)
        window.choose_for_list("o")
        window.wait_for_counts(all=1)
        window.close()

        window = self.open_window()
        window.wait_for_counts(all=1)
        self.assertEqual(window.find_all("Genomes|Lists"), [])
        self.assertEqual(list(self.home.glob(".local/state/weir/window-*")), [])
        self.assertEqual(read_tree(self.folder / "Reads"), files)

    def test_undo_lets_a_removed_list_run_on(self):
        gate = threading.Event()
        urls, files = self.publish(3)
        self.server.fallback = held(gate, echo_content)
        window = self.open_window()
        window.act("jobs", 1)
        self.fill(window, "Reads", urls)
        window.act("start")
        window.wait_for_counts(active=1)
        window.choose_for_list("o")
        window.click("Undo")
        gate.set()
        window.wait_for_counts(done=3)
        self.assert_files(files)

    def test_a_header_stays_with_its_list_and_hosts(self):
        other = self.serve("127.0.0.2")
        window = self.open_window()
        self.fill(window, "One", [self.server.add("/a.bin", b"a"), other.add("/b.bin", b"b")])
        window.add_header("X-Token: t0ken", "127.0.0.1")
        window.act("start")
        window.wait_for_counts(done=2)
        self.fill(window, "Two", [self.server.add(f"/{name}.bin", b"x") for name in "cde"])
        window.act("start")
        window.wait_for_counts(done=3)
        self.assertEqual([(r.target, r.headers["X-Token"])
                          for r in self.server.requests + other.requests if "X-Token" in r.headers],
                         [("/a.bin", "t0ken")])

    def test_copy_as_command_does_the_same_without_the_secret(self):
        self.excuse_leaks()
        netrc, jar = self.write("logins", ""), self.write("it's a jar.txt", "")
        self.configure("glib-2.0/settings/keyfile",
                       f"[org/example/Weir]\nnetrc-file='{netrc}'\ncookie-file=\"{jar}\"\n"
                       "limit-rate=900\nwait=0.01\nsplit=2\nexisting='skip'\nper-host=3\n")
        urls, files = self.publish(3, "a$b'")
        window = self.open_window(*urls)
        window.wait_for_counts(all=3)
        window.add_header("X-Token: t0ken", "127.0.0.1")
        window.export("Copy as Command")
        line = window.wait_for(lambda: (text := desktop().paste()).startswith("weir-cli") and text)
        self.assertNotIn("t0ken", line)

        self.spawn(["sh", "-c", line], cwd=self.scratch, env={
            "PATH": f"{WEIR_CLI.parent}:{os.environ['PATH']}", "WEIR_HEADER_1": "other"}).wait(0)
        self.assert_files(files)
        self.assertEqual([r.headers["X-Token"] for r in self.server.requests], ["other"] * 3)
