"""Running again, the queue's file, and the lists of results."""

import contextlib
import csv
import sqlite3
import threading

from command import CommandTest, read_tree
from handlers import File, content, held, in_turn, status


class Reruns(CommandTest):
    def fetched_by(self, *arguments, **settings):
        before = len(self.server.requests)
        self.weir(*arguments, **settings)
        return sorted(self.server.url(request.target) for request in self.server.requests[before:])

    def test_only_what_is_missing_is_fetched(self):
        urls, files = self.publish(6)
        self.server.route("/file1.bin", in_turn(status(404), File(files["file1.bin"])))
        self.weir(*urls[:5], status=1)
        (self.folder / "file3.bin").unlink()
        self.assertEqual(self.fetched_by(*urls), [urls[1], urls[3], urls[5]])
        self.assertEqual(self.fetched_by(*urls), [])
        self.assert_files(files)

    def test_only_the_given_list_is_fetched(self):
        urls, _ = self.publish(4)
        self.server.route("/file0.bin", status(404))
        self.server.route("/file1.bin", lambda request: request.stall())
        run = self.start("-j", 1, *urls[:3])
        run.wait_for(lambda: len(self.server.requests) == 2)
        run.process.terminate()
        run.wait(143)
        self.assertEqual(self.fetched_by(urls[3]), urls[3:])

    def test_file_that_the_user_changed_is_not_overwritten(self):
        url = self.server.add("/a.csv", b"original")
        self.weir(url)
        (self.folder / "a.csv").write_bytes(b"my own corrections")
        self.weir(url)
        self.assertEqual(self.files()["a.csv"], b"my own corrections")

    def test_each_folder_has_its_queue_however_it_is_spelled(self):
        url = self.server.add("/a.bin", b"a")
        for folder in ("one", "two", "./one/", self.folder / "two", "two/../one"):
            self.weir("-d", folder, url)
        self.assertEqual(len(self.server.requests), 2)
        self.assert_files({"one/a.bin": b"a", "two/a.bin": b"a"})

    def test_one_queue_with_another_folder(self):
        url = self.server.add("/a.bin", b"a")
        self.weir("--queue", self.scratch / "queue", "-d", "one", url)
        (self.folder / "one").rename(self.folder / "two")
        self.weir("--queue", self.scratch / "queue", "-d", "three", url)
        self.assert_files({"two/a.bin": b"a", "three/a.bin": b"a"})


class QueueFile(CommandTest):
    def setUp(self):
        super().setUp()
        self.queue = self.scratch / "queues" / "queue.db"
        self.queue.parent.mkdir()
        self.url = self.server.add("/a.bin", b"a")

    def execute(self, statement):
        with contextlib.closing(sqlite3.connect(self.queue)) as database:
            return database.execute(statement).fetchall()

    def assert_refused_untouched(self, word):
        before = self.queue.read_bytes()
        run = self.weir("--queue", self.queue, self.server.add("/b.bin", b"b"), status=None)
        self.assertIn(run.status, (1, 2))
        self.assertIn(word, run.stderr)
        self.assertEqual(self.queue.read_bytes(), before)
        self.assertNotIn("b.bin", self.files())

    def assert_set_aside(self, damaged):
        self.queue.write_bytes(damaged)
        run = self.weir("--queue", self.queue, self.server.add("/b.bin", b"b"))
        kept = [name for name, data in read_tree(self.queue.parent).items() if data == damaged]
        self.assertEqual(len(kept), 1)
        self.assertIn(kept[0], run.stderr)

    def test_is_private_while_in_use(self):
        run = self.start(self.server.route("/b.bin", lambda request: request.stall()), umask=0)
        run.wait_for(lambda: self.server.active)
        modes = {path.name: path.stat().st_mode & 0o077
                 for path in (self.home / ".local/state").rglob("*")}
        self.assertEqual(set(modes.values()), {0}, modes)

    def test_has_a_version_and_a_newer_one_is_refused(self):
        self.weir("--queue", self.queue, self.url)
        self.assertEqual(self.execute("PRAGMA user_version"), [(3,)])
        self.assertEqual(self.execute("PRAGMA integrity_check"), [("ok",)])
        self.execute("PRAGMA user_version = 4")
        self.assert_refused_untouched("newer")

    def test_database_of_another_program_is_refused(self):
        self.execute("CREATE TABLE recipes (name)")
        self.assert_refused_untouched("not a queue")

    def test_damaged_ones_are_set_aside_and_none_is_lost(self):
        self.weir("--queue", self.queue, self.url)
        sound = self.queue.read_bytes()
        damaged = [content("noise", 50_000), sound[:5000], sound[:100] + bytes(len(sound) - 100)]
        for data in damaged:
            self.assert_set_aside(data)
        self.assertLessEqual(set(damaged), set(read_tree(self.queue.parent).values()))

    def test_second_process_is_told_and_disturbs_nothing(self):
        gate = threading.Event()
        url = self.server.route("/a.bin", held(gate, File(b"a")))
        first = self.start(url)
        first.wait_for(lambda: self.server.active)
        second = self.weir(url, status=None)
        self.assertIn(second.status, (1, 2))
        self.assertIn("Another Weir", second.stderr)
        gate.set()
        first.wait()
        self.assertEqual(len(self.server.requests), 1)
        self.assert_files({"a.bin": b"a"})


