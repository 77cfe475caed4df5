"""Members of a zip on a server, fetched without the rest of it."""

import calendar
import hashlib
import io
import os
import random
import shutil
import signal
import struct
import subprocess
import threading
import unittest
import warnings
import zipfile

import services
from command import CommandTest
from handlers import File, content, in_turn, redirect, requested_range, status
from nginx import NGINX, Nginx
from real_servers import Vsftpd, find, plant
from sshd import Sshd
from zips import DATE, below, make_zip, patch_entry

MEMBERS = {
    "a.csv": b"x,y\n" * 5000,
    "empty.nc": b"",
    "sub/deep/b.bin": content("b", 400_000),
    "sub/größe #1 100%?.txt": b"odd name",
    "sub/page.nc": b"<!DOCTYPE html><html><title>Sign in</title></html>",
    "sub/zeros.bin": bytes(3_000_000),
    "inner.zip": make_zip({"kept.txt": b"packed"}),
}
PADDING = {"padding.bin": content("padding", 300_000)}
ZIP = ("-r", "--zip-members")


class ZipTest(CommandTest):
    def offer(self, data, path="/data.zip"):
        return self.server.route(path, File(data))

    def ranges(self):
        return [requested_range(request) for request in self.server.requests]

    def fetched(self, run):
        return sorted(url.partition("#zip=")[2] for url in run.urls("Completed"))

    def assert_fails(self, url, words, *arguments):
        reasons = self.weir(*ZIP, url, *arguments, status=1).reasons("Failed")
        self.assertEqual(len(reasons), 1, reasons)
        self.assertIn(words, *reasons.values())


class Writers(ZipTest):
    def assert_unpacks(self, zips):
        """Each zip holds MEMBERS."""
        urls = [self.offer(data, f"/{name}.zip") for name, data in zips.items()]
        run = self.weir(*ZIP, "--json", *urls, env={"TZ": "UTC"})
        self.assert_files({path: body for name in zips
                           for path, body in below(name, MEMBERS).items()})
        self.assertEqual({event["checked"] for event in run.events("completed")}, {"checksum"})
        self.assertEqual(run.events("retrying"), [])
        for name in zips:
            self.assertEqual((self.folder / name / "a.csv").stat().st_mtime, calendar.timegm(DATE))

    def pack(self, *command):
        """The writer's time zone is not the reader's, so only a time in UTC comes out right."""
        tree, path = self.scratch / "tree", self.scratch / "made.zip"
        plant(tree, MEMBERS)
        os.utime(tree / "a.csv", (calendar.timegm(DATE),) * 2)
        path.unlink(missing_ok=True)
        piped = subprocess.run([*command, *([] if "-" in command else [path]), "."], cwd=tree,
                               env={**self.environment, "TZ": "XXX-9"}, check=True,
                               stdout=subprocess.PIPE).stdout
        return path.read_bytes() if path.exists() else piped

    def test_python(self):
        self.assert_unpacks({
            "deflated": make_zip(MEMBERS),
            "stored": make_zip(MEMBERS, zipfile.ZIP_STORED),
            "descriptors": make_zip(MEMBERS, streamed=True),
            "comment": make_zip(MEMBERS, comment=b"PK\5\6" + bytes(65531)),
            "self-extracting": content("program", 5000) + make_zip(MEMBERS),
        })

    @unittest.skipUnless(shutil.which("zip"), "Info-ZIP is not installed")
    def test_info_zip(self):
        zips = {"plain": self.pack("zip", "-qr"), "zip64": self.pack("zip", "-qr", "-fz"),
                "piped": self.pack("zip", "-qr", "-")}
        self.assertIn(b"PK\6\6", zips["zip64"])
        self.assertIn(b"PK\7\x08", zips["piped"])
        self.assert_unpacks(zips)

    @unittest.skipUnless(shutil.which("7z"), "7-Zip is not installed")
    def test_7_zip(self):
        self.assert_unpacks({"plain": self.pack("7z", "a"), "best": self.pack("7z", "a", "-mx9")})

    @unittest.skipUnless(shutil.which("7z"), "7-Zip is not installed")
    def test_what_cannot_be_unpacked_names_the_cause(self):
        for options, words in (["-psecret"], "encrypted"), (["-mm=Deflate64"], "Deflate64"), \
                (["-psecret", "-mem=AES256"], "encrypted"), (["-mm=LZMA"], "LZMA"):
            self.assert_fails(self.offer(self.pack("7z", "a", *options)), words,
                              "--include", "a.csv")
        self.assert_files({})

    def test_no_rerun_is_advised_for_what_cannot_be_unpacked(self):
        for offset, value in (8, 1), (10, 77):
            url = self.offer(patch_entry(make_zip({"a": b"a"}), "a", offset, "<H", value))
            self.assertNotIn("again", self.weir(*ZIP, url, status=1).stderr)

    def test_a_name_in_cp437(self):
        data = make_zip({"grXXe.txt": b"old"}).replace(b"XX", "öß".encode("cp437"))
        self.weir(*ZIP, self.offer(data))
        self.assert_files({"data/größe.txt": b"old"})


