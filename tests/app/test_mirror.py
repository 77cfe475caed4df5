"""What an update finds, and what the window offers to do about it."""

import threading

import services
from command import read_tree
from handlers import content, held, status
from window import WindowTest

TREE = {name: content(name) for name in ("a.nc", "b.nc", "c.nc", "sub/d.nc")}
MINE, THEIRS = b"my edit", content("theirs", 1500)


class MirrorTest(WindowTest):
    def setUp(self):
        super().setUp()
        services.index(self.server, TREE)
        self.window = self.open_window()
        self.window.act("add-source", self.server.url("/pub/set/"))
        self.window.act("start")
        self.window.wait_for_counts(all=4, done=4)
        self.window.find("Finished")

    def update(self, files, result):
        services.index(self.server, files)
        self.window.act("update")
        self.window.find(result)

    def assert_set(self, files):
        self.assert_files(services.under("set/", files))


class Conflicts(MirrorTest):
    def setUp(self):
        super().setUp()
        self.served = {**TREE, "a.nc": THEIRS, "b.nc": THEIRS}
        for name in "a.nc", "b.nc", "c.nc":
            (self.folder / "set" / name).write_bytes(MINE)
        self.update(self.served, "The update is incomplete: .* 1 edited, 2 conflicts")
        self.window.wait_for_counts(done=2, failed=2)

    def name_of(self, letter):
        names = (row.split(",")[0] for row in self.window.rows())
        return next(name for name in names if name.startswith(f"set/{letter}"))

    def test_each_row_is_settled_from_its_menu(self):
        window = self.window
        window.find("Not up to date")
        window.wait_for_row(r"a.*\.nc.*Conflict")
        window.wait_for_row(r"c\.nc.*Edited here")
        window.choose_for_row(self.name_of("a"), "i")
        window.wait_for_row(r"a\.nc.*Edited here")
        window.choose_for_row(self.name_of("b"), "u")
        window.wait_for_counts(done=4)
        self.update(self.served, "2 unchanged, 2 edited")
        window.find("Up to date")
        self.assert_set({**self.served, "a.nc": MINE, "b.nc.mismatch": MINE, "c.nc": MINE})

    def test_a_retry_leaves_the_conflicts_in_view(self):
        window = self.window
        window.act("retry-failed")
        window.act("start")
        window.wait_for(lambda: not window.find_all("The update is incomplete.*"))
        window.find("2 conflicts to settle")
        window.find("Not up to date")
        window.click("Settle…")
        window.find("All 2 Conflicts")

    def test_the_group_keeps_mine(self):
        self.window.press("alt+5")
        self.window.click("Keep Mine")
        self.window.wait_for_counts(done=4)
        self.window.wait_until_gone("The update is incomplete.*")
        self.window.wait_for(lambda: len(self.window.rows()) == 4, "the filter All")
        self.assert_set({**TREE, "a.nc": MINE, "b.nc": MINE, "c.nc": MINE})

    def test_a_selection_uses_the_servers(self):
        window = self.window
        window.press("ctrl+f")
        window.type("is:conflict")
        window.wait_for(lambda: len(window.rows()) == 2)
        window.find("Downloads", "list").querySelection().selectAll()
        window.find("2 selected")
        window.click("Use the Server’s")
        # A settled row leaves the search for conflicts whenever that search is next made.
        window.search("")
        window.wait_for_counts(done=4, failed=0)
        self.assert_set({**self.served, "a.nc.mismatch": MINE, "b.nc.mismatch": MINE, "c.nc": MINE})


class Results(MirrorTest):
    def test_a_failed_listing_is_not_up_to_date(self):
        self.server.route("/pub/set/sub/", status(403))
        self.update(TREE, "The update is incomplete: .*3 unchanged, 1 not checked")
        self.window.find("Not up to date")
        self.assertEqual(self.window.find_all("Up to date|Finished|Move to Trash"), [])
        self.window.click("Show Why")
        self.window.find("1 forbidden", "label")
        self.window.press("alt+1")
        self.window.search("is:unchecked")
        self.window.wait_for(lambda: len(self.window.rows()) == 1)
        self.window.wait_for_row(r"d\.nc.*not checked")

    def test_a_cancelled_update_says_so(self):
        self.server.route("/pub/set/", held(threading.Event(), self.server.fallback))
        self.window.act("update")
        self.window.wait_for_counts(active=1)
        self.window.act("cancel")
        self.window.find("The update stopped before.*")
        self.assertEqual(self.window.find_all("Up to date|Finished"), [])

    def test_gone_files_move_to_the_trash(self):
        window = self.window
        self.update({"a.nc": TREE["a.nc"]}, "3 gone, 1 unchanged")
        window.click("Dismiss")
        window.find("3 files have gone.*")
        self.assert_set(TREE)
        window.choose_for_row("set/b.nc", "t")
        window.find("2 files have gone.*")
        window.click("Move to Trash")
        window.wait_for_counts(all=1)
        window.wait_until_gone("Move to Trash")
        self.assert_set({"a.nc": TREE["a.nc"]})
        self.assertEqual(sorted(read_tree(self.home / ".local/share/Trash/files")),
                         ["b.nc", "c.nc", "d.nc"])

    def test_old_versions_are_kept_inside_whichever_folder_the_list_has(self):
        window = self.window
        window.open_properties("Files")
        window.find("Keep Old Versions", "check box", "switch").queryAction().doAction(0)
        window.press("Escape")
        self.update({**TREE, "a.nc": THEIRS}, "1 changed.*")
        self.assertEqual(self.files()["Old Versions/set/a.nc"], TREE["a.nc"])

        before, self.folder = self.folder, self.folder.rename(self.scratch / "moved")
        window.act("folder", self.folder)
        self.update({**TREE, "a.nc": THEIRS, "b.nc": THEIRS, "c.nc": THEIRS}, "2 changed.*")
        self.assertEqual(self.files()["Old Versions/set/b.nc"], TREE["b.nc"])
        self.assertFalse(before.exists())
