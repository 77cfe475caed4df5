"""The checksums that a source publishes in files beside its data."""

import hashlib
import os
import shutil
import sqlite3
import threading
from collections import Counter
from contextlib import closing
from urllib.parse import parse_qs, quote, unquote, urlsplit

import services
from command import CommandTest
from handlers import File, held, status

GOOD, BAD = b"the right bytes", b"the wrong bytes"


def digest(body, algorithm="md5"):
    return hashlib.new(algorithm, body).hexdigest()


def sums_of(files, algorithm="md5"):
    return "".join(f"{digest(body, algorithm)}  {name}\n" for name, body in files.items()).encode()


class Source(CommandTest):
    """Serves `tree` as the bucket s3://b, in pages of `page_size` keys, and as the index /b/."""

    def setUp(self):
        super().setUp()
        self.tree, self.page_size, self.asked = {}, 1000, Counter()
        self.before = lambda what: None
        self.server.fallback = self.answer
        self.index = self.server.url("/b/")

    def start(self, *arguments, **settings):
        endpoint = {"AWS_ENDPOINT_URL": self.server.url("")} if "s3://b" in arguments else {}
        return super().start(*arguments, env=endpoint, **settings)

    def answer(self, request):
        target = urlsplit(request.target)
        path = unquote(target.path)[len("/b/"):]
        if target.query:
            after = parse_qs(target.query).get("continuation-token", [""])[0]
            self.before("next page" if after else "first page")
            keys = sorted(key for key in self.tree if key > after)
            page = keys[:self.page_size]
            return request.reply(200, services.bucket_page(
                {key: len(self.tree[key]) for key in page}, page[-1] if keys != page else None))
        self.asked[path] += 1
        self.before(path)
        if path in self.tree:
            return request.reply(200, self.tree[path])
        services.send_page(request, "<title>Index of /</title>" + "".join(
            f'<a href="{quote(name)}">{name}</a>\n' for name in services.children(self.tree, path)))

    def fetch(self, *arguments, status=0):
        self.asked.clear()
        return self.weir("-r", *arguments, "--json", "--retries", 0, status=status)

    def assert_failed(self, run, *names):
        """Just these files have failed their checksum, and none of them has its name."""
        self.assertCountEqual([(event["url"], event["cause"]) for event in run.events("failed")],
                              [(self.index + name, "checksum") for name in names])
        self.assertEqual([name for name in names if f"b/{name}" in self.files()], [])

    def hold(self, what):
        """Keeps back the replies for `what` until the event that this returns is set."""
        gate = threading.Event()
        self.addCleanup(gate.set)
        self.before = lambda asked: asked == what and gate.wait()
        return gate

    def start_over(self):
        for folder in (self.folder, self.home):
            shutil.rmtree(folder)
            folder.mkdir()


