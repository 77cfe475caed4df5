"""The window's frame: the bottom pane, the one message, and a list's Properties."""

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
