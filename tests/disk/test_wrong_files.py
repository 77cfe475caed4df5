"""Replies that are not the file, and honest ones that look a little like them.

The services are imitated, from their documentation."""

import base64
import csv
import gzip
import hashlib
import os
import threading
import zlib

from command import CommandTest
from handlers import LAST_MODIFIED, File, content, held, in_turn, redirect, status

BODY = content("body", 100_000)
HTML = {"Content-Type": "text/html"}
PAGE = b"<!DOCTYPE html><html><head><title>Virus scan warning</title></head><body>No</body></html>"
FORM = (b"<html><head><title>Log In</title></head><body><form method=post><input name=user>"
        b"<input type=password name=pass></form></body></html>")
PNG = b"\x89PNG\r\n\x1a\n" + content("png")


def b64(digest):
    return base64.b64encode(digest).decode()


class NotTheFile(CommandTest):
    def assert_fails(self, url, words):
        run = self.weir("--retries", 1, url, status=1)
        self.assertIn(words, run.reasons("Failed")[url])
        self.assert_files({})

    def test_sign_in_form_on_another_host(self):
        form = self.serve("127.0.0.2").add("/idp/login?next=1", FORM, HTML)
        url = self.server.route("/api/access/datafile/123", in_turn(redirect(form), File(BODY)))
        self.assert_fails(url, "sign in")
        self.weir(url)
        self.assert_files({"123": BODY})

    def test_warning_page(self):
        self.assert_fails(self.server.add("/uc?export=download&id=A", PAGE, HTML), "Virus scan")

    def test_messages(self):
        for name, kind, body in (("a.tif", "application/json", b'{"error": "No such thing"}'),
                                 ("a.zip", "text/plain", b"No such thing\n"),
                                 ("a.nc", "text/html", b"<h2>No such thing</h2>")):
            with self.subTest(name):
                url = self.server.add(f"/{name}", body, {"Content-Type": kind})
                self.assert_fails(url, "No such thing")

    def test_empty_body_is_tried_again(self):
        self.assert_fails(self.server.add("/r_1.fastq.gz", b""), "empty")
        self.assertEqual(len(self.server.requests), 2)

    def test_git_lfs_pointer(self):
        pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n" % 0
        self.assert_fails(self.server.add("/model.safetensors", pointer), "Git LFS")

    def test_accept_html_keeps_any_of_them(self):
        self.weir("--accept-html", self.server.add("/a.gz", b""),
                  self.server.add("/a.zip", b"No", {"Content-Type": "text/plain"}))
        self.assert_files({"a.gz": b"", "a.zip": b"No"})

    def test_a_page_never_costs_the_part(self):
        for target in ("/get?id=7", "/other.nc"):
            with self.subTest(target):
                name = "data.nc" if "?" in target else "other.nc"
                file = File(BODY, {"Content-Disposition": f"attachment; filename={name}"})
                url = self.server.route(
                    target, in_turn(file.cut(30_000), status(200, HTML, PAGE), file))
                self.weir(url, status=1)
                self.assert_files({f"{name}.part": BODY[:30_000]})
                self.weir(url)
                self.assertEqual(self.server.requests[-1].headers["Range"], "bytes=30000-")
                self.assert_files({name: BODY})
                (self.folder / name).unlink()

    def test_placeholders_are_kept_and_counted(self):
        gone = self.server.add("/gone.png", PNG, {"Content-Type": "image/png"})
        urls = [self.server.route(f"/{n}.jpg", redirect(gone)) for n in range(20)]
        report = self.scratch / "report.csv"
        run = self.weir("--json", "--report", report, *urls)
        self.assertEqual(run.events("summary")[0]["placeholders"], 20)
        self.assertEqual(report.read_text().count("placeholder"), 20)
        self.assertEqual(len(self.files()), 20)

    def test_honest_files_are_saved(self):
        forum = (b"<html><head><title>Bees</title></head><body><form><input type=password></form>"
                 + b"<p>Bees are kept in hives, <a href=x>it is said</a>.</p>" * 200)
        files = {"page": (PAGE, "text/html"), "items": (b'{"error": 1}', "application/json"),
                 "_SUCCESS": (b"", "text/plain"), "a.jpg": (PNG, "image/jpeg"),
                 "a.zip": (b"PK\x03\x04" + BODY, "text/html"),
                 "a.csv": (b"a,b\n1,2\n", "text/html")}
        urls = [self.server.add(f"/{name}", body, {"Content-Type": kind})
                for name, (body, kind) in files.items()]
        topic = self.server.route("/t7", redirect(self.server.add("/forum/bees", forum, HTML)))
        self.weir(*urls, topic)
        self.assertEqual(sorted(self.files().values()),
                         sorted([forum, *(body for body, _ in files.values())]))


class BytesAsSent(CommandTest):
    def test_gzip_by_nature(self):
        packed = gzip.compress(BODY)
        names = ("reads.bam", "calls.vcf.gz.tbi", "model.rds", "new.format9")
        self.weir(*(self.server.add(f"/{name}", packed, {"Content-Encoding": "x-gzip"})
                    for name in names))
        self.assert_files(dict.fromkeys(names, packed))

    def test_a_checksum_settles_it_either_way(self):
        text = b"a,b\n" * 500
        packed = gzip.compress(text)
        for name, wanted in (("a.csv", packed), ("b.csv", text), ("c.rds", text)):
            url = self.server.add(f"/{name}", packed, {"Content-Encoding": "gzip"})
            sums = self.write("SUMS", f"{hashlib.md5(wanted).hexdigest()}  {name}\n")
            self.weir("--checksums", sums, url)
            self.assertEqual(self.files()[name], wanted)

    def test_identity_transfer_coding_that_is_cut(self):
        head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: identity\r\nContent-Length: 100000\r\n\r\n"
        url = self.server.route("/a.bin", lambda request: request.raw(head + BODY[:1000]))
        self.weir("--retries", 0, url, status=1)
        self.assertNotIn("a.bin", self.files())


