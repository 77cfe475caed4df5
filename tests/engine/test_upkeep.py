"""Measuring, updating and verifying."""

import base64
import csv
import hashlib
import os
import random
import subprocess
import time
import unittest
from pathlib import Path
from urllib.parse import urlsplit

import services
from command import CommandTest, flip_a_bit, wait_until
from handlers import File, content, delayed, in_turn, redirect, status
from nginx import NGINX, Nginx
from real_servers import Vsftpd, find, plant

TREE = {name: content(name) for name in ("a.nc", "b.nc", "d/c.nc", "d/é %.nc")}
LATER = {**{name: TREE[name] for name in TREE if name != "b.nc"},
         "a.nc": content("again", 2500), "d/new.nc": b"new"}
NO_VALIDATOR = {"ETag": None, "Last-Modified": None}


class Measuring(CommandTest):
    def size(self, *arguments, status=0):
        return self.weir("--measure", "--json", *arguments, status=status).events("summary")[0]

    def test_it_asks_only_for_what_is_unknown_and_still_to_fetch(self):
        urls = [self.server.add(f"/{size}.bin", content(size, size)) for size in (0, 10, 200, 3000)]
        self.weir(urls[1])
        table = self.write("t.csv", "url,bytes\n" + ",\n".join(urls) + ",3000\n")
        summary = self.size("-i", table)
        self.assertEqual((summary["size"], summary["files"], summary["unsized"]), (3200, 3, 0))
        self.assertEqual(self.server.requests_for("/3000.bin"), [])
        self.assertEqual(self.server.requests_for("/200.bin")[0].method, "HEAD")
        self.assertEqual(len(self.server.requests_for("/200.bin")), 1)
        self.assertEqual(list(self.files()), ["10.bin"])
        self.assertRegex(self.weir("--measure", "-i", table).stdout, r"^3 files to fetch, 3\.2.kB")
        self.assertEqual(len(self.weir("-i", table).urls("Completed")), 3)

    def test_one_byte_is_asked_for_where_head_tells_nothing(self):
        file = File(content("a", 700))
        chunked = {"Content-Length": None, "Transfer-Encoding": "chunked"}
        for number, head in enumerate([
                status(403), status(404), status(405), status(501), status(200, body=b""),
                status(200, {"Content-Length": None}), lambda request: request.reset(),
                status(200, chunked), status(200, {"Content-Type": "text/html"}),
                status(200, {"Content-Encoding": "gzip"}),
                lambda request: request.write(b"HTTP/1.1 405 No\r\nContent-Length: 2\r\n\r\nno"),
                lambda request: request.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked"
                                              b"\r\n\r\n0\r\n\r\n")]):
            with self.subTest(number):
                server = self.serve()
                server.fallback = lambda r, head=head: (head if r.method == "HEAD" else file)(r)
                urls = [server.url(f"/{name}.nc") for name in "abc"]
                self.assertEqual(self.size("--retries", 0, "-j", 1, *urls)["size"], 2100)
                self.assertEqual([(r.method, r.headers["Range"]) for r in server.requests],
                                 [("HEAD", None)] + [("GET", "bytes=0-0")] * 3)

    def test_a_head_that_stalls_or_is_put_off_is_not_repeated(self):
        for head in (lambda request: request.stall(), status(503, {"Retry-After": 1})):
            server = self.serve()
            server.fallback = lambda r, head=head: (head if r.method == "HEAD" else File(b"123"))(r)
            self.assertEqual(self.size("--timeout", 1, server.url("/a.nc"))["size"], 3)

    def test_a_login_goes_only_with_get(self):
        refuse = status(401, {"WWW-Authenticate": 'Basic realm="Data"'})
        url = self.server.route("/a.nc", lambda r: (
            File(b"123") if r.method == "GET" and r.headers["Authorization"] else refuse)(r))
        self.assertEqual(self.size(url.replace("//", "//user:secret@"))["size"], 3)
        self.assertEqual([r.method for r in self.server.requests if r.headers["Authorization"]],
                         ["GET"])

    def test_a_sign_in_page_is_no_size(self):
        self.server.add("/login", b"<html>Sign in</html>", {"Content-Type": "text/html"})
        summary = self.size(self.server.route("/a.nc", redirect("/login")),
                            self.server.route("/page", redirect("/login")))
        self.assertEqual((summary["size"], summary["unsized"]), (20, 1))

    def test_a_link_that_works_once_is_not_spent(self):
        file = File(content("a"))
        once = in_turn(file, status(410))
        self.server.route("/a.bin", lambda r: (file if r.method == "HEAD" else once)(r))
        url = self.server.route("/get", redirect("/a.bin"))
        self.assertEqual(self.size(url)["size"], len(file.body))
        self.assertEqual(self.server.connections, 1)
        self.weir(url)
        self.assertEqual(list(self.files().values()), [file.body])

    def test_what_does_not_fit_gives_1(self):
        table = self.write("t.csv", f"url,size\n{self.server.url('/a')},{2 ** 55}\n")
        self.assertEqual(self.size("-i", table, status=1)["size"], 2 ** 55)

    def test_a_source(self):
        services.index(self.server, TREE)
        self.assertEqual(self.size("-r", self.server.url("/pub/set/"))["size"], 8000)

    def test_a_promised_size_is_checked_and_a_rough_one_is_not(self):
        urls = [self.server.add(f"/{name}", b"12345") for name in "abc"]
        table = self.write("t.csv", "url,bytes\n{},5\n{},6\n{},1.2 kB\n".format(*urls))
        self.assertIn("listed as 6", self.weir("-i", table, status=1).reasons("Failed")[urls[1]])
        self.assertEqual(sorted(self.files()), ["a", "c"])
        self.weir("-i", table, "--accept-html")

    def test_a_size_with_no_unit_is_only_a_hint(self):
        forms = ["url,size\n{},2\n", "File Size\tURL\n2\t{}\n", '[{{"url": "{}", "size": 2}}]']
        for number, form in enumerate(forms):
            url = self.server.add(f"/{number}.bin", content(number))
            self.weir("-i", self.write("table", form.format(url)))
        self.assert_files({f"{number}.bin": content(number) for number in range(len(forms))})