class Sparse(io.FileIO):
    def write(self, data):
        if data != bytes(len(data)):
            return super().write(data)
        self.seek(len(data), os.SEEK_CUR)
        return len(data)


@unittest.skipUnless(NGINX, "nginx is not installed")
class OnNginx(ZipTest):
    def setUp(self):
        super().setUp()
        self.log = self.scratch / "sent.log"
        self.nginx = self.enterContext(Nginx(self.scratch / "nginx",
                                             zones="log_format sent $bytes_sent;",
                                             settings=f"access_log {self.log} sent;"))

    def sent(self):
        return list(map(int, self.log.read_text().split()))

    def test_three_members_of_a_gibibyte_cost_under_a_mebibyte(self):
        wanted = {f"{n}.csv": content(n, 50_000) for n in range(3)}
        with Sparse(self.nginx.root / "big.zip", "w") as file, zipfile.ZipFile(file, "w") as big:
            for name, body in wanted.items():
                big.writestr(name, body, zipfile.ZIP_DEFLATED)
                with big.open(f"{name}.raw", "w") as filler:
                    for _ in range(342):
                        filler.write(bytes(1 << 20))
        self.assertGreater((self.nginx.root / "big.zip").stat().st_size, 1 << 30)
        self.weir(*ZIP, "--include", "*.csv", self.nginx.url("big.zip"))
        self.assert_files(below("big", wanted))
        self.assertLess(sum(self.sent()), 1 << 20)

    def test_members_beyond_four_gibibytes(self):
        with open(self.nginx.root / "far.zip", "wb") as file:
            file.seek(5 << 30)
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as far:
                for name, body in MEMBERS.items():
                    far.writestr(name, body)
        self.weir(*ZIP, self.nginx.url("far.zip"))
        self.assert_files(below("far", MEMBERS))

    def test_a_few_of_100_000_members(self):
        members = {f"{n // 1000}/{n}.txt": b"%d" % n for n in range(100_000)}
        (self.nginx.root / "many.zip").write_bytes(make_zip(members, zipfile.ZIP_STORED))
        self.weir(*ZIP, "--include", "?9999.txt", self.nginx.url("many.zip"))
        self.assert_files(below("many", {f"{n // 1000}/{n}.txt": b"%d" % n
                                         for n in range(19_999, 100_000, 10_000)}))

    def test_neighbours_share_requests(self):
        members = {f"{n}.bin": content(n, 4000) for n in range(400)}
        (self.nginx.root / "data.zip").write_bytes(make_zip(members))
        self.weir(*ZIP, self.nginx.url("data.zip"))
        self.assert_files(below("data", members))
        self.assertLess(len(self.sent()), 40)
        self.assertLess(sum(self.sent()), 1.2 * (self.nginx.root / "data.zip").stat().st_size)


