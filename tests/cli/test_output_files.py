"""Nothing of the user's is written over, and no reply defeats a deadline or the memory bound."""

import os
import resource
import signal
import threading
import time

from command import WEIR_CLI, CommandTest
from handlers import File, content, held, status

BODY = content("body", 100_000)


def limit(kind, value):
    def apply():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(kind, (value, value))

    return apply


class Outputs(CommandTest):
    def test_nothing_untried_leaves_a_list(self):
        urls, _ = self.publish(20)
        too_long = self.server.url("/" + "a" * 20_000)
        for lines, options in (urls, ("--shard", "1/4")), ([*urls, too_long], ()):
            with self.subTest(options):
                path = self.write_list(lines)
                before = path.read_text()
                self.weir("-i", path, "--failed", path, *options, status=None)
                self.assertEqual(path.read_text(), before)

    def test_a_list_that_was_all_tried_becomes_its_failures(self):
        urls, _ = self.publish(3)
        gone = self.server.route("/gone", status(404))
        path = self.write_list([*urls, gone])
        self.weir("-i", path, "--failed", path, status=1)
        self.assertEqual(path.read_text().split(), [gone])

    def test_a_report_and_a_download_of_one_name_are_both_kept(self):
        self.weir("--report", "report.csv", self.server.add("/report.csv", b"a,b\n"))
        self.assertEqual(self.files()["report (1).csv"], b"a,b\n")
        self.assertIn(b"completed", self.files()["report.csv"])

    def test_a_report_does_not_replace_an_earlier_download(self):
        url = self.server.add("/report.csv", b"a,b\n")
        self.weir(url)
        self.assertNotEqual(self.weir("--report", "report.csv", url, status=None).status, 0)
        self.assert_files({"report.csv": b"a,b\n"})

    def test_no_output_replaces_an_input(self):
        url = self.server.add("/a.bin", BODY)
        text = f"{'0' * 32}  a.bin\n"
        sums = self.write("sums", text)
        os.link(sums, self.scratch / "twin")
        for output in ("--failed", "--report"):
            for path in (sums, self.scratch / "twin"):
                self.weir("--checksums", sums, output, path, url, status=2)
                self.assertEqual(sums.read_text(), text)

    def test_an_export_that_cannot_be_written_leaves_the_old_one(self):
        gate = threading.Event()
        report = self.write("report.csv", "old")
        self.server.fallback = status(404)
        urls = [self.server.url(f"/{n}?{'%22' * 300}") for n in range(100)]
        run = self.start("-q", "--report", report, "-i", self.write_list(
            [*urls, self.server.route("/last", held(gate, status(404)))]),
            preexec_fn=lambda: signal.signal(signal.SIGXFSZ, signal.SIG_IGN))
        run.wait_for(lambda: len(run.urls("Failed")) == 100)
        resource.prlimit(run.process.pid, resource.RLIMIT_FSIZE, (50_000, 50_000))
        run.process.terminate()
        self.assertNotEqual(run.wait(None).status, 0)
        self.assertEqual(report.read_text(), "old")
        self.assertEqual([path.name for path in self.scratch.glob("*report*")], ["report.csv"])

    def test_a_second_authorization_header_is_refused(self):
        run = self.weir("--header", "Authorization: a", "--header", "authorization: b",
                        self.server.url(), status=2)
        self.assertIn("only one Authorization", run.stderr)

    def test_two_commands_with_their_own_queues_share_a_folder(self):
        def publish(server):
            server.fallback = lambda request: request.reply(200, content(request.path + str(
                server.port), 50))
            return [server.url(f"/{n}.bin") for n in range(1500)]

        lists = [self.write_list(publish(self.serve()), name) for name in "ab"]
        runs = [self.start("-q", "-j", 16, "--queue", f"{path}.queue", "-i", path)
                for path in lists]
        for run in runs:
            run.wait()
        self.assertEqual(len(set(self.files().values())), 3000)


class EndlessReplies(CommandTest):
    def test_flood_of_early_hints(self):
        def flood(request):
            while True:
                request.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" * 1000)

        url = self.server.route("/a.bin", flood)
        run = self.start("--retries", 0, "--max-time", 2, url, self.serve().add("/b.bin", BODY))
        run.wait(1, timeout=60)
        self.assert_files({"b.bin": BODY})

    def test_a_few_early_hints_are_fine(self):
        def hint(request):
            request.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" * 3)
            request.reply(200, BODY)

        self.weir(self.server.route("/a.bin", hint))
        self.assert_files({"a.bin": BODY})

    def test_a_huge_error_body_is_not_read(self):
        sent = []

        def endless(request):
            request.head(int(request.path[1:]), {"Content-Length": 1 << 30})
            for _ in range(1024):
                request.write(bytes(1 << 20))
                sent.append(1)

        self.server.fallback = endless
        for code in (421, 404, 401, 407, 503):
            with self.subTest(code):
                sent.clear()
                self.weir("--retries", 0, self.server.url(f"/{code}"), status=1)
                self.assertLess(len(sent), 100)

    def test_a_trickle_uses_up_its_retries(self):
        file = File(BODY)

        def trickle(request):
            request.drip(file.begin(request, 600), 1, 0.1)

        url = self.server.route("/a.bin", trickle)
        self.start("--max-time", 1, "--retries", 1, url).wait(1, timeout=60)
        self.assertEqual(len(self.server.requests), 2)


class Limits(CommandTest):
    def test_long_json_values_take_no_more_memory_than_short_ones(self):
        def measure(numbers):
            gate = threading.Event()
            url = self.server.route(f"/{numbers}.bin", held(gate, File(BODY)))
            line = f'{{"values": [{"1," * numbers}1], "url": "{url}"}}\n'
            run = self.start("-i", self.write("list.jsonl", line),
                             env={"ASAN_OPTIONS": "quarantine_size_mb=1"})
            run.wait_for(lambda: self.server.active)
            peak = run.peak_memory()
            gate.set()
            run.wait()
            return peak

        self.assertLess(measure(7_000_000) - measure(10), 100 << 20)

    def test_few_open_files_mean_fewer_at_once(self):
        urls, files = self.publish(600)
        answer = self.server.fallback
        self.server.fallback = lambda request: (time.sleep(0.2), answer(request))
        run = self.weir("-j", 256, "--retries", 0, "-i", self.write_list(urls),
                        preexec_fn=limit(resource.RLIMIT_NOFILE, 256))
        self.assertIn("ulimit -n", run.stderr)
        self.assert_files(files)

    def test_too_few_threads_are_an_error(self):
        def restrict():
            if os.geteuid() == 0:
                os.setuid(65534)  # The limit does not bind root.
            resource.setrlimit(resource.RLIMIT_NPROC, (4, 4))

        self.scratch.chmod(0o755)
        self.home.chmod(0o777)
        self.folder.chmod(0o777)
        with open(WEIR_CLI, "rb") as program:
            run = self.spawn([f"/proc/self/fd/{program.fileno()}", self.server.add("/a", BODY)],
                             {"ASAN_OPTIONS": "detect_leaks=0"}, preexec_fn=restrict,
                             pass_fds=[program.fileno()])
        if os.geteuid() == 0 and "loading shared libraries" in run.wait(None, timeout=60).stderr:
            self.skipTest("the libraries are in a folder that only root can read")
        self.assertIn("ulimit -u", run.wait(2, timeout=60).stderr)
