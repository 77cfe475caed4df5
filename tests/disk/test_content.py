"""What the bytes on disk are: their ends, compression, web pages and checksums."""

import gzip
import hashlib
import zlib

from certs import Authority
from command import CommandTest, flip_a_bit
from handlers import File, content, in_turn, redirect

TABLE = b"".join(b"%d,%d\n" % (number, number ** 2) for number in range(60_000))
PACKED = gzip.compress(TABLE, 1)
GZIP = {"Content-Encoding": "gzip"}
PAGE = b"<!DOCTYPE html>\n<html><body>Please sign in</body></html>"
HTML = {"Content-Type": "text/html; charset=utf-8"}
WEB_PAGE = "got a web page: sign-in may be needed"


class LastRecord(CommandTest):
    """TLS decrypts whole records. What a read leaves of the last one makes no socket readable."""

    def assert_read_to_the_end(self, sizes, *options):
        authority = Authority(self.scratch)
        server = self.serve(tls=authority.issue().context())
        files = {f"{size}.bin": content(size, size) for size in sizes}
        server.fallback = lambda request: request.write(
            File(files[request.path[1:]]).begin(request, 5000)
        )
        self.weir(*options, "--retries", 0, "--timeout", 60, "-j", 2, "--ca-certificate",
                  authority.certificate, *(server.url(f"/{name}") for name in files))
        self.assert_files(files)

    def test_when_a_buffer_fills_inside_it(self):
        self.assert_read_to_the_end(range(10_000, 1_100_000, 8192))

    def test_when_the_speed_limit_divides_it(self):
        self.assert_read_to_the_end(range(10_000, 50_000, 4000), "--limit-rate", "300k")