class UpdatingSources(CommandTest):
    def check(self, address, change, *options):
        self.weir("-r", address, *options)
        change()
        told = self.weir("-r", address, "--update", "--dry-run", *options)
        self.assertCountEqual([line.split("\t")[1] for line in told.stdout.splitlines()],
                              ["set/a.nc", "set/d/new.nc"])
        self.assertIn("1 new, 1 changed, 1 gone, 2 unchanged", told.stderr)
        self.assert_files(services.under("set/", TREE))

        plain = self.weir("-r", address, "--include", "[ab].nc", *options, status=None)
        self.assertEqual(plain.status, int("Add --update" in plain.stderr))
        self.assert_files(services.under("set/", TREE))
        run = self.weir("-r", address, "--update", *options)
        self.assertIn("1 new, 1 changed, 1 gone, 2 unchanged", run.stderr)
        self.assertEqual(len(run.urls("Downloading")), 2)
        self.assertRegex(run.stdout, r"Gone \S+b\.nc")
        self.assert_files(services.under("set/", {**TREE, **LATER}))
        self.assertIn("0 new, 0 changed, 1 gone, 4 unchanged",
                      self.weir("-r", address, "--update", *options).stderr)

    def check_real(self, server):
        def change():
            (server.root / "set/b.nc").unlink()
            plant(server.root / "set", {name: LATER[name] for name in ("a.nc", "d/new.nc")})

        plant(server.root / "set", TREE)
        self.check(server.url("set/"), change)

    @unittest.skipUnless(NGINX, "nginx is not installed")
    def test_nginx_sends_no_unchanged_body(self):
        log = self.scratch / "access"
        self.check_real(self.enterContext(
            Nginx(self.scratch / "nginx", settings=f"autoindex on; access_log {log};")))
        lines = [line for line in log.read_text().splitlines() if "/c.nc" in line]
        self.assertEqual([line.split()[8] for line in lines], ["200", "304", "304", "304"])

    @unittest.skipUnless(find("vsftpd"), "vsftpd is not installed")
    def test_ftp(self):
        self.check_real(self.enterContext(Vsftpd(self.scratch / "ftp")))

    def check_service(self, service, *later):
        hosts = services.Hosts(self.scratch, self.serve)
        self.environment.update(hosts.environment)
        self.check(service(hosts.server, TREE)[0], lambda: service(hosts.server, LATER, *later),
                   "--ca-certificate", hosts.certificate)
        self.assertEqual(len([r for r in hosts.server.requests if r.path.endswith("c.nc")]), 1)

    def test_a_size_and_time_settle_it(self):
        self.check_service(services.s3)

    def test_a_checksum_settles_it(self):
        self.check_service(services.hugging_face, "d1" * 20)

    def test_a_listing_that_failed_says_nothing_of_what_has_gone(self):
        services.index(self.server, TREE)
        self.weir("-r", self.server.url("/pub/set/"))
        self.server.route("/pub/set/d/", status(404))
        self.assertIn("0 gone",
                      self.weir("-r", self.server.url("/pub/set/"), "--update", status=1).stderr)


