"""Measuring, updating and verifying in the window."""

import subprocess

import services
from command import flip_a_bit
from handlers import content
from window import WindowTest

TREE = {name: content(name) for name in ("a.nc", "b.nc", "c.nc")}
CHANGED = content("changed", 1500)


class Upkeep(WindowTest):
    def download(self):
        services.index(self.server, TREE)
        window = self.open_window(self.server.add("/lone.nc", b"one"))
        window.act("folder", self.folder)
        window.act("add-source", self.server.url("/pub/set/"))
        window.act("start")
        window.wait_for_counts(all=4, done=4)
        window.find("Finished")
        return window

    def test_measure(self):
        window = self.open_window(*self.publish(3)[0])
        window.act("folder", self.folder)
        window.wait_for_counts(waiting=3)
        window.choose_for_list("m")
        window.find(r".*3 files to fetch, 6\.0.kB · .* free")
        self.assert_files({})
        window.act("start")
        window.wait_for_counts(done=3)

    def test_it_warns_before_start(self):
        window = self.open_window(
            self.write("t.csv", f"url,size\n{self.server.url('/a')},{2 ** 55}\n"))
        window.act("folder", self.folder)
        window.find(r"1 file to fetch, .* will not fit in the .* free")

    def test_update(self):
        window = self.download()
        services.index(self.server, {"a.nc": CHANGED, "b.nc": TREE["b.nc"], "d.nc": b"new"})
        self.server.add("/lone.nc", b"two")
        window.act("update")
        window.find("1 new, 2 changed, 1 gone, 1 unchanged")
        self.assert_files({"lone.nc": b"two", **services.under(
            "set/", {**TREE, "a.nc": CHANGED, "d.nc": b"new"})})
        window.choose_from_menu("Show", "g")
        window.wait_for(lambda: len(window.rows()) == 1)
        window.wait_for_row(r"c\.nc.*gone from the server")

    def test_verify_and_export(self):
        self.excuse_leaks()
        window = self.download()
        (self.folder / "set/a.nc").write_bytes(b"damaged")
        window.act("verify")
        window.find("3 intact, 1 damaged, 0 missing.*")
        window.wait_for_counts(waiting=1)
        window.wait_for_row(r"a\.nc.*Damaged")
        window.act("start")
        window.wait_for_counts(done=4)
        window.find("Last run: 1 completed .*")
        window.wait_until_gone("3 intact.*")
        self.assertEqual(self.files()["set/a.nc.mismatch"], b"damaged")

        window.export("Export Checksums")
        window.choose_file("Export Checksums", self.scratch / "sums")
        window.find("4 rows exported")
        checked = subprocess.check_output(["sha256sum", "-c", "../sums"], cwd=self.folder)
        self.assertEqual(len(checked.splitlines()), 4)

    def test_checksums_of_a_part_of_the_list_say_so(self):
        self.excuse_leaks()
        window = self.download()
        window.press("alt+5")
        window.wait_for_names()
        window.export("Export Checksums")
        window.find("No saved files are shown")

        window.press("alt+1", "ctrl+f")
        window.type("lone")
        window.wait_for_names("lone.nc")
        window.export("Export Checksums")
        window.choose_file("Export Checksums", self.scratch / "sums")
        window.find("Checksums of 1 of 4 saved files exported.*")

    def test_verifying_nothing_is_no_pass(self):
        window = self.open_window(self.server.add("/a.nc", b"one"))
        window.wait_for_counts(waiting=1)
        window.act("verify")
        window.find("Nothing was checked.*")

    def test_download_again(self):
        window = self.download()
        self.server.add("/lone.nc", b"two")
        window.select(0)
        window.tab_to("lone.nc")
        window.press("shift+F10")
        window.wait_for_menu()
        window.press("d")
        window.wait_for(lambda: self.files()["lone.nc"] == b"two")
        self.assertNotIn("lone.nc.mismatch", self.files())

        window.wait_for_counts(done=4)
        flip_a_bit(self.folder / "lone.nc")
        window.choose_for_row("lone.nc", "d")
        window.wait_for(lambda: self.files().get("lone.nc.mismatch") == b"uwo")