class Sidecars(Source):
    FORMS = [(".md5", "{md5}"), (".MD5", "{MD5}\r\n"), (".sha1", "{sha1} *{name}\n"),
             (".sha256", "{sha256}  /builds/out/{name}\n"), (".sha512", "{sha512}  -\n"),
             (".md5sum", "MD5 ({name}) = {md5}\n"), (".sha256sum", "SHA2-256(stdin)= {sha256}\n"),
             (".SHA384.txt", "{sha384}  before-renaming.gz\n"),
             (".md5", "{md5}  ../{name}\n" + "0" * 32 + "  ../absent\n")]

    def plant(self, body):
        hashes = {name: digest(GOOD, name) for name in "md5 sha1 sha256 sha384 sha512".split()}
        names = [f"t{number}.gz" for number in range(len(self.FORMS))]
        for name, (ending, form) in zip(names, self.FORMS):
            self.tree[name] = body
            self.tree[name + ending] = form.format(
                name=name, MD5=hashes["md5"].upper(), **hashes).encode()
        return names

    def test_every_form_fails_a_damaged_file(self):
        names = self.plant(BAD)
        self.assert_failed(self.fetch(self.index, status=1), *names)

    def test_every_form_passes_a_good_file(self):
        names = self.plant(GOOD)
        run = self.fetch(self.index)
        self.assertEqual(run.events("summary")[0]["checksummed"], len(names))
        self.assertEqual([self.asked[name] for name in ["", *names]], [1] * (len(names) + 1))
        self.assert_files(services.under("b/", self.tree))

    def test_they_apply_when_left_out_and_on_any_page(self):
        names = self.plant(BAD)
        for self.page_size in (1, 3):
            self.start_over()
            run = self.fetch("s3://b", "--include", "*.gz", status=1)
            self.assert_failed(run, *names)
            self.assert_files({})

    def test_only_the_strongest_of_a_wanted_file_is_read(self):
        for name in ("a.nc", "b.gz"):
            self.tree.update({name: GOOD, f"{name}.md5": digest(GOOD).encode(),
                              f"{name}.sha1": digest(GOOD, "sha1").encode()})
        run = self.weir("-r", self.index, "--include", "*.nc", "--dry-run")
        self.assertIn(digest(GOOD, "sha1"), run.stdout)
        self.assertEqual(self.asked, {"": 1, "a.nc.sha1": 1})

    def test_a_weaker_one_stands_in_for_one_without_a_checksum(self):
        self.tree = {"a b.nc": GOOD, "t.nc": BAD}
        for name, strong in (("a b.nc", b"pending"), ("t.nc", b"")):
            self.tree.update({f"{name}.md5": digest(GOOD).encode(), f"{name}.sha256": strong})
        self.assert_failed(self.fetch(self.index, status=1), "t.nc")

    def test_a_shard_reads_only_its_own(self):
        names = self.plant(GOOD)
        for shard in ("1/2", "2/2"):
            self.weir("-r", self.index, "--include", "*.gz", "--shard", shard)
        self.assertEqual({count for name, count in self.asked.items() if name}, {1})
        self.assertEqual(len(self.files()), len(names))

    def test_one_about_the_unpacked_file_is_not_applied(self):
        self.tree = {"t.tar.gz": GOOD, "t.tar.gz.md5": sums_of({"t.tar": BAD}),
                     "r.fastq": GOOD, "r.fastq.md5": sums_of({"r.fastq.gz": BAD})}
        self.assertIn("no checksum", self.weir("-r", self.index, "-q").stderr)
        self.assert_files(services.under("b/", self.tree))

    def test_one_without_its_file_covers_the_folder(self):
        self.tree = {"a.nc": GOOD, "sub/b.nc": BAD,
                     "all.md5": sums_of({"a.nc": GOOD, "sub/b.nc": GOOD})}
        self.assert_failed(self.fetch(self.index, status=1), "sub/b.nc")

    def test_links_with_one_name_do_not_get_each_other_s(self):
        self.tree = {"1/d.zip": GOOD, "1/d.zip.md5": digest(GOOD).encode(),
                     "2/d.zip": BAD, "2/d.zip.md5": digest(BAD).encode()}
        page = "".join(f'<a href="/b/{name}">x</a>' for name in self.tree)
        url = self.server.route("/p.html", lambda request: services.send_page(request, page))
        # The later link arrives first, while the earlier one only wishes for the name.
        gate = threading.Event()
        self.server.route("/b/1/d.zip", held(gate, File(GOOD)))
        run = self.start("-r", url, "--include", "*.zip")
        run.wait_for(lambda: run.urls("Completed") + run.urls("Failed"))
        gate.set()
        run.wait()
        self.assertCountEqual(self.files().values(), [GOOD, BAD])
        self.assertEqual(self.files()["p/d.zip"], GOOD)