class Choosing(ZipTest):
    def offer_folder(self):
        self.offer(make_zip({"a.csv": b"a", "b.txt": b"b"}), "/set/one.zip")
        self.offer(make_zip({"c.csv": b"c"}), "/set/old.ZIP")
        self.offer(b"plain", "/set/plain.csv")
        links = "".join(f'<a href="{name}">{name}</a>\n'
                        for name in ("../", "one.zip", "old.ZIP", "plain.csv"))
        page = f"<html><title>Index of /set</title>{links}</html>"
        return self.server.add("/set/", page.encode(), {"Content-Type": "text/html"})

    def test_zips_in_a_source_are_folders(self):
        self.weir(*ZIP, "--include", "*.csv", self.offer_folder())
        self.assert_files({"set/one/a.csv": b"a", "set/old/c.csv": b"c", "set/plain.csv": b"plain"})

    def test_a_zip_that_is_excluded_is_not_asked_for(self):
        self.weir(*ZIP, "--exclude", "old.ZIP", "--exclude", "one/", self.offer_folder())
        self.assert_files({"set/plain.csv": b"plain"})
        self.assertEqual({request.path for request in self.server.requests},
                         {"/set/", "/set/plain.csv"})

    def test_neither_way_to_take_a_zip_removes_the_other(self):
        for url in self.offer_folder(), self.offer(make_zip({"d.csv": b"d"})):
            self.weir("-r", url)
            self.weir(*ZIP, url, "--update", "--remove-gone")
            self.weir("-r", url, "--update", "--remove-gone")
        both = ["data.zip", "data/d.csv", "set/old.ZIP", "set/old/c.csv", "set/one.zip",
                "set/one/a.csv", "set/one/b.txt", "set/plain.csv"]
        self.assertEqual(sorted(self.files()), both)
        self.weir("--update", "--remove-gone")
        self.assertEqual(sorted(self.files()), both)

    def test_the_status_says_whether_anything_is_left_out(self):
        url = self.offer_folder()
        for options, is_partial in (("--include", "*.csv"), True), ((), False):
            self.weir(*ZIP, url, *options)
            self.assertEqual("some of the files" in self.weir("--status").stdout, is_partial)

    def test_a_zip_beside_a_folder_of_its_name_loses_no_file(self):
        services.index(self.server, {"data.zip": make_zip({"a.csv": b"packed", "b.csv": b"b"}),
                                     "data/a.csv": b"plain"})
        for options in (), ("--update", "--remove-gone"):
            self.weir(*ZIP, self.server.url("/pub/set/"), *options)
            self.assertCountEqual(self.files().values(), [b"packed", b"b", b"plain"])
        self.assertLessEqual({"set/data/a.csv", "set/data/b.csv"}, self.files().keys())

    def test_a_zip_that_only_the_server_names(self):
        file = File(make_zip({"a.csv": b"a"}), {"Content-Disposition": "inline; filename=x.zip"})
        self.weir(*ZIP, self.server.route("/get?id=7", file))
        self.assert_files({"x/a.csv": b"a"})

    def test_a_link_to_a_member_works_as_any_link(self):
        url = self.offer(make_zip(MEMBERS))
        links = f"{url}#zip=a.csv", f"{url}#zip=sub/deep/b.bin"
        self.weir(*links)
        self.assert_files({"a.csv": MEMBERS["a.csv"], "b.bin": MEMBERS["sub/deep/b.bin"]})
        self.offer(make_zip({**PADDING, **MEMBERS, "a.csv": b"x,y\n" * 6000}))
        self.assertEqual(self.fetched(self.weir(*links, "--update")), ["a.csv"])

    def test_a_redirect_is_followed_again_only_when_its_target_has_expired(self):
        members = {f"{n}.bin": content(n, 300_000) for n in range(5)}
        file = File(make_zip(members))
        first = self.server.route("/first", in_turn(file, file, file, status(403)))
        url = self.server.route("/data.zip", in_turn(redirect(first),
                                                     redirect(self.server.route("/next", file))))
        self.weir(*ZIP, "-j", 1, "--retries", 0, url)
        self.assert_files(below("data", members))
        self.assertEqual(len(self.server.requests_for("/data.zip")), 2)

    def test_the_flag_needs_r(self):
        self.assertIn("-r", self.weir("--zip-members", self.server.url("/a.zip"), status=2).stderr)

    @unittest.skipUnless(find("vsftpd"), "vsftpd is not installed")
    def test_over_ftp(self):
        server = Vsftpd(self.scratch / "ftp")
        plant(server.root, {"t/data.zip": make_zip(MEMBERS)})
        with server:
            self.weir(*ZIP, server.url("t/"))
        self.assert_files(below("t/data", MEMBERS))

    @unittest.skipUnless(Sshd.is_usable, "OpenSSH or nss_wrapper is not installed")
    def test_over_sftp(self):
        server = self.enterContext(Sshd(self.scratch / "sshd"))
        plant(server.root, {"t/data.zip": make_zip(MEMBERS)})
        self.weir(*ZIP, server.url("t/"), env=server.client_environment)
        self.assert_files(below("t/data", MEMBERS))

    def test_a_login_is_sent_and_a_missing_one_is_named(self):
        file = File(make_zip(MEMBERS))
        challenge = status(401, {"WWW-Authenticate": 'Basic realm="data"'})
        url = self.server.route("/data.zip", lambda request: (
            file if request.headers["Authorization"] == "Basic bWU6cmlnaHQ=" else challenge
        )(request))
        self.assert_fails(url, "401")
        self.weir(*ZIP, url.replace("//", "//me:right@"))
        self.assert_files(below("data", MEMBERS))


