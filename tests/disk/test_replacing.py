"""What may take the place of a saved file, and what becomes of the old one."""

import hashlib
import os

import format_1
import services
from command import CommandTest, flip_a_bit
from handlers import File, content, in_turn


def table(rows, value="3.5"):
    return ("station,day,value\n" + "".join(f"A{n},2020-01-01,{value}\n"
                                            for n in range(rows))).encode()


def without_length(body):
    def handler(request):
        request.head(200, {"Content-Type": "text/csv"})
        request.raw(body)
    return handler


OLD = table(10_000)


class Updates(CommandTest):
    def setUp(self):
        super().setUp()
        self.url = self.server.route("/t.csv", File(OLD))
        self.weir(self.url)

    def update(self, handler, *options, status=0):
        self.server.route("/t.csv", handler)
        return self.weir("--update", "--json", self.url, *options, status=status)

    def assert_old_stays(self, handler, words):
        failure, = self.update(handler, status=1).events("failed")
        self.assertIn(words, failure["error"])
        self.assertEqual(failure["cause"], "wrong-content")
        self.assert_files({"t.csv": OLD})
        self.assertIn("1 intact", self.weir("--verify").stderr)

    def test_a_message_does_not_replace_a_table(self):
        for body, words in ((b'{"error": "quota"}', "“quota”"), (b"Try later\n", "“Try later”"),
                            (b"", "empty"), (table(1), "few lines")):
            with self.subTest(body):
                self.assert_old_stays(File(body, {"Content-Type": "text/csv"}), words)
        self.update(File(table(5_000)))
        self.assert_files({"t.csv": table(5_000)})

    def test_the_user_may_insist(self):
        self.assert_old_stays(File(b"Withdrawn\n"), "Withdrawn")
        self.update(File(b"Withdrawn\n"), "--accept-html")
        self.assert_files({"t.csv": b"Withdrawn\n"})

    def test_a_checksum_or_an_exact_size_is_proof(self):
        digest = hashlib.md5(b"{}").hexdigest()
        for body, column, value in (b"Withdrawn\n", "bytes", 10), (b"{}", "md5", digest):
            self.server.route("/t.csv", File(body))
            self.weir("--update", "-i", self.write("list", f"url,{column}\n{self.url},{value}\n"))
            self.assert_files({"t.csv": body})

    def test_a_reply_with_no_length_must_end_the_same_way_twice(self):
        new = table(10_000, "4.5")
        cut = new[:new.index(b"A9990,")]
        # The first request is the one that asks whether the file has changed.
        self.update(in_turn(*map(without_length, (cut, cut, new))))
        self.assert_files({"t.csv": new})

    def test_a_reply_that_is_always_cut_in_a_line_is_refused(self):
        self.assert_old_stays(without_length(table(10_000, "4.5")[:100_003]), "cut")

    def test_a_much_shorter_reply_with_no_length_does_not_cost_the_old_file(self):
        self.update(without_length(table(5_000, "4.5")))
        self.assert_files({"t.csv": table(5_000, "4.5"), "t.csv.mismatch": OLD})


class Sources(CommandTest):
    def test_an_object_that_is_listed_as_empty_replaces_a_table(self):
        hosts = services.Hosts(self.scratch, self.serve)
        self.environment.update(hosts.environment)
        for body in OLD, b"":
            address = services.s3(hosts.server, {"t.csv": body})[0]
            self.weir("-r", address, "--update", "--ca-certificate", hosts.certificate)
            self.assert_files({"set/t.csv": body})


class HiddenEdits(CommandTest):
    """Each edit keeps the file's size and time."""

    def test_to_a_file_that_was_adopted_by_its_checksum(self):
        def listed(body):
            url = self.server.route("/a.bin", File(body))
            return self.write("list", f"url,md5\n{url},{hashlib.md5(body).hexdigest()}\n")

        for is_edited in False, True:
            for name in self.files():
                os.unlink(self.folder / name)
            queue = ("--queue", self.scratch / f"{is_edited}.queue")
            (self.folder / "a.bin").write_bytes(content(1))
            self.weir("-i", listed(content(1)), *queue)
            if is_edited:
                flip_a_bit(self.folder / "a.bin")
            kept = {"a.bin.mismatch": self.files()["a.bin"]} if is_edited else {}
            self.weir("--update", "-i", listed(content(2)), *queue)
            self.assert_files({"a.bin": content(2), **kept})

    def test_to_a_file_that_was_saved_with_no_fingerprint(self):
        queue = self.scratch / "queue"
        format_1.restore(self, "window", queue, ("done.bin",))
        (self.folder / "half.bin.part").unlink()
        flip_a_bit(self.folder / "done.bin")
        edited = self.files()["done.bin"]
        self.server.fallback = File(content("new", 100_000))
        self.weir("--update", "--queue", queue, f"{format_1.HOST}/done.bin")
        self.assert_files({"done.bin": content("new", 100_000), "done.bin.mismatch": edited})


class Checksums(CommandTest):
    FILES = {"part.nc": b"G21\nG0 X0 Y0\n", "a.npy": b"", "big.tif": b"text\n" * 20_000,
             "page.csv": b"<html><title>Saved on purpose</title></html>"}

    def publish_as_text(self, files):
        return [self.server.add(f"/{name}", body, {"Content-Type": "text/plain"})
                for name, body in files.items()]

    def sums(self):
        return self.write("sums", "".join(f"{hashlib.sha256(body).hexdigest()}  {name}\n"
                                          for name, body in self.FILES.items()))

    def test_a_match_settles_what_looks_like_a_message(self):
        self.weir("--checksums", self.sums(), *self.publish_as_text(self.FILES))
        self.assert_files(self.FILES)

    def test_a_message_that_does_not_match_is_still_quoted(self):
        urls = self.publish_as_text({"part.nc": b"Quota exceeded", "other.nc": b"Quota exceeded"})
        run = self.weir("--checksums", self.sums(), *urls, status=1)
        for url in urls:
            self.assertIn("“Quota exceeded”", run.reasons("Failed")[url])
        self.assert_files({})