class Exports(CommandTest):
    def report(self, *arguments, status):
        path = self.scratch / "report.csv"
        self.weir("--report", path, *arguments, status=status)
        with open(path, newline="", encoding="utf-8-sig") as stream:
            rows = list(csv.DictReader(stream))
        return [{name.lower(): cell for name, cell in row.items()} for row in rows]

    def test_failed_is_a_list_that_can_be_read_back(self):
        failed = self.scratch / "failed.txt"
        bad = [self.server.url("/a,b.bin?x=1&y=%20;z"), self.server.url("/c.bin")]
        self.weir("--failed", failed, self.server.add("/good.bin", b"g"), *bad, status=1)
        listed = self.weir("--dry-run", "-i", failed).stdout.splitlines()
        self.assertEqual([line.split("\t")[0] for line in listed], bad)

        self.server.fallback = File(b"mended")
        self.weir("-i", failed, "--failed", failed)
        self.assert_files({"good.bin": b"g", "a,b.bin": b"mended", "c.bin": b"mended"})
        self.assertNotIn("http", failed.read_text())

    def test_failed_is_written_after_a_signal(self):
        failed, bad = self.scratch / "failed.txt", self.server.url("/bad.bin")
        run = self.start("--failed", failed, bad, self.server.route("/a", lambda r: r.stall()))
        run.wait_for(lambda: run.urls("Failed"))
        run.process.terminate()
        run.wait(143)
        self.assertIn(bad, failed.read_text())

    def test_report_has_a_row_for_each_url_of_this_list(self):
        self.weir(self.server.add("/earlier.bin", b"e"))
        urls = [self.server.add("/a,b.bin", b"12345"), self.server.url("/missing.bin")]
        good, bad = self.report(*urls, status=1)
        self.assertEqual(list(good)[:6], ["url", "outcome", "path", "bytes", "time", "error"])
        self.assertEqual((good["url"], good["outcome"], good["bytes"], good["error"]),
                         (urls[0], "completed", "5", ""))
        self.assertEqual((self.folder / good["path"]).read_bytes(), b"12345")
        self.assertEqual((bad["url"], bad["outcome"], bad["error"]),
                         (urls[1], "failed", "404 Not Found"))

    def test_rerun_reports_each_finished_url_once_in_any_order(self):
        urls, files = self.publish(20)
        self.weir(*urls)
        for given in (urls, urls[::-1], urls[3:9] + urls[5:12], urls[::3]):
            rows = self.report(*given, status=0)
            self.assertCountEqual([row["url"] for row in rows], set(given))
            self.assertEqual({row["outcome"] for row in rows}, {"completed"})
        self.assertEqual(len(self.server.requests), len(urls))
        self.assert_files(files)

    def test_report_cells_are_never_formulas(self):
        urls = [self.server.add(f"/{sign}1+2", b"a") for sign in "=+-@"]
        rows = self.report(*urls, status=0)
        self.assertEqual(len(rows), 4)
        for row in rows:
            self.assertIn("1+2", row["path"])
            self.assertFalse([cell for cell in row.values() if cell.startswith(tuple("=+-@"))])

    def test_export_that_cannot_be_written_is_an_error(self):
        for option in ("--failed", "--report"):
            run = self.weir(option, "absent/out.txt", self.server.add("/a", b"a"), status=None)
            self.assertIn(run.status, (1, 2))
            self.assertIn("out.txt", run.stderr)
