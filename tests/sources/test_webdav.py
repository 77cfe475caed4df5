"""WebDAV on Apache and rclone, and Nextcloud's and ownCloud's shares as imitations."""

import os
import unittest

import test_sources as shared
import webdav
from changing_tree import ChangingTree
from command import CommandTest
from real_servers import find, plant
from webdav import file, folder, multistatus, response


class RealDav(shared.Real, ChangingTree):
    def offer(self, files):
        address, top = super().offer(files)
        for path in self.real.root.rglob("*"):
            os.utime(path, (1700000000, 1700000000))
        return address.replace("http", "dav", 1), top

    def change(self, files):
        for name, body in files.items():
            if body is None:
                (self.real.root / "pub/set" / name).unlink()
            else:
                plant(self.real.root / "pub/set", {name: body})


@unittest.skipUnless(find("apache2"), "Apache is not installed")
class Apache(RealDav, CommandTest):
    password = ""

    def make_server(self):
        return webdav.ApacheDav(self.scratch / "apache", self.password)

    def test_a_web_address_turns_out_to_speak_webdav(self):
        self.offer(self.tree)
        for path in ("pub/set", "pub/set/"):
            lines = self.fetch(self.real.url(path), "--dry-run").stdout.splitlines()
            self.assertEqual(len(lines), len(self.tree), path)
        for path in ("pub/none", "pub/none/"):
            self.assertEqual(self.fetch(self.real.url(path), status=1).reasons("Failed"),
                             {self.real.url(path): "404 Not Found"})

    def test_a_file_needs_no_option_and_a_folder_says_so(self):
        address, _ = self.offer(self.tree)
        self.weir(address + "/read%20me.txt")
        self.assert_files({"read me.txt": self.tree["read me.txt"]})
        self.assertIn("-r", self.weir(address + "/", status=2).stderr)

    def test_a_password(self):
        self.password = "p@ss word"
        address, top = self.offer(self.tree)
        self.assertIn("needs a login", self.fetch(address, status=1).stdout)
        run = self.fetch(address.replace("//", "//ann:p%40ss%20word@"), "--verbose")
        self.expect(top, self.tree)
        record = "".join(path.read_text() for path in (self.folder / ".weir").glob("*.jsonl"))
        self.assertIn("pub/set", record)
        self.assertNotRegex(run.stdout + run.stderr + record, "ss.{1,3}word\\b(?<!password)")

    def test_a_link_to_a_folder_above_makes_no_copies(self):
        address, top = self.offer(self.tree)
        (self.real.root / "pub/set/2023/up").symlink_to("..")
        self.fetch(address)
        self.expect(top, self.tree)

    def test_a_folder_that_cannot_be_read_fails_the_listing(self):
        address, _ = self.offer(self.tree)
        (self.real.root / "pub/set/2023/02").chmod(0)
        self.addCleanup((self.real.root / "pub/set/2023/02").chmod, 0o755)
        run = self.fetch(address, "--json", "--retries", 0, status=1)
        self.assertFalse(run.events("summary")[0]["complete"])


@unittest.skipUnless(find("rclone"), "rclone is not installed")
class Rclone(RealDav, CommandTest):
    """This is also the manual's recipe for the services that need an account."""

    def make_server(self):
        return webdav.RcloneDav(self.scratch / "rclone")


