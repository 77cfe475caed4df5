"""Lists as the command reads them. tests/lists has the readers' own tests."""

import gzip
import hashlib
import subprocess
from pathlib import Path

from command import CommandTest

FIXTURES = Path(__file__).resolve().parents[1] / "lists"
A = "https://example.org/a.nc"
B = "https://example.org/b.nc"


def listed(run):
    return [line.split("\t")[0] for line in run.stdout.splitlines()]


class DryRun(CommandTest):
    def read(self, text, *arguments, status=0):
        return self.weir("--dry-run", "-i", "-", *arguments, stdin=text, status=status)

    def test_forms_plain_and_gzipped(self):
        statuses = {"email.txt": 0, "ena.tsv": 0, "esgf-script.txt": 0, "page.html": 0,
                    "records.json": 0, "aria2.txt": 0, "commands.txt": 1, "export.csv": 1}
        for name, status in statuses.items():
            form = (FIXTURES / "forms" / name).read_bytes()
            lines = (FIXTURES / "expected" / f"{name}.out").read_text("utf-8").splitlines()
            fields = [line.split("\t")[0].split(" ", 1)[1] for line in lines]
            urls = [field for field in fields if field.startswith("http")]
            for data in form, gzip.compress(form):
                with self.subTest(name):
                    self.assertEqual(listed(self.read(data, status=status)), urls)
        self.assert_files({})

    def test_counts_and_reasons(self):
        run = self.read(f"My files\n{A}\n{B}\n{A}\n")
        self.assertEqual(listed(run), [A, B])
        self.assertIn("2 added, 1 repeat, 1 line skipped", run.stderr)
        self.assertIn("line 1: no URL: My files", run.stderr)

    def test_damaged_checksum_is_no_skipped_line(self):
        run = self.read(f"url,md5\n{A},1.23E+31\n{B},{'0' * 32}\n")
        self.assertEqual(listed(run), [A, B])
        self.assertIn("2 added, 1 checksum ignored\n", run.stderr)

    def test_another_protocol_is_a_failure_with_advice(self):
        run = self.read(f"{A}\nrsync://example.org/b.nc\n", status=1)
        self.assertIn("only http, https, ftp, ftps and sftp", run.stderr)

    def test_column(self):
        table = f"data,preview\n{A},{B}\n"
        self.assertIn("data, preview", self.read(table, status=2).stderr)
        self.assertEqual(listed(self.read(table, "--column", "preview")), [B])
        self.assertEqual(listed(self.read(table, "--column", "1")), [A])

    def test_base(self):
        run = self.read("a.nc\nb.nc\n", "--base", "https://example.org/")
        self.assertEqual(listed(run), [A, B])

    def test_relative_links_ask_for_a_base_once(self):
        page = f'<html><a href="{A}">a</a><a href="b.nc">b</a><a href="c.nc">c</a></html>'
        for text in page, f"url,size\n{A},1\nb.nc,2\n/c.nc,3\n":
            with self.subTest(text):
                self.assertEqual(self.read(text, status=1).stderr.count("--base"), 1)

    def test_series_only_with_glob(self):
        pattern = "https://example.org/{a,b}.nc"
        self.assertEqual(listed(self.read(pattern)), [pattern])
        self.assertEqual(listed(self.read(pattern, "--glob")), [A, B])
        self.assertIn("20 million", self.read(f"{A}[0-99999999]", "--glob", status=2).stderr)

    def test_unreadable_lists(self):
        self.assertIn("UTF-8", self.read(A.encode("utf-16"), status=2).stderr)
        self.assertIn("workbook", self.read(b"PK\3\4\0\0\0\0", status=2).stderr)
        self.assertIn("cut short", self.read(gzip.compress(A.encode())[:-4], status=2).stderr)
        self.assertEqual(listed(self.read("Only a title\n", status=2)), [])

    def test_many_on_one_line(self):
        urls = [f"{A}?{number}" for number in range(20000)]
        self.assertEqual(listed(self.read(" ".join(urls))), urls)


class Fetching(CommandTest):
    def test_slow_pipe_starts_at_once(self):
        url = self.server.add("/a.bin", b"a")
        run = self.start("-i", "-", stdin=subprocess.PIPE)
        with run.process.stdin as pipe:
            pipe.write(f"{url}\n".encode())
            pipe.flush()
            run.wait_for(lambda: run.urls("Completed") == [url])
        run.wait()

    def test_names_from_a_table_stay_inside(self):
        url = self.server.add("/get", b"a")
        table = f"url;file name;md5\n{url};../../up.bin;{hashlib.md5(b'a').hexdigest()}\n"
        self.weir("-i", self.write("list.csv", table))
        self.assert_files({"up.bin": b"a"})

    def test_failed_file_reads_back(self):
        first, mirror, other = (self.server.url(path) for path in ("/1", "/mirror", "/2"))
        digest = hashlib.sha256(b"two").hexdigest()
        text = f"{first}\t{mirror}\n{other}\n dir=d\n out=b c.bin\n checksum=sha-256={digest}\n"
        failed = self.scratch / "failed.txt"
        self.weir("-i", self.write("list.txt", text), "--failed", failed, status=1)

        self.server.add("/1", b"one")
        self.server.add("/2", b"two")
        self.weir("-i", failed, "--queue", self.scratch / "other-queue")
        self.assert_files({"1": b"one", "d/b c.bin": b"two"})