class Keeping(ZipTest):
    def test_an_update_from_the_record_fetches_only_what_has_changed(self):
        url = self.offer(make_zip({"same.csv": b"1", "new.csv": b"2", "gone.csv": b"3", "x": b""}))
        self.weir(*ZIP, "--include", "*.csv", url)
        shutil.rmtree(self.home / ".local")
        now = {"added.csv": b"4", "new.csv": b"5", "same.csv": b"1"}
        self.offer(make_zip({**PADDING, **now}))
        run = self.weir("--update", "--remove-gone")
        self.assertEqual(self.fetched(run), ["added.csv", "new.csv"])
        self.assert_files(below("data", now))

    def test_a_killed_run_fetches_no_finished_member_again(self):
        members = {f"{n}.bin": content(n, 600_000) for n in range(3)}
        data = make_zip(members, zipfile.ZIP_STORED)
        file = File(data)
        last = data.index(b"2.bin") - 30
        url = self.server.route("/data.zip", lambda request: (
            file.stalled(400_000) if requested_range(request)[0] == last else file)(request))
        run = self.start(*ZIP, "-j", 1, url)
        self.wait_for_part(run, "data/2.bin", 300_000)
        run.wait_for(lambda: len(run.urls("Completed")) == 2)
        run.kill()

        self.server.requests.clear()
        self.offer(data)
        self.weir(*ZIP, url)
        self.assert_files(below("data", members))
        self.assertEqual([start for start, _ in self.ranges() if 0 < start < last], [])

    def test_kills_and_cuts_at_random(self):
        draw = random.Random(1)
        members = {f"{n}.bin": content(n, int(2 ** draw.uniform(0, 19))) for n in range(120)}
        file = File(make_zip(members))
        url = self.server.route("/data.zip", lambda request: (
            file.cut(draw.randrange(300_000)) if draw.random() < 0.2 else file)(request))
        for _ in range(3):
            run = self.start(*ZIP, "--limit-rate", "2M", url)
            run.wait_for(lambda: len(run.urls("Completed")) >= 5)
            run.kill()
        self.weir(*ZIP, "--retries", 20, url)
        self.assert_files(below("data", members))

    def test_a_member_that_is_not_packed_is_resumed(self):
        members = {"a.bin": content("a", 200_000), **PADDING}
        file = File(make_zip(members, zipfile.ZIP_STORED))
        url = self.server.route("/data.zip", in_turn(file, file, file.cut(150_000), file))
        self.weir(*ZIP, "--include", "a.bin", url)
        self.assert_files({"data/a.bin": members["a.bin"]})
        self.assertEqual(self.ranges()[-1][0], 150_000)

    def test_a_long_packed_member_goes_on_after_each_cut(self):
        members = {"a.bin": content("a", 1_500_000)}
        file = File(make_zip(members))
        self.weir(*ZIP, "--retries", 0, self.server.route("/data.zip", file.cut(400_000)))
        self.assert_files(below("data", members))

    def test_two_versions_are_never_mixed(self):
        old = {name: content(name, 300_000) for name in ("first", "changed", "same", "removed")}
        new = {"same": old["same"], "first": b"new", "changed": content("new", 300_000)}
        before, after = File(make_zip(old)), File(make_zip(new))
        url = self.server.route("/data.zip", in_turn(before, before, before, after))
        failed = self.scratch / "failed.txt"
        run = self.weir(*ZIP, "-j", 1, "--failed", failed, url, status=1)
        self.assert_files({"data/first": old["first"], "data/same": old["same"]})
        self.assertEqual(sorted(run.urls("Failed")), [f"{url}#zip=changed", f"{url}#zip=removed"])
        for reason in run.reasons("Failed").values():
            self.assertIn("has changed on the server", reason)
        self.assertEqual(len(self.weir("-i", failed, status=1).urls("Failed")), 2)
        self.assert_files({"data/first": old["first"], "data/same": old["same"]})
        self.weir("--update")
        self.assert_files(below("data", new))

    def test_a_busy_or_silent_server_is_asked_again(self):
        members = {f"{n}.bin": content(n, 9000) for n in range(30)}
        file = File(make_zip(members))
        busy = status(503, {"Retry-After": 0})
        url = self.server.route("/data.zip", in_turn(busy, file, file, busy, file.stalled(100),
                                                     file))
        self.weir(*ZIP, "--timeout", 1, url)
        self.assert_files(below("data", members))

    def test_an_interrupt_while_the_directory_comes(self):
        file = File(make_zip(MEMBERS))
        url = self.server.route("/data.zip", in_turn(file, file.held(10, threading.Event())))
        run = self.start(*ZIP, url)
        run.wait_for(lambda: len(self.server.requests) == 2)
        run.process.send_signal(signal.SIGINT)
        run.wait(130)


