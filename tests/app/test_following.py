"""A list's sources and history, checking before an update, and moving to another folder."""

import os
import shutil
import tempfile
from pathlib import Path

import services
from handlers import content
from window import WindowTest, role

TREE = {name: content(name) for name in ("a.nc", "b.nc", "c.nc", "sub/<d>.nc", "e.txt")}
CHOSEN = {name: body for name, body in TREE.items() if name.endswith(".nc")}
MINE, THEIRS = b"my edit", content("theirs", 1500)


class Following(WindowTest):
    """The command has fetched the .nc files, and the window has opened its folder."""

    def setUp(self):
        super().setUp()
        services.index(self.server, TREE)
        self.address = self.server.url("/pub/set/")
        self.weir("-r", self.address, "--include", "*.nc")
        self.window = self.open_window()
        self.window.act("open-folder", self.folder)
        self.window.wait_for_counts(all=4, done=4)

    def assert_set(self, files):
        self.assert_files(services.under("set/", files))

    def check(self):
        self.window.choose_for_list("u")

    def choose(self, row, choice, key):
        self.window.click(f"{row}: .*")
        self.window.wait_for(lambda: role(self.window.focus() or self.window.root) == "list item")
        self.window.press(key, "Return")
        self.window.find(f"{row}: {choice}")

    def test_more_files_are_chosen_later(self):
        window = self.window
        window.click("Sources")
        window.choose_from_menu("Actions for http.*", "f")
        window.find("The files that you chose before stay chosen.")
        window.find("4 of 5 files.*")
        window.find("Pattern").queryEditableText().setTextContents("*.txt")
        window.wait_until_gone("4 of 5 files.*")
        window.click("Download")
        window.wait_for_counts(all=5, done=5)
        window.find(r"http.*, \*\.nc; \*\.txt · 5 files, .*", "list item")
        self.assert_set(TREE)

    def test_a_ticked_type_joins_the_pattern(self):
        window = self.window
        window.click("Sources")
        window.choose_from_menu("Actions for http.*", "f")
        window.find("4 of 5 files.*")
        window.point_and_click(window.find("txt", "check box"))
        window.wait_until_gone("4 of 5 files.*")
        window.click("Download")
        window.wait_for_counts(all=5, done=5)
        window.find(r"http.*, \*\.nc, \*\.txt · 5 files, .*", "list item")

    def test_a_removed_source_is_asked_by_neither_program(self):
        window = self.window
        window.click("Sources")
        window.find(rf"{self.address}, \*\.nc · 4 files, .* · Checked \w+ at .*", "list item")
        window.choose_from_menu("Actions for http.*", "r")
        window.click("Undo")
        window.wait_for_counts(all=4, done=4)
        self.assertEqual(self.weir("--update", "--json").events("summary")[0]["unchanged"], 4)

        window.choose_from_menu("Actions for http.*", "r")
        window.wait_until_gone("Sources", "toggle button")
        self.server.requests.clear()
        self.assertIn("knows nothing", self.weir("--update", status=2).stderr)
        self.assertEqual(self.server.requests, [])
        self.assert_set(CHOSEN)

    def test_a_check_shows_what_it_found_and_fetches_when_told(self):
        window = self.window
        served = {**CHOSEN, "a.nc": THEIRS, "b.nc": THEIRS, "c.nc": THEIRS, "<b>.nc": b"new"}
        services.index(self.server, served)
        for name in "a.nc", "b.nc":
            (self.folder / "set" / name).write_bytes(MINE)
        before = self.files()
        self.check()
        window.find(r"4 files to fetch, .*4\.5.kB · .* free")
        window.find("1 Changed File")
        window.click("Not Now")
        window.wait_until_gone("Not Now")
        self.assertEqual(self.files(), before)

        window.click("Review…")
        window.wait_for_focus("Not Now")
        window.tab_to("1 New File")
        window.press("space")
        window.find("set/<b>.nc", "label")
        self.choose("All 2 Conflicts", "Keep Mine", "Down")
        self.choose("set/b.nc", "Use the Server’s", "End")
        window.click("Update")
        window.find("1 new, 2 changed, 1 unchanged, 1 edited", "label")
        self.assert_set({**served, "a.nc": MINE, "b.nc.mismatch": MINE})

        window.click("History")
        window.find("Update .*, 1 new, 2 changed, .* · 4.5.kB in .*", "list item")
        window.find("Download .*, 4 completed · .* · by weir-cli", "list item")

    def test_a_missing_file_has_the_size_that_it_had(self):
        window = self.window
        self.server.add("/plain.bin", content("plain", 3000))
        window.act("add", self.server.url("/plain.bin"))
        window.act("start")
        window.wait_for_counts(done=5)
        window.find("Finished|Up to date", "label")
        (self.folder / "plain.bin").unlink()
        self.check()
        window.find(r"1 file to fetch, about 3\.0.kB · .* free")

    def test_open_conflicts_are_settled_afterwards(self):
        window = self.window
        services.index(self.server, {**TREE, "a.nc": THEIRS})
        (self.folder / "set/a.nc").write_bytes(MINE)
        window.act("update")
        window.click("Settle…")
        window.wait_for_focus("Not Now")
        window.tab_to("set/a.nc")
        self.choose("set/a.nc", "Use the Server’s", "End")
        window.click("Settle")
        window.wait_for_counts(done=4)
        self.check()
        window.find("4 unchanged", "label")
        self.assert_set({**CHOSEN, "a.nc": THEIRS, "a.nc.mismatch": MINE})

    def test_a_folder_that_is_gone_is_made_again_only_when_told(self):
        window = self.window
        self.folder.rename(self.folder.with_name("renamed"))
        window.act("update")
        window.find("The folder .* is gone.*")
        window.click("Locate…")
        self.assertFalse(self.folder.exists())
        window.click("Start Afresh")
        window.find(".*4 were missing", "label")
        self.assert_set(CHOSEN)

    def test_a_move_is_offered_after_properties_and_holds_up_updates(self):
        window = self.window
        offer = r"4 files \(.*\) are still in the previous folder\."
        self.folder = self.folder.with_name("other")
        window.open_properties("General")
        window.act("folder", self.folder)
        window.act("update")
        window.find("The list’s files are still in its previous folder.*")
        self.assertEqual(window.find_all(offer), [])
        window.wait_for_dialog()
        window.press("Escape")
        window.find(offer)
        self.assert_set({})
        window.click("Leave the Files There")
        window.wait_until_gone(offer)
        window.act("update")
        window.find("4 new.*", "label")
        self.assert_set(CHOSEN)

    def test_the_files_move_to_another_disk(self):
        window = self.window
        other = Path(tempfile.mkdtemp(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None))
        self.addCleanup(shutil.rmtree, other)
        (other / "set").mkdir()
        (other / "set/a.nc").write_bytes(MINE)
        window.act("folder", other)
        window.find(r"4 files \(.*\) are still in the previous folder\.")
        self.check()
        window.find("Move the Files First\\?")
        window.press("Return")
        window.find("1 file could not be moved.*")
        self.assert_set({"a.nc": TREE["a.nc"]})

        (other / "set/a.nc").unlink()
        window.click("Try Again")
        window.find("1 file moved")
        self.assertEqual(list(self.folder.iterdir()), [])
        self.folder = other
        self.assert_set(CHOSEN)
        self.assertIn("4 completed", self.weir("--status").stdout)
        self.weir("--verify")