class Replies(CommandTest):
    def list(self, body):
        self.server.route("/d/", lambda request: webdav.send(request, body))
        return self.start("-r", self.server.url("/d/").replace("http", "dav"), "--retries", 0)

    def test_servers_that_differ_list_alike(self):
        self.server.add("/d/a%20%23.nc", b"data")
        microsofts = response("/D/", "<d:iscollection>1</d:iscollection>")
        for entries in (
                [folder("/d"), file("/d/a #.nc", b"data")],
                [folder("http://inner:81/d/"), file("http://inner:81/d/a%20%23.nc", b"data")],
                [file("a%20%23.nc", b"data", "Tue, 2 Jan 2024 03:04:05 +0000")],
                [microsofts, file("/D//a%20%23.nc", b"data", "2024-01-02T03:04:05Z")]):
            with self.subTest(entries):
                self.list(multistatus(*entries)).wait()
                self.assert_files({"d/a #.nc": b"data"})
                (self.folder / "d/a #.nc").unlink()

    def test_a_listing_that_may_not_be_whole_fails(self):
        own, good = folder("/d/"), file("/d/a.nc", b"data")
        self.server.add("/d/a.nc", b"data")
        cut_short = ("<d:response><d:href>/d/</d:href>"
                     "<d:status>HTTP/1.1 507 Insufficient Storage</d:status></d:response>")
        for body in (multistatus(), multistatus(own, good)[:-20], b"<html>Down</html>",
                     multistatus(own, good, cut_short), multistatus(own, good, good),
                     multistatus(own, response("/d/b", "", "<d:resourcetype/>")),
                     multistatus(folder("/inner/"), file("/inner/a.nc", b"data")),
                     multistatus(own, file("/d/%2E%2E", b"up")),
                     multistatus(own, file("/d/..%2Fup.nc", b"up"))):
            with self.subTest(body):
                self.list(body).wait(1)
                self.assertLessEqual(set(self.files()), {"d/a.nc"})


class Nextcloud(shared.Summed, CommandTest):
    service = webdav.share

    def test_every_product_with_and_without_a_password(self):
        for product in webdav.ROUTES:
            for password in ("", "s3cret"):
                with self.subTest(product=product, password=password):
                    address, _ = webdav.share(self.server, self.tree, product, password)
                    address = address.replace("//", f"//:{password}@" if password else "//")
                    run = self.fetch(address, "--dry-run", "--verbose")
                    self.assertEqual(run.stdout.count("\tField data/"), len(self.tree))
                    self.assertNotIn("s3cret", run.stdout + run.stderr)

    def test_a_password_from_netrc_and_a_wrong_one(self):
        address, top = webdav.share(self.server, self.tree, password="s3cret")
        self.assertIn("401", self.fetch(address, status=1).stdout)
        (self.home / ".netrc").write_text("machine cloud.example.org login any password wrong")
        self.assertIn("right password", self.fetch(address, status=1).stdout)
        self.assertEqual(sum(bool(r.headers["Authorization"]) for r in self.server.requests), 1)
        (self.home / ".netrc").write_text("machine cloud.example.org login any password s3cret")
        self.fetch(address)
        self.expect(top, self.tree)

    def test_a_link_to_a_subfolder(self):
        self.fetch(self.offer(self.tree)[0] + "?dir=/2023/02")
        self.assert_files({"02/d;e=f.nc": self.tree["2023/02/d;e=f.nc"]})

    def test_the_share_of_one_file(self):
        for password in ("", "s3cret"):
            for options in (["-r"], []):
                address, _ = webdav.share(self.server, {"": b"@read"}, password=password)
                address = address.replace("//", f"//:{password}@" if password else "//")
                self.weir(address, *options, *self.options)
                self.assert_files({"reads.fastq": b"@read"})
                (self.folder / "reads.fastq").unlink()

    def test_the_page_of_a_folder_is_never_saved(self):
        run = self.weir(self.offer(self.tree)[0], *self.options, status=1)
        self.assertIn("-r", run.stdout)
        self.assert_files({})

    def test_a_link_of_that_form_on_another_site(self):
        self.server.add("/s/listed", b"data")
        self.server.add("/s/plain", b"data")
        self.server.add("/s/page", b"<html>A page</html>", {"Content-Type": "text/html"})
        self.fetch("https://www.example.org/s/listed")
        self.weir("https://www.example.org/s/plain", "https://www.example.org/s/page",
                  *self.options)
        self.assert_files({"listed": b"data", "plain": b"data", "page": b"<html>A page</html>"})

    def test_one_file_on_the_other_products_needs_no_option(self):
        for product in ("owncloud", "old"):
            self.weir(webdav.share(self.server, {"": b"@read"}, product)[0], *self.options)
            self.assert_files({"reads.fastq": b"@read"})
            (self.folder / "reads.fastq").unlink()
