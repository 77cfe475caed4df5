"""A report, a list of failures or a download never replaces a file of the user."""

import os
import resource
import signal
import threading

from command import CommandTest
from handlers import content, held, status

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