class UpdatingLists(CommandTest):
    def update(self, *arguments, status=0):
        summary = self.weir("--update", "--json", *arguments, status=status).events("summary")[0]
        return [summary[group] for group in ("new", "changed", "gone", "unchanged")]

    def test_with_and_without_validators(self):
        for number, headers in enumerate(({}, NO_VALIDATOR)):
            url = self.server.add(f"/{number}.nc", b"one", headers)
            self.weir(url)
            self.assertEqual(self.update(url), [0, 0, 0, 1])
            self.server.add(f"/{number}.nc", b"two", headers)
            self.assertEqual(self.update(url), [0, 1, 0, 0])
            self.server.route(f"/{number}.nc", status(404))
            self.assertEqual(self.update(url), [0, 0, 1, 0])
        self.assert_files({"0.nc": b"two", "1.nc": b"two"})

    def test_one_connection_serves_every_question(self):
        urls = [self.server.route(f"/{n}.nc", File(content(n))) for n in range(6)]
        self.weir(*urls)
        for length in None, 0, 2000:
            for url in urls:
                self.server.route(urlsplit(url).path, lambda request, length=length:
                                  request.reply(304, headers={"Content-Length": length}))
            before = self.server.connections
            self.assertEqual(self.update("-j", 1, *urls), [0, 0, 0, 6])
            self.assertEqual(self.server.connections - before, 1)

    def test_an_edited_file_is_never_overwritten(self):
        url = self.server.add("/a.nc", b"one")
        self.weir(url)
        (self.folder / "a.nc").write_bytes(b"my own work")
        self.server.add("/a.nc", b"two")
        self.assertIn("differs from the server", self.weir("--update", url, status=1).stdout)
        self.assert_files({"a.nc": b"my own work", "a (1).nc": b"two"})

    def test_an_edit_that_shows_in_neither_size_nor_time_is_kept(self):
        urls = [self.server.add(f"/{name}.nc", b"one") for name in "abcd"]

        def listed(body):
            digest = hashlib.md5(body).hexdigest()
            rows = "url,md5\n{0},\n{1},\n{2},{4}\n{3},{4}\n".format(*urls, digest)
            return self.write("t.csv", rows)

        self.weir("-i", listed(b"one"))
        for name in "abcd":
            self.server.add(f"/{name}.nc", b"two")
        for name in "ac":
            flip_a_bit(self.folder / f"{name}.nc")
        self.assertIn(".mismatch", self.weir("--update", "-i", listed(b"two")).stderr)
        self.assert_files({**{f"{name}.nc": b"two" for name in "abcd"},
                           "a.nc.mismatch": b"nne", "c.nc.mismatch": b"nne"})

    def test_a_new_time_alone_is_no_edit(self):
        urls = [self.server.route(f"/{name}.nc", File(b"one")) for name in "ab"]
        self.weir(*urls)
        (self.folder / "a.nc").write_bytes(b"one")
        (self.folder / "b.nc").write_bytes(b"own")
        for name in "ab":
            self.server.add(f"/{name}.nc", b"two")
        self.assertEqual(self.update(*urls, status=1), [0, 1, 0, 0])
        self.assert_files({"a.nc": b"two", "b.nc": b"own", "b (2).nc": b"two"})

    def update_with_meddling(self, name, meddle, *options):
        url = self.server.route(f"/{name}", File(b"one"))
        self.weir(url)

        def meddle_and_answer(request):
            if request.headers["Range"] is None:
                meddle(self.folder / name)
            File(b"two")(request)

        self.server.route(f"/{name}", meddle_and_answer)
        self.update(url, *options)
        return {key: body for key, body in self.files().items() if key.startswith(name[:-3])}

    def test_a_new_time_during_an_update_is_no_edit(self):
        for existing in "rename", "replace", "skip":
            self.assertEqual(
                self.update_with_meddling(f"{existing}.nc", Path.touch, "--existing", existing),
                {f"{existing}.nc": b"two"})

    def test_an_edit_during_an_update_is_kept(self):
        for existing in "rename", "replace":
            for edit in b"own", b"my own work":
                files = self.update_with_meddling(
                    f"{existing}{len(edit)}.nc", lambda path, edit=edit: path.write_bytes(edit),
                    "--existing", existing)
                self.assertCountEqual(files.values(), [b"two", edit])

    def test_a_time_that_the_disk_has_rounded_is_no_edit(self):
        url = self.server.route("/a.nc", File(b"one"))
        self.weir(url)
        os.utime(self.folder / "a.nc", (0, (self.folder / "a.nc").stat().st_mtime + 1))
        self.server.route("/a.nc", File(b"two"))
        self.update(url)
        self.assert_files({"a.nc": b"two"})

    def test_an_emptied_file_is_simply_replaced(self):
        url = self.server.route("/a.nc", File(b"one"))
        self.weir(url)
        for options in [], ["--update"]:
            (self.folder / "a.nc").write_bytes(b"")
            self.weir(url, *options)
            self.assert_files({"a.nc": b"one"})

    def test_a_placeholder_never_costs_the_version_before(self):
        urls = [self.server.add(f"/{name}", b"one") for name in ("a.txt", "b.dat")]
        self.weir(*urls)
        self.server.add("/maintenance.txt", b"back soon")
        for name in "a.txt", "b.dat":
            self.server.route(f"/{name}", redirect("/maintenance.txt"))
        self.assertIn("may be placeholders", self.weir("--update", *urls).stderr)
        self.assert_files({"a.txt": b"back soon", "a.txt.mismatch": b"one",
                           "b.dat": b"back soon", "b.dat.mismatch": b"one"})

    def test_a_link_to_the_latest_version_leaves_no_copies(self):
        for version in "1", "2", "3":
            self.server.add(f"/v{version}.txt", version.encode())
            self.update(self.server.route("/latest.txt", redirect(f"/v{version}.txt")))
        self.assertEqual(list(self.files().values()), [b"3"])

    def test_the_old_version_is_verified_until_the_new_one_has_come(self):
        old = content("old", 9000)
        url = self.server.route("/a.nc", File(old))
        new = content("new", 9000)
        self.weir(url)

        def cut(request):
            request.head(200, {**File(new).headers, "Content-Length": len(new)})
            request.raw(new[:100])

        def wrong(request):
            request.reply(200, new, {"Content-MD5": base64.b64encode(bytes(16)).decode()})

        for handler in cut, wrong:
            self.server.route("/a.nc", handler)
            self.update(url, "--retries", 0, status=1)
            self.assertIn("1 intact, 0 damaged", self.weir("--verify").stderr)
            self.weir("--manifest", self.scratch / "sums")
            self.assertIn(hashlib.sha256(old).hexdigest(), (self.scratch / "sums").read_text())

        (self.folder / "a.nc").write_bytes(b"damage")
        self.assertIn("0 intact, 1 damaged", self.weir("--verify", status=1).stderr)
        self.server.add("/a.nc", new)
        self.update(url)
        self.assert_files({"a.nc": new, "a.nc.mismatch": b"damage"})

    def test_a_file_that_is_edited_while_its_question_is_open_is_counted(self):
        url = self.server.route("/a.nc", File(b"one"))
        self.weir(url)
        self.server.route("/a.nc", status(500))
        self.update(url, "--retries", 0, status=1)
        (self.folder / "a.nc").write_bytes(b"my own work")
        self.server.route("/a.nc", File(b"one"))
        self.assertIn("0 unchanged, 1 edited", self.weir("--update", url).stderr)

    def test_the_old_file_stays_until_the_new_one_is_right(self):
        url = self.server.add("/a.nc", b"one")
        self.weir(url)
        wrong = {"Content-MD5": services.md5(b"other"), "Last-Modified": None}
        for handler in (status(500), File(b"two", wrong)):
            self.server.route("/a.nc", handler)
            self.update(url, "--retries", 0, status=1)
            self.assert_files({"a.nc": b"one"})
        self.server.add("/a.nc", b"three")
        self.assertEqual(self.update(url), [0, 1, 0, 0])
        self.assert_files({"a.nc": b"three"})

    def test_kills_leave_the_old_file_or_the_new(self):
        def publish(version):
            files = {f"{n}.nc": content((n, version), 30000) for n in range(120)}
            for name, body in files.items():
                self.server.route(f"/{name}", delayed(0.005, File(body)))
            return files

        old = publish(1)
        urls = self.write_list(self.server.url(f"/{name}") for name in old)
        self.weir("-i", urls)
        new, draw = publish(2), random.Random(1)
        for _ in range(int(os.environ.get("WEIR_STORM_KILLS", 15))):
            goal = len(self.server.requests) + draw.randrange(1, 25)
            run = self.start("-i", urls, "--update")
            wait_until(lambda: len(self.server.requests) >= goal or run.status is not None)
            time.sleep(draw.uniform(0, 0.01))
            run.dispose()
            found = {name: body for name, body in self.files().items() if ".part" not in name}
            self.assertEqual([n for n in old if found[n] not in (old[n], new[n])], [])
            self.assertEqual(len(found), len(old))
            if found == new:
                old, new = new, publish(draw.random())
        self.weir("-i", urls, "--update")
        self.assert_files(new)