class BadInput(ZipTest):
    def test_a_server_without_ranges(self):
        data = make_zip(PADDING)
        versions = (File(data, {"ETag": f'"{n}"'}) for n in range(100))
        self.assert_fails(self.server.add("/a.zip", data), "does not send ranges")
        self.assert_fails(self.server.route("/b.zip", lambda request: request.reply(
            200, data, next(versions).headers)), "does not send ranges")
        self.assert_files({})

    def test_what_is_no_zip(self):
        whole = make_zip({**PADDING, "in.zip": make_zip({"a": b"a"}), "z": bytes(900)}, 0)
        for name, data in ("empty", b""), ("noise", content(1)), ("cut", whole[:-500]):
            self.assert_fails(self.offer(data, f"/{name}.zip"), "not a zip")
        self.assert_fails(self.server.add("/page.zip", b"<html>", {"Content-Type": "text/html"}),
                          "web page")
        for size in 1, 100_000:
            page = b"<!DOCTYPE html><html><body>%s</body></html>" % (b"Back soon. " * size)
            self.assert_fails(self.offer(page, "/down.zip"), "web page")
        self.assert_fails(self.server.url("/missing.zip"), "404")

    def test_paths_stay_inside_and_links_are_not_made(self):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive, warnings.catch_warnings(action="ignore"):
            link = zipfile.ZipInfo("link")
            link.external_attr = 0o120777 << 16
            archive.writestr(link, str(self.scratch))
            for name in "../../up", f"{self.scratch}/absolute", "link/through", ".weir/x":
                archive.writestr(name, b"x")
            archive.writestr("twice", b"old")
            archive.writestr("twice", b"x")
        run = self.weir(*ZIP, self.offer(data.getvalue()))
        self.assert_files(dict.fromkeys(["data/__/__/up", f"data{self.scratch}/absolute",
                                         "data/link/through", "data/_.weir/x", "data/twice"], b"x"))
        self.assertIn("1 symbolic link in the zip is not made; 1 file is left out",
                      run.stdout + run.stderr)

    def test_a_member_is_held_to_what_the_directory_states(self):
        members = {"good": b"good", "longer": bytes(5_000_000), "shorter": b"short",
                   "wrong-crc": b"crc", "garbled": b"g" * 100, "headless": b"h"}
        data = make_zip(members)
        data = patch_entry(data, "longer", 24, "<I", 1000)
        data = patch_entry(data, "shorter", 24, "<I", 1000)
        data = patch_entry(data, "wrong-crc", 16, "<I", 1)
        data = bytearray(data)
        data[data.index(b"garbled") + len("garbled")] = 0xff
        data[data.index(b"headless") - 30] = 0
        url = self.offer(bytes(data))
        reasons = self.weir(*ZIP, url, status=1).reasons("Failed")
        self.assert_files({"data/good": b"good"})
        for name, words in {"longer": "more than the size", "shorter": "less than the size",
                            "wrong-crc": "CRC-32", "garbled": "cannot be unpacked",
                            "headless": "header"}.items():
            self.assertIn(words, reasons[f"{url}#zip={name}"])

    def test_the_user_s_checksum_outranks_the_crc(self):
        url = self.offer(make_zip({"right": b"a", "sub/wrong": b"b", "other": b"c"}))
        sums = self.write("sums", "".join(f"{hashlib.sha256(b'a').hexdigest()}  {name}\n"
                                          for name in ("right", "data/sub/wrong", "data.zip")))
        run = self.weir(*ZIP, url, "--checksums", sums, status=1)
        self.assertEqual(list(run.reasons("Failed")), [f"{url}#zip=sub/wrong"])
        self.assertEqual(self.files()["data/right"], b"a")
        self.assertNotIn("data/sub/wrong", self.files())
        self.assertEqual(self.fetched(self.weir("--update")), ["sub/wrong"])
        self.weir(f"{url}#zip=other", "--checksums", sums, "-d", "link")

    def test_overlapping_members_are_refused(self):
        data = patch_entry(make_zip({"one": b"1", "two": b"1"}), "two", 42, "<I", 0)
        self.assert_fails(self.offer(data), "overlap")
        self.assert_files({})

    def test_the_total_is_held_against_the_free_space_first(self):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in "small.txt", "1.bin", "2.bin", "3.bin":
                archive.writestr(name, b"x")
            for member in archive.infolist()[1:]:
                member.file_size = shutil.disk_usage(self.folder).free * 2 // 3
        url = self.offer(data.getvalue())
        run = self.weir(*ZIP, "--json", url, status=1)
        self.assertEqual([event["cause"] for event in run.events("failed")], ["no-space"])
        self.assert_files({})
        self.weir(*ZIP, "--include", "*.txt", url)
        self.assert_files({"data/small.txt": b"x"})

    def test_several_zips_share_the_free_space(self):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.bin", b"x")
            archive.infolist()[0].file_size = shutil.disk_usage(self.folder).free * 2 // 3
        urls = [self.offer(data.getvalue(), f"/{n}.zip") for n in range(2)]
        reasons = self.weir(*ZIP, *urls, "--retries", 0, status=1).reasons("Failed")
        self.assertEqual(sum("chosen files of the zip" in text for text in reasons.values()), 1)

    def test_a_directory_past_the_limit_is_not_fetched(self):
        size = 65 << 20
        url = self.offer(bytes(size) + b"PK\5\6" + struct.pack("<4H2IH", 0, 0, 1, 1, size, 0, 0))
        self.assert_fails(url, "limit of 64 MiB")
        self.assertEqual(len(self.server.requests), 2)