class ServerDigests(CommandTest):
    def publish_with_digests(self, body):
        md5, sha256 = hashlib.md5(BODY), hashlib.sha256(BODY)
        headers = [("Content-MD5", b64(md5.digest())),
                   ("x-goog-hash", f"md5={b64(md5.digest())}"),
                   ("x-amz-checksum-sha256", b64(sha256.digest())),
                   ("x-amz-checksum-crc32", b64(zlib.crc32(BODY).to_bytes(4))),
                   ("Repr-Digest", f"sha-256=:{b64(sha256.digest())}:")]
        urls = [self.server.add(f"/{name}.bin", body, {name: value}) for name, value in headers]
        linked = {"X-Linked-Etag": f'"{sha256.hexdigest()}"'}
        store = self.serve("127.0.0.2").add("/blob", body)
        return [*urls, self.server.route("/model.bin", redirect(store, 302, linked))]

    def test_a_body_that_contradicts_one_fails(self):
        urls = self.publish_with_digests(BODY[:-1] + b"!")
        reasons = self.weir(*urls, status=1).reasons("Failed")
        for url in urls:
            self.assertIn("checksum", reasons[url])
        self.assertEqual([name for name in self.files() if name.endswith(".bin")], [])

    def test_the_result_says_what_was_checked(self):
        urls = self.publish_with_digests(BODY)
        plain = self.server.add("/plain.bin", BODY)
        open_ended = self.server.route(
            "/open.bin", lambda request: request.raw(b"HTTP/1.1 200 OK\r\n\r\n" + BODY))
        run = self.weir("--json", *urls, plain, open_ended)
        self.assertEqual({event["url"]: event["checked"] for event in run.events("completed")},
                         {**dict.fromkeys(urls, "server-digest"), plain: "length",
                          open_ended: "nothing"})

    def test_a_digest_covers_the_resumed_bytes_too(self):
        file = File(BODY, {"Content-MD5": b64(hashlib.md5(BODY).digest())})
        damaged = File(b"!" + BODY[1:], file.headers)
        self.weir(self.server.route("/a.bin", in_turn(damaged.cut(30_000), file)))
        self.assert_files({"a.bin": BODY})


class NeverSpliced(CommandTest):
    def test_weak_etag_that_changes(self):
        new = content("new", len(BODY))
        versions = [File(body, {"ETag": f'W/"{n}"', "Last-Modified": LAST_MODIFIED})
                    for n, body in enumerate((BODY, new))]
        self.weir(self.server.route("/a.bin", in_turn(versions[0].cut(30_000), versions[1])))
        self.assert_files({"a.bin": new})

    def test_part_rewritten_in_place(self):
        for offset in (0, 20_000, 29_999):
            with self.subTest(offset):
                name = f"{offset}.nc"
                url = self.server.route(f"/{name}", in_turn(File(BODY).cut(30_000), File(BODY)))
                self.weir("--retries", 0, url, status=1)
                part = self.folder / f"{name}.part"
                before = part.stat()
                with open(part, "r+b") as stream:
                    stream.seek(offset)
                    stream.write(bytes([BODY[offset] ^ 1]))
                os.utime(part, ns=(before.st_atime_ns, before.st_mtime_ns))
                saved = self.weir("--json", url).events("completed")[0]["path"]
                self.assertEqual((self.folder / saved).read_bytes(), BODY)

    def test_a_copy_of_the_part_is_resumed(self):
        """It has another inode and birth time, as on a share that keeps neither."""
        url = self.server.route("/a.nc", in_turn(File(BODY).cut(30_000), File(BODY)))
        self.weir("--retries", 0, url, status=1)
        self.write("copy", BODY[:30_000]).replace(self.folder / "a.nc.part")
        self.weir(url)
        self.assertEqual(self.server.requests[-1].headers["Range"], "bytes=30000-")
        self.assert_files({"a.nc": BODY})


class Afterwards(CommandTest):
    def test_the_lists_order_gives_the_plain_name(self):
        gate = threading.Event()
        first = self.server.route("/2020/d.nc", held(gate, File(BODY)))
        run = self.start(first, self.server.add("/2021/d.nc", PNG))
        run.wait_for(lambda: run.urls("Completed"))
        gate.set()
        run.wait()
        self.assert_files({"d.nc": BODY, "d (2).nc": PNG})

    def test_the_report_says_what_became_of_a_file(self):
        gate = threading.Event()
        urls, _ = self.publish(3)
        report = self.scratch / "report.csv"
        run = self.start("--report", report, *urls, self.server.route("/z", held(gate, File(BODY))))
        run.wait_for(lambda: len(run.urls("Completed")) == 3)
        os.truncate(self.folder / "file0.bin", 3)
        (self.folder / "file1.bin").unlink()
        gate.set()
        run.wait()
        notes = [row["note"] for row in csv.DictReader(report.read_text("utf-8-sig").splitlines())]
        self.assertIn("changed", notes[0])
        self.assertIn("deleted", notes[1])
        self.assertEqual(notes[2], "")