class Folders(Source):
    def test_each_of_many_folders_has_its_own(self):
        for number in range(100):
            self.tree[f"{number}/a.nc"] = b"%d" % number
            self.tree[f"{number}/MD5SUMS"] = sums_of({"a.nc": b"%d" % number})
        self.tree["99/a.nc"] = BAD
        run = self.fetch("s3://b", "--include", "*.nc", status=1)
        self.assert_failed(run, "99/a.nc")
        self.assertEqual(run.events("summary")[0]["checksummed"], 99)

    def test_one_that_cannot_be_fetched_fails_the_run_but_not_the_files(self):
        self.tree = {"a.nc": GOOD, "sub/b.nc": GOOD, "MD5SUMS": b"x"}
        for answer in (status(403), status(404), status(500),
                       lambda request: services.send_page(request, "<p>Back soon</p>")):
            self.start_over()
            url = self.server.route("/b/MD5SUMS", answer)
            run = self.fetch(self.index, "--include", "*.nc", "--patience", 0, status=1)
            self.assertEqual([event["url"] for event in run.events("failed")], [url])
            self.assert_files({"b/a.nc": GOOD, "b/sub/b.nc": GOOD})

    def test_a_kill_loses_no_file_that_waits_for_one(self):
        self.tree = {"a.nc": GOOD, "b.nc": BAD, "MD5SUMS": sums_of({"a.nc": GOOD, "b.nc": GOOD})}
        gate = self.hold("MD5SUMS")
        run = self.start("-r", self.index)
        run.wait_for(lambda: self.asked["MD5SUMS"] and " - Listed " in run.stdout)
        run.kill()
        gate.set()
        self.assert_failed(self.fetch(self.index, status=1), "b.nc")
        self.assertEqual(self.files()["b/a.nc"], GOOD)

    def test_a_request_of_format_2_is_taken_up(self):
        self.tree = {"b.nc": BAD, "MD5SUMS": sums_of({"b.nc": GOOD})}
        queue, gate = self.scratch / "queue", self.hold("")
        run = self.start("-r", self.index, "--queue", queue)
        run.wait_for(lambda: self.asked[""])
        run.kill()
        gate.set()
        with closing(sqlite3.connect(queue)) as database, database:
            stored, = database.execute("SELECT page FROM files").fetchone()
            kind, flags, *rest = stored.split("\t")
            again = "\t".join([kind, str(int(flags) | 4), *rest])
            note = f"{self.index}MD5SUMS\tb/MD5SUMS\n\n{self.index}\n{again}"
            database.execute("UPDATE files SET url = ?, page = ?", (
                self.index + "MD5SUMS", "\t".join(["sums", "1", *rest[:-1], note])))
        self.assert_failed(self.fetch(self.index, "--queue", queue, status=1), "b.nc")
        self.assertEqual(self.asked["MD5SUMS"], 3)

    def test_the_text_summary_counts_them(self):
        self.tree = {"a.nc": GOOD, "b.nc": BAD, "MD5SUMS": sums_of({"a.nc": GOOD, "b.nc": GOOD})}
        self.assertIn("2 completed, 1 failed · 1 checked by checksum",
                      self.weir("-r", self.index, "--retries", 0, status=1).stderr)