class Checking(CommandTest):
    def test_reading_a_large_file_holds_up_no_small_one(self):
        """The large one is a hole that takes many minutes to read, in no room."""
        with open(self.folder / "large.bin", "wb") as large:
            large.truncate(1 << 39)
        urls, files = self.publish(40)
        large_url = self.server.route("/large.bin", status(404))
        sums = self.write("sums", f"{'0' * 64}  large.bin\n" + "".join(
            f"{hashlib.sha256(body).hexdigest()}  {name}\n" for name, body in files.items()))
        run = self.start("-j", 2, "--checksums", sums, large_url, *urls)
        run.wait_for(lambda: len(run.urls("Completed")) == len(urls))
        self.assertEqual(self.server.requests_for("/large.bin"), [])
        self.assertIsNone(run.status)
        run.kill()


class Verifying(CommandTest):
    def setUp(self):
        super().setUp()
        self.urls, self.saved = self.publish(5)
        self.urls.append(self.server.add("/-%20%C3%A9%23.bin", b"odd"))
        self.saved["- é#.bin"] = b"odd"
        self.weir(*self.urls)
        self.server.requests.clear()

    def test_damage_is_found_without_the_network_and_mended(self):
        self.assertIn("6 intact, 0 damaged, 0 missing", self.weir("--verify").stderr)
        flip_a_bit(self.folder / "file1.bin")
        damaged = self.files()["file1.bin"]
        (self.folder / "file2.bin").unlink()
        for _ in range(2):
            run = self.weir("--verify", "--json", status=1)
            self.assertEqual([(event["event"], event.get("url")) for event in run.events()], [
                ("damaged", self.urls[1]), ("missing", self.urls[2]), ("summary", None)])
        self.assertEqual(self.server.requests, [])

        self.assertCountEqual(self.weir(*self.urls).urls("Completed"), self.urls[1:3])
        self.assert_files({**self.saved, "file1.bin.mismatch": damaged})
        self.weir("--verify")

    def test_what_could_not_be_mended_is_still_reported(self):
        flip_a_bit(self.folder / "file1.bin")
        (self.folder / "file2.bin").unlink()
        self.weir("--verify", status=1)
        for name in "file1.bin", "file2.bin":
            self.server.route(f"/{name}", status(404))
        self.weir(*self.urls, status=1)
        self.assertIn("4 intact, 1 damaged, 1 missing", self.weir("--verify", status=1).stderr)
        self.weir("--manifest", self.scratch / "sums", status=1)

        for name in "file1.bin", "file2.bin":
            self.server.route(f"/{name}", File(self.saved[name]))
        self.weir(*self.urls)
        self.assertIn("6 intact, 0 damaged, 0 missing", self.weir("--verify").stderr)

    def test_the_report_gives_the_checksum_that_a_file_matched(self):
        digest = hashlib.md5(self.saved["file0.bin"]).hexdigest()
        self.weir(*self.urls[:2], "--checksums", self.write("sums", f"{digest}  file0.bin\n"),
                  "--report", self.scratch / "report.csv")
        with open(self.scratch / "report.csv") as report:
            self.assertEqual([row["checksum"] for row in csv.DictReader(report)],
                             [f"MD5:{digest}", ""])

    def test_checksums_that_are_given_count(self):
        right = hashlib.md5(self.saved["file0.bin"]).hexdigest()
        sums = self.write("sums", f"{right}  file0.bin\n{right}  file1.bin\n")
        run = self.weir("--verify", "--checksums", sums, status=1)
        self.assertIn("5 intact, 1 damaged", run.stderr)
        self.assertRegex(run.stdout, r"Damaged \S+file1.bin: .*checksum")
        self.assertEqual(self.server.requests, [])

    def test_an_export_that_it_cannot_write_is_refused(self):
        self.assertIn("--report", self.weir("--verify", "--report", "r.csv", status=2).stderr)

    def test_sha256sum_accepts_the_manifest(self):
        self.weir("--manifest", "SHA256SUMS")
        checked = subprocess.check_output(["sha256sum", "-c", "SHA256SUMS"], cwd=self.folder)
        self.assertEqual(len(checked.splitlines()), len(self.saved))

    def test_a_damaged_file_is_not_vouched_for(self):
        flip_a_bit(self.folder / "file1.bin")
        self.weir(*self.urls, "--manifest", self.scratch / "sums", status=1)
        self.assertNotIn("file1.bin", (self.scratch / "sums").read_text())

    def test_a_good_manifest_outlasts_whatever_weir_cannot_vouch_for(self):
        manifest = self.scratch / "SHA256SUMS"
        self.weir("--manifest", manifest)
        good = manifest.read_bytes()

        def assert_kept(*arguments):
            run = self.weir("--manifest", manifest, *arguments, status=1)
            self.assertIn("left as it was", run.stderr)
            self.assertEqual(manifest.read_bytes(), good)

        assert_kept("--queue", self.scratch / "unknown")
        assert_kept("--queue", self.scratch / "other", self.server.add("/new.bin", b"new"))
        flip_a_bit(self.folder / "file1.bin")
        assert_kept()
        for name in self.saved:
            (self.folder / name).unlink()
        assert_kept()

    def test_a_manifest_follows_a_folder_that_has_grown_and_changed(self):
        self.weir("--manifest", "SHA256SUMS")
        self.server.route("/file0.bin", File(content("changed")))
        self.weir("--update", "--manifest", "SHA256SUMS", *self.urls, self.server.url("/more.bin"))
        checked = subprocess.check_output(["sha256sum", "-c", "SHA256SUMS"], cwd=self.folder)
        self.assertEqual(len(checked.splitlines()), len(self.saved) + 1)

    def test_a_manifest_never_replaces_a_download(self):
        self.weir("--manifest", "file0.bin", status=1)
        self.assert_files(self.saved)

    def test_an_unknown_folder_is_not_called_intact(self):
        self.assertIn("no saved file", self.weir("--verify", "-d", "other", status=2).stderr)
