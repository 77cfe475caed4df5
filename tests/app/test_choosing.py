"""The chooser that an address opens."""

import threading

import services
import share_services
from ftp_imitation import FtpImitation
from handlers import content, held, status
from window import WindowTest

TREE = {name: content(name) for name in ("a.nc", "a.txt", "draft.nc", "new/b.nc", "old/c.nc")}


class Choosing(WindowTest):
    def give(self, address):
        window = self.open_window()
        window.act("folder", self.folder)
        window.click("Add URLs…")
        window.wait_for_focus("URLs")
        window.type(address)
        window.press("ctrl+Return")
        return window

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
        window.find("1 new, 0 changed.*")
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