class Late(Source):
    """The checksum file is on the second page of a bucket."""

    def setUp(self):
        super().setUp()
        self.page_size = 2
        self.publish_tree({"A.nc": GOOD, "B.nc": GOOD})

    def publish_tree(self, files):
        self.tree = {**files, "SHA256SUMS": sums_of(files, "sha256")}

    def fetch_before_the_checksums(self, meanwhile=lambda: None, status=0):
        gate = self.hold("next page")
        run = self.start("-r", "s3://b", "--json", "--retries", 0)
        run.wait_for(lambda: len(run.events("completed")) == 2)
        meanwhile()
        gate.set()
        return run.wait(status)

    def test_saved_files_are_checked_without_a_second_download(self):
        summary = self.fetch_before_the_checksums().events("summary")[0]
        self.assertEqual((summary["completed"], summary["checksummed"]), (3, 2))
        self.assertEqual((self.asked["A.nc"], self.asked["B.nc"]), (1, 1))
        skipped = self.fetch("s3://b", "--include", "*.nc").events("skipped")
        self.assertEqual([event["checked"] for event in skipped], ["checksum"] * 2)

    def test_a_saved_file_that_is_wrong_loses_its_name(self):
        self.tree["B.nc"] = BAD
        run = self.fetch_before_the_checksums(status=1)
        self.assert_failed(run, "B.nc")
        summary = run.events("summary")[0]
        self.assertEqual((summary["completed"], summary["checksummed"]), (2, 1))
        self.assertEqual(sorted(self.files()), ["b/A.nc", "b/SHA256SUMS"])
        self.assert_failed(self.fetch("s3://b", status=1), "B.nc")

    def test_a_run_that_is_stopped_leaves_the_check_to_the_next(self):
        self.tree.update({"B.nc": BAD, "z.nc": GOOD})
        page, last_file = threading.Event(), threading.Event()
        self.addCleanup(last_file.set)
        self.before = lambda what: (what == "next page" and page.wait()
                                    or what == "z.nc" and last_file.wait())
        run = self.start("-r", "s3://b", "--json")
        run.wait_for(lambda: len(run.events("completed")) == 2)
        page.set()
        run.wait_for(lambda: self.asked["z.nc"])
        run.process.terminate()
        run.process.wait()
        last_file.set()
        self.assert_failed(self.fetch("s3://b", status=1), "B.nc")
        self.assertEqual((self.asked["A.nc"], self.files()["b/B.nc.mismatch"]), (0, BAD))

    def test_damage_on_the_way_is_mended(self):
        self.tree["B.nc"] = BAD
        self.fetch_before_the_checksums(lambda: self.tree.update({"B.nc": GOOD}))
        self.assert_files(services.under("b/", self.tree))
        self.assertIn("3 intact", self.weir("--verify").stderr)

    def test_a_running_download_is_checked_before_its_rename(self):
        self.tree["B.nc"] = BAD
        gate = self.hold("B.nc")
        run = self.start("-r", "s3://b", "--json", "--retries", 0)
        run.wait_for(lambda: len(run.events("completed")) == 2)
        gate.set()
        self.assert_failed(run.wait(1), "B.nc")
        self.assertEqual(len(run.events("completed")), 2)

    def test_an_edit_is_kept(self):
        self.fetch_before_the_checksums(lambda: (self.folder / "b/B.nc").write_bytes(b"my notes"))
        self.assertEqual(self.files()["b/B.nc"], b"my notes")

    def test_an_edit_that_keeps_size_and_time_is_set_aside(self):
        def edit():
            path = self.folder / "b/B.nc"
            before = path.stat()
            path.write_bytes(BAD)
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

        self.fetch_before_the_checksums(edit)
        self.assert_files({**services.under("b/", self.tree), "b/B.nc.mismatch": BAD})

    def test_an_update_follows_a_file_and_its_checksum(self):
        self.fetch("s3://b", "--include", "*.nc")
        self.publish_tree({"A.nc": GOOD, "B.nc": BAD})
        plain = self.fetch("s3://b", "--include", "*.nc", status=1)
        self.assertFalse(plain.events("summary")[0]["complete"])
        self.assertEqual(self.files()["b/B.nc"], GOOD)
        summary = self.fetch("s3://b", "--include", "*.nc", "--update").events("summary")[0]
        self.assertEqual((summary["changed"], summary["unchanged"], summary["gone"]), (1, 1, 0))
        self.assertEqual(self.asked, {"SHA256SUMS": 1, "B.nc": 1})
        self.assert_files({"b/A.nc": GOOD, "b/B.nc": BAD})

    def test_an_update_keeps_files_whose_checksum_file_has_gone(self):
        self.fetch("s3://b", "--include", "*.nc")
        del self.tree["SHA256SUMS"]
        run = self.fetch("s3://b", "--include", "*.nc", "--update", "--remove-gone")
        self.assertEqual(run.events("summary")[0]["unchanged"], 2)
        self.assert_files({"b/A.nc": GOOD, "b/B.nc": GOOD})

    def test_an_update_finds_a_change_by_a_first_checksum_file(self):
        del self.tree["SHA256SUMS"]
        self.fetch("s3://b", "--include", "*.nc")
        self.publish_tree({"A.nc": GOOD, "B.nc": BAD})
        summary = self.fetch("s3://b", "--include", "*.nc", "--update").events("summary")[0]
        self.assertEqual((summary["changed"], summary["unchanged"]), (1, 1))
        self.assert_files({"b/A.nc": GOOD, "b/B.nc": BAD})


class Links(Source):
    def test_a_checksum_in_a_link_is_checked(self):
        self.tree = {"a.nc": GOOD, "b.nc": BAD}
        links = [f"{self.index}{name}#sha256={digest(GOOD, 'sha256')}" for name in self.tree]
        page = self.write("p.html", "".join(f'<a href="{link}">x</a>' for link in links))
        for arguments in (links, ["-r", *links], ["-i", self.write_list(links)], ["-i", page]):
            self.start_over()
            run = self.weir(*arguments, "--json", "--retries", 0, status=1)
            self.assertEqual([event["cause"] for event in run.events("failed")], ["checksum"])
            self.assert_files({"a.nc": GOOD})
