"""The chooser that an address opens."""

import threading

import services
import share_services
from ftp_imitation import FtpImitation
from handlers import File, content, held, status
from window import WindowTest
from zips import make_zip

TREE = {name: content(name) for name in ("a.nc", "a.txt", "draft.nc", "new/b.nc", "old/c.nc")}


class Choosing(WindowTest):
    def give(self, address):
        window = self.open_window()
        window.act("folder", self.folder)
        window.click("Add URLs…")
        self.type_address(window, address)
        return window

    def type_address(self, window, address):
        window.wait_for_focus("URLs")
        window.type(address)
        window.press("ctrl+Return")

    def offer(self):
        services.index(self.server, TREE)
        return self.server.url("/pub/set/")

    def untick(self, window, name):
        # Newer GTK leaves the window's frame out of the place that it reports.
        window.point_and_click(window.find(name, "check box"), 0.8)

    def test_folders_types_and_a_pattern_decide_what_is_saved(self):
        window = self.give(self.offer())
        window.find(r"5 files, 10\.0.kB · .* free")
        self.untick(window, "old/")
        window.find(r"4 files, 8\.0.kB · .*")
        window.point_and_click(window.find("txt", "check box"))
        window.find("Pattern").queryEditableText().setTextContents("!draft")
        window.find(r"2 files, 4\.0.kB · .*")
        window.find(r"2 of 5 files, 4\.0.kB")
        window.click("Download")
        window.wait_for_counts(all=2, done=2)
        self.assert_files({f"set/{name}": TREE[name] for name in ("a.nc", "new/b.nc")})

    def test_an_incomplete_listing_and_a_wrong_checksum_are_failures(self):
        services.index(self.server, {**TREE, "a.nc.md5": services.md5(b"other").encode()})
        self.server.route("/pub/set/old/", lambda request: services.send_page(
            request, "<html><h1>Back soon</h1></html>"))
        window = self.give(self.server.url("/pub/set/"))
        window.find("5 files.*")
        window.click("Download")
        window.wait_for_counts(done=4, failed=2)
        window.click("Failed 2")
        window.find("1 incomplete listing", "label")
        window.find("1 wrong checksum", "label")

    def test_an_accession_opens_the_chooser_and_a_shared_file_does_not(self):
        hosts = services.Hosts(self.scratch, self.serve)
        self.environment.update(hosts.environment)
        self.configure("glib-2.0/settings/keyfile",
                       f"[org/example/Weir]\nca-file='{hosts.certificate}'\n")
        window = self.give(share_services.ena(hosts.server, {"r.fastq.gz": content("r")})[0])
        window.find("1 file.*")
        window.click("Download")
        window.wait_for_counts(all=1, done=1)
        share_services.drive(hosts.server, {"a.nc": content("a")})
        window.press("ctrl+n")
        window.wait_for_focus("URLs")
        window.type(share_services.drive_link("a.nc").partition("?")[0])
        window.press("ctrl+Return")
        window.wait_for_counts(all=2)

    def test_an_ftp_wildcard(self):
        server = self.enterContext(FtpImitation({"a.nc": b"a", "b.nc": b"b", "c.txt": b"c"}))
        window = self.give(server.url("set/*.nc"))
        window.find("2 files.*")
        window.click("Download")
        window.wait_for_counts(all=2, done=2)
        self.assert_files({"set/a.nc": b"a", "set/b.nc": b"b"})

    def test_one_type_alone_stays_alone_in_an_update(self):
        window = self.give(self.offer())
        window.find("5 files.*")
        self.untick(window, "txt")
        window.find("4 files.*")
        window.click("Download")
        window.wait_for_counts(all=4, done=4)
        services.index(self.server, {**TREE, "d.NC": b"new", "d.pdf": b"unwanted"})
        window.act("update")
        window.find("1 new, [0-9]+ unchanged.*")
        self.assertEqual([name for name in self.files() if "d." in name], ["set/d.NC"])

    def test_download_before_the_listing_has_ended(self):
        gate = threading.Event()
        address = self.offer()
        self.server.route("/pub/set/new/", held(gate, self.server.fallback))
        window = self.give(address)
        window.find("4 files.*")
        window.click("Download")
        window.wait_for_counts(done=4)
        gate.set()
        window.wait_for_counts(all=5, done=5)

    def test_a_file_s_link_is_added(self):
        self.give(self.server.add("/download/7", b"data")).wait_for_counts(all=1)

    def test_the_action_adds_all_and_retry_lists_again(self):
        address = self.offer()
        self.server.route("/pub/set/new/", status(404))
        window = self.open_window()
        window.act("folder", self.folder)
        window.act("add-source", address)
        window.act("start")
        window.wait_for_counts(done=4, failed=1)
        self.server.route("/pub/set/new/", self.server.fallback)
        window.act("retry-failed")
        window.act("start")
        window.wait_for_counts(all=5, done=5)

    def test_the_demo_has_a_folder(self):
        window = self.open_window("--demo")
        window.click("Browse Its Folder…")
        window.find(r"55 files, .*")

    def test_by_keyboard_alone(self):
        window = self.give(self.offer())
        window.find("5 files.*")
        window.wait_for_focus("set/, .*, chosen")
        window.press("Down", "Right")
        window.find("b.nc", "check box")
        window.press("Left", "Down", "space")
        window.wait_for_focus("old/, .*, not chosen")
        window.type("a.txt")
        window.find("1 file,.*free")
        window.press("Down")
        window.wait_for_focus(".*chosen")
        window.press("Home", "Down", "Down", "Down", "space")
        window.find("2 files,.*free")
        window.press("Return")
        window.wait_for_counts(all=2, done=2)
        self.assert_files({f"set/{name}": TREE[name] for name in ("a.nc", "a.txt")})

    def test_download_fetches_what_is_chosen_and_nothing_else(self):
        address = self.offer()
        self.server.route("/pub/set/new/b.nc", status(404))
        window = self.give(address)
        window.find("5 files.*")
        window.click("Download")
        window.wait_for_counts(done=4, failed=1)
        self.server.route("/pub/set/new/b.nc", self.server.fallback)
        (self.folder / "set/old/c.nc").unlink()
        window.act("add", self.server.add("/large.bin", b"large"))
        window.wait_for_counts(waiting=1)

        window.press("ctrl+n")
        self.type_address(window, address)
        window.find("5 files.* · 3 already saved")
        window.click("Download")
        window.wait_for(lambda: self.files() == services.under("set/", TREE))
        window.wait_for_counts(done=5, failed=0, waiting=1, active=0)
        self.assertEqual(self.server.requests_for("/large.bin"), [])

    def test_the_folder_is_shown_and_can_be_changed(self):
        self.excuse_leaks()
        (self.folder / "elsewhere").mkdir()
        window = self.give(self.offer())
        window.find(f"Save to .*{self.folder.name}")
        window.click("Change…")
        window.choose_file("Choose Where Files Go", self.folder / "elsewhere")
        window.find("Save to .*/elsewhere")
        window.click("Download")
        window.wait_for_counts(done=5)
        self.assert_files(services.under("elsewhere/set/", TREE))

    def test_a_pasted_zip_is_a_folder(self):
        window = self.give(self.server.route("/data.zip", File(make_zip(TREE))))
        window.find("5 files.*")
        window.wait_for_focus("data/, .*")
        window.type("a.*\n")
        window.wait_for_counts(all=2, done=2)
        self.assert_files({f"data/{name}": TREE[name] for name in ("a.nc", "a.txt")})

    def test_a_zip_without_ranges_can_be_added_whole(self):
        window = self.give(self.server.add("/data.zip", make_zip({"a": content(1, 200000)})))
        window.find(".*data.zip.*: .*range.*")
        window.click("Add the Whole Zip")
        window.wait_for_names("data.zip")

    def test_a_zip_in_a_source_opens_on_demand(self):
        zips = {"one.zip": make_zip(TREE), "two.zip": make_zip(TREE)}
        services.index(self.server, zips)
        self.server.route("/pub/set/one.zip", File(zips["one.zip"]))
        window = self.give(self.server.url("/pub/set/"))
        window.wait_for_focus("set/, 2 files.*")
        self.assertEqual(self.server.requests_for("/pub/set/one.zip"), [])
        window.press("Down", "Right")
        window.find("6 files.*free")
        self.untick(window, "old/")
        window.find("5 files.*free")
        window.click("Download")
        window.wait_for_counts(all=5, done=5)
        self.assert_files({"set/two.zip": zips["two.zip"],
                           **{f"set/one/{n}": TREE[n] for n in TREE if "old" not in n}})
