"""The frame of the window: what stays in place, and how a list is said to stand."""

from handlers import File
from window import BUTTONS, WindowTest


class Frame(WindowTest):
    def test_the_pane_folds_and_remembers_that(self):
        window = self.open_window(self.server.add("/a.bin", b"a"))
        window.find("Log", "text")
        self.assertEqual(window.find_all("Speed|Hosts", *BUTTONS), [])
        window.click("Fold the Bottom Pane")
        window.wait_until_gone("Log", "text")
        window.close()

        window = self.open_window()
        window.find("Unfold the Bottom Pane")
        window.click("Log")
        window.find("Log", "text")
        window.resize(360, 640)
        window.wait_until_gone("Log", "text")
        window.wait_for(window.focus)
        window.press("F9")
        window.find("Log", "text")

    def test_one_message_shows_at_a_time(self):
        window = self.open_window()
        window.act("add", f"A title\n{self.server.add('/a.bin', b'a')}")
        window.find("1 added, .*")
        window.act("verify")
        window.find("Nothing was checked.*")
        self.assertEqual(window.find_all("1 added, .*"), [])
        window.click("Dismiss")
        window.find("1 added, .*")

    def test_a_list_can_do_without_a_record(self):
        window = self.open_window(self.server.add("/a.bin", b"a"))
        window.open_properties("Files")
        switch = window.find("Keep a Record in the Folder", "check box", "switch")
        for count in 1, 2:
            switch.queryAction().doAction(0)
            window.wait_for(lambda: window.has_state(switch, "CHECKED") == (count == 2))
            window.act("add", self.server.add(f"/{count}.bin", b"x"))
            window.act("start")
            window.wait_for_counts(done=count + 1)
            window.find("Finished")
            self.assertEqual((self.folder / ".weir").exists(), count == 2)
        window.close()
        self.assertIn("a.bin", "".join(path.read_text()
                                       for path in self.folder.glob(".weir/*.jsonl")))


class Steadiness(WindowTest):
    def test_nothing_moves_and_columns_stay_columns(self):
        other = self.serve("127.0.0.2")
        window = self.open_window(self.server.route("/a.bin", lambda request: request.stall()))
        window.resize(700, 720)
        window.wait_for(lambda: window.size() == (700, 720))
        window.wait_for_row("a.bin")
        window.wait_for_paint()
        self.assertEqual(window.find_all("Sort by Host"), [])

        def places():
            view = window.find("Downloads", "list")
            return [window.box(node) for node in (window.find("Sort by Status"),
                                                  window.find("At once", "spin button"), view[0])]

        before = places()
        window.act("add", f"A title\n{other.url('/missing')}")
        window.act("start")
        window.wait_for_counts(active=1, failed=1)
        window.select(0)
        for name in "1 added, .*", "Sort by Host", "Cancel Selected":
            window.find(name)
        self.assertEqual(window.find_all("Start Selected|Retry Failed|Remove from List"), [])
        window.wait_for(lambda: places() == before, "the same places")

    def test_a_phone_has_rows_in_most_of_the_window(self):
        window = self.open_window(self.server.route("/a.bin", lambda request: request.stall()))
        window.act("start")
        window.resize(360, 640)
        window.find("Filter")
        window.find("At once", "label")
        window.wait_for(lambda: window.box(window.find("Downloads", "list"))[3] > 400, "room")
        window.click("Cancel")
        window.find("Stopped")


class Standing(WindowTest):
    def test_a_cancelled_run_is_stopped_where_it_was(self):
        file = File(bytes(500_000))
        window = self.open_window(self.server.route("/a.bin", file.stalled(100_000)))
        window.act("start")
        self.wait_for_part(window.run, "a.bin", 100_000)
        window.click("Cancel")
        window.find("Stopped")
        window.find(r"0 of 1 · 100\.0.kB of 500\.0.kB")
        self.assertAlmostEqual(window.find("Overall progress").queryValue().currentValue, 0.2)
        window.find("Stopped 1")
        self.assertEqual(window.find_all("Retry Failed|.*1 failed.*|Failed 1"), [])

    def test_the_sidebar_remembers_and_start_all_resumes(self):
        window = self.open_window(self.server.add("/a.bin", b"a"))
        window.act("start")
        window.act("list", "Gone")
        standing = window.find("First List, Up to date · .*").name
        window.act("add", self.server.url("/missing"))
        window.act("start")
        for name in "One", "Two":
            window.act("list", name)
            window.act("add", self.server.add(f"/{name}.bin", b"x"))
            window.find(f"{name}, Ready to start")
        window.close()

        window = self.open_window()
        for name in standing, "Gone, 1 not found", "One, Ready to start", "Two, Ready to start":
            window.find(name)
        window.click("Start All")
        for name in "One", "Two":
            window.find(f"{name}, Up to date · .*")

        window.point_and_click(window.find("Gone, .*"))
        window.wait_for_counts(failed=1)
        window.press("shift+F10")
        window.wait_for_menu()
        window.press("o")
        window.wait_until_gone("Gone, .*")

    def test_the_sidebar_scrolls_to_a_new_list(self):
        window = self.open_window()
        for number in range(16):
            window.act("list", f"L{number}")
        row = window.find("L15, Empty")
        window.wait_for(lambda: 0 < window.box(row)[1] < window.size()[1] - 40, "the new row")
