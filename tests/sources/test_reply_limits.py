"""No reply to a listing crashes Weir, holds it up, or takes memory without bound."""

import os
import signal
import socket
import threading

from command import CommandTest

MIB = 1 << 20
HTML = {"Content-Type": "text/html"}
# The sanitizers keep freed memory, and pad what is in use.
MEASURES_MEMORY = "detect_leaks" not in os.environ.get("ASAN_OPTIONS", "")


class LimitTest(CommandTest):
    def list_and_measure(self, address, *options):
        """Returns the run and its peak memory in MiB."""
        run = self.start("-r", address, "--retries", 0, *options)
        _, status, usage = os.wait4(run.process.pid, 0)
        run.process.returncode = os.waitstatus_to_exitcode(status)
        # The kernel counts the memory of this process too, from before it started the command.
        with open("/proc/self/status") as lines:
            own = next(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))
        return run, usage.ru_maxrss / 1024 if MEASURES_MEMORY and usage.ru_maxrss > own else 0

    def assert_refused(self, address, words="limit"):
        run, memory = self.list_and_measure(address)
        self.assertIn(words, run.wait(1).log("Failed")[0].reason)
        self.assertLess(memory, 400)
        self.assert_files({})


class Json(LimitTest):
    def check(self, body, words="limit"):
        self.server.fallback = lambda request: request.reply(200, body)
        self.environment["HF_ENDPOINT"] = self.server.url("")
        self.assert_refused("hf://datasets/owner/name", words)

    def test_depth(self):
        for level in b"[", b'{"a":':
            self.check(level * 300_000)

    def test_depth_behind_a_quote_that_is_none(self):
        self.check(b"['\"', " + b"[" * 300_000)
        self.check(b'[/* " */' + b"[" * 300_000, "not a list")

    def test_values(self):
        for value in b"{},", b"0,", b"[],":
            self.check(b"[" + value * 10_000_000 + b"0]")

    def test_keys_that_repeat(self):
        self.check(b"{" + b"".join(b'"%d":0,' % n for n in range(200_000)) * 2 + b'"a":0}')


class Html(LimitTest):
    def check(self, body):
        self.assert_refused(self.server.add("/set/", body, HTML))

    def test_depth(self):
        self.check(b"<b>" * 100_000 + b"</i>" * 100_000)

    def test_end_tags_that_match_nothing(self):
        run, _ = self.list_and_measure(
            self.server.add("/set/", b"<b>" * 40_000 + b"</i>" * 1_000_000, HTML))
        run.wait(1)

    def test_a_long_base(self):
        self.check(b'<base href="/' + b"x" * 15_000 + b'/">' + b"<a href=a.nc>" * 300_000)

    def test_links(self):
        self.check(b"<a href=a>" * 2_000_001)

    def test_a_tag_left_open_in_each_row_is_honest(self):
        rows = b"".join(b'<font size=2><a href="%d.nc">x</a>\n' % n for n in range(5000))
        url = self.server.add("/set/", b"<title>Index of /set</title><pre>" + rows, HTML)
        self.assertEqual(len(self.weir("-r", url, "--dry-run").stdout.splitlines()), 5000)

    def test_a_signal_ends_the_reading(self):
        rows = b"".join(b'<a href="%d/">x</a>' % n for n in range(900_000))
        run = self.start("-r", self.server.add("/set/", rows, HTML))
        self.server.wait_for(lambda: self.server.requests and not self.server.active)
        run.process.send_signal(signal.SIGTERM)
        run.wait(143)
        self.assertEqual(len(self.server.requests), 1)

    def test_an_index_of_800_000_files(self):
        count = 800_000 if MEASURES_MEMORY else 8_000

        def index(request):
            request.head(200, {**HTML, "Transfer-Encoding": "chunked"})
            request.chunk(b"<title>Index of /pub/archive/station-data</title><ul>")
            for start in range(0, count, 1000):
                request.chunk(b"".join(b'<li><a href="station_%07d.csv">station_%07d.csv</a>\n'
                                       % (n, n) for n in range(start, start + 1000)))
            request.chunk(b"")

        run, memory = self.list_and_measure(
            self.server.route("/pub/archive/station-data/", index), "--dry-run")
        print(f"# {count} files in {memory:.0f} MiB")
        self.assertEqual(run.wait().stdout.count("\n"), count)
        self.assertLess(memory, 300)


class Xml(LimitTest):
    def check(self, inside):
        body = b"<ListBucketResult>" + inside + b"</ListBucketResult>"
        self.server.fallback = lambda request: request.reply(200, body)
        self.environment["AWS_ENDPOINT_URL"] = self.server.url("")
        self.assert_refused("s3://bucket/", "bucket")

    def test_one_large_element(self):
        self.check(b"<Contents>" + b"<a/>" * 10_000_000 + b"</Contents>")

    def test_many_elements(self):
        self.check(b"<a/>" * 4_000_000)

    def test_attributes(self):
        self.check(b"<a" + b"".join(b' a%d=""' % n for n in range(500_000)) + b"/>")

    def test_depth(self):
        self.check(b"<a>" * 100_000)


class Ftp(LimitTest):
    def serve_listing(self, listing):
        """As much of an FTP server as one LIST takes."""
        control = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        data = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        replies = {b"USER": b"230 In", b"PWD": b'257 "/"', b"CWD": b"250 OK", b"TYPE": b"200 OK",
                   b"EPSV": b"229 (|||%d|)" % data.getsockname()[1], b"LIST": b"226 Done"}

        def converse():
            with control.accept()[0] as peer, peer.makefile("rb") as commands:
                peer.sendall(b"220 Ready\r\n")
                for command in (line.split()[0] for line in commands):
                    if command == b"LIST":
                        peer.sendall(b"150 Here\r\n")
                        with data.accept()[0] as stream:
                            stream.sendall(listing)
                    elif command == b"MLSD":
                        data.accept()[0].close()
                    peer.sendall(replies.get(command, b"500 Unknown") + b"\r\n")

        threading.Thread(target=converse, daemon=True).start()
        return f"ftp://127.0.0.1:{control.getsockname()[1]}/"

    def test_blank_lines(self):
        line = b"-rw-r--r-- 1 a a 5 Jan 01 2020 a.nc\r\n"
        run, memory = self.list_and_measure(self.serve_listing(b"\n" * 60_000_000 + line),
                                            "--dry-run")
        self.assertIn("a.nc", run.wait().stdout)
        self.assertLess(memory, 200)

    def test_lines_of_digits(self):
        self.assert_refused(self.serve_listing((b"-rw-r--r-- " + b"1" * 16_000 + b"\n") * 1000),
                            "cannot be read")