class Compression(CommandTest):
    def test_gzip_files_keep_their_bytes(self):
        names = ("a.tar.gz", "b.tgz", "c.svgz", "D.GZ")
        urls = [self.server.add(f"/{name}", PACKED, GZIP) for name in names]
        urls.append(self.server.add("/typed", PACKED, {**GZIP, "Content-Type": "application/gzip"}))
        self.weir(*urls)
        self.assert_files(dict.fromkeys([*names, "typed"], PACKED))
        self.assertEqual(self.server.requests[0].headers["Accept-Encoding"], "identity")

    def test_unasked_compression_is_undone(self):
        replies = {
            "gzip.csv": (PACKED, GZIP),
            "x-gzip.csv": (PACKED, {"Content-Encoding": "X-GZIP"}),
            "deflate.csv": (zlib.compress(TABLE), {"Content-Encoding": "deflate"}),
            "members.csv": (gzip.compress(TABLE[:99]) + gzip.compress(TABLE[99:], 1), GZIP),
            "identity.csv": (TABLE, {"Content-Encoding": "identity"}),
        }
        self.weir(*(self.server.add(f"/{name}", *reply) for name, reply in replies.items()))
        self.assert_files(dict.fromkeys(replies, TABLE))

    def test_what_does_not_unpack_to_its_end_fails(self):
        replies = {
            "half.csv": (PACKED[:len(PACKED) // 2], GZIP),
            "no-trailer.csv": (PACKED[:-8], GZIP),
            "wrong-crc.csv": (PACKED[:-8] + bytes(4) + PACKED[-4:], GZIP),
            "unknown.csv": (PACKED, {"Content-Encoding": "br"}),
        }
        urls = [self.server.add(f"/{name}", *reply) for name, reply in replies.items()]
        self.assertCountEqual(self.weir("--retries", 0, *urls, status=1).urls("Failed"), urls)
        self.assertFalse(set(self.files()) & set(replies))


class WebPages(CommandTest):
    def test_page_in_place_of_data_fails_at_once(self):
        def drip(request):
            request.head(200, {**HTML, "Content-Length": len(PAGE)})
            request.drip(PAGE, 3, 0.01)

        urls = [
            self.server.add("/plain.nc", PAGE, HTML),
            self.server.add("/spaced.zip", b"\xef\xbb\xbf\r\n  <HTML lang=en>", HTML),
            self.server.add("/comment.pdf", b"<!-- portal -->\n" + PAGE, HTML),
            self.server.add("/packed.csv", gzip.compress(PAGE), {**HTML, **GZIP}),
            self.server.add("/packed.tar.gz", gzip.compress(PAGE), {**HTML, **GZIP}),
            self.server.route("/dripped.hdf?v=2", drip),
            self.server.route("/moved.tif", redirect(self.server.add("/login.php", PAGE, HTML))),
        ]
        run = self.weir(*urls, status=1)
        self.assertEqual(run.reasons("Failed"), dict.fromkeys(urls, WEB_PAGE))
        self.assertEqual(run.log("Retrying"), [])
        self.assert_files({})

    def test_accept_html_keeps_it(self):
        url = self.server.add("/a.nc", PAGE, HTML)
        self.weir(url, status=1)
        self.weir("--accept-html", url)
        self.assert_files({"a.nc": PAGE})

    def test_real_pages_and_mislabelled_data_are_saved(self):
        replies = {
            **dict.fromkeys(["a.html", "b.HTM", "c.php", "d.aspx", "no-extension"], (PAGE, HTML)),
            "mislabelled.csv": (b"a,b\n1,2\n", HTML),
            "short.csv": (b"<", HTML),
            "source.txt": (PAGE, {"Content-Type": "text/plain"}),
        }
        self.weir(*(self.server.add(f"/{name}", *reply) for name, reply in replies.items()))
        self.assert_files({name: body for name, (body, _) in replies.items()})


class Checksums(CommandTest):
    def sums(self, files, algorithm="sha256"):
        lines = (f"{hashlib.new(algorithm, body).hexdigest()}  {name}"
                 for name, body in files.items())
        return "--checksums", self.write_list(lines, "SUMS")

    def test_each_algorithm_tells_right_from_wrong(self):
        for algorithm in ("md5", "sha1", "sha256", "sha512"):
            with self.subTest(algorithm):
                good, bad = (self.server.add(f"/{algorithm}.{end}", b"data") for end in "ab")
                sums = self.sums({f"{algorithm}.a": b"data", f"{algorithm}.b": b"else"}, algorithm)
                run = self.weir(*sums, good, bad, status=1)
                self.assertEqual(run.urls("Completed"), [good])
                self.assertIn("checksum", run.reasons("Failed")[bad])
                self.assertEqual(len(self.server.requests_for(f"/{algorithm}.b")), 2)
                self.assertNotIn(f"{algorithm}.b", self.files())

    def test_mismatch_is_fetched_again_from_the_start(self):
        url = self.server.route("/a.bin", in_turn(File(b"wrong"), File(b"right")))
        self.weir(*self.sums({"a.bin": b"right"}), url)
        self.assertIsNone(self.server.requests[1].headers["Range"])
        self.assert_files({"a.bin": b"right"})

    def test_resumed_file_is_checked_as_a_whole(self):
        old, new = (File(content(seed), {"ETag": '"same"'}) for seed in "ab")
        url = self.server.route("/a.bin", in_turn(old.cut(700), new))
        self.weir(*self.sums({"a.bin": new.body}), url)
        self.assert_files({"a.bin": new.body})

    def test_longest_match_wins(self):
        files = {"d.nc": b"top", "2020/d.nc": b"first", "./2021/d.nc": b"second"}
        urls = [self.server.add(f"/{name.removeprefix('./')}", body)
                for name, body in files.items()]
        wrong = self.server.add("/old/2020/d.nc", b"top")
        run = self.weir(*self.sums(files), *urls, wrong, status=1)
        self.assertCountEqual(run.urls("Completed"), urls)
        self.assertEqual(run.urls("Failed"), [wrong])

    def test_entry_is_found_by_the_saved_name_or_its_last_part(self):
        urls = [
            self.server.add("/get", b"x", {"Content-Disposition": "attachment; filename=a.nc"}),
            self.server.add("/b.nc", b"x"),
            self.server.add("/c%20d.nc", b"x"),
        ]
        sums = self.sums(dict.fromkeys(["a.nc", "elsewhere/b.nc", "c d.nc"], b"y"))
        unlisted = self.server.add("/unlisted.nc", b"x")
        self.assertCountEqual(self.weir(*sums, *urls, unlisted, status=1).urls("Failed"), urls)
        self.assertEqual([name for name in self.files() if name.endswith(".nc")], ["unlisted.nc"])

    def test_files_from_an_earlier_run_are_checked_and_replaced(self):
        urls, files = self.publish(3)
        self.server.route("/file1.bin", in_turn(File(content("rot")), File(files["file1.bin"])))
        self.weir(*urls)
        self.weir(*self.sums(files), *urls)
        self.assertEqual([request.target for request in self.server.requests[3:]], ["/file1.bin"])
        self.assert_files(files)

    def test_file_changed_since_an_earlier_run_is_kept_beside_the_right_one(self):
        urls, files = self.publish(3)
        self.weir(*urls)
        flip_a_bit(self.folder / "file1.bin")
        changed = self.files()["file1.bin"]
        self.weir(*self.sums(files), *urls)
        self.assertEqual([request.target for request in self.server.requests[3:]], ["/file1.bin"])
        self.assert_files({**files, "file1.bin.mismatch": changed})

    def test_file_without_checksums_is_a_wrong_call(self):
        sums = self.write("SUMS", PAGE)
        run = self.weir("--checksums", sums, self.server.add("/a.bin", b"a"), status=2)
        self.assertIn("SUMS", run.stderr)
        self.assert_files({})
