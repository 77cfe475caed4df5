"""What the command prints: log lines, JSON, the progress line, and pipes that misbehave."""

import contextlib
import fcntl
import os
import signal
import termios
import threading
from datetime import datetime, timedelta, timezone

from command import LOG_LINE, CommandTest
from handlers import File, content, in_turn, status


class EveryOutcome(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "there.bin").write_bytes(b"mine")
        self.good = self.server.route("/good.bin", in_turn(status(500), File(b"12345")))
        self.missing = self.server.url("/missing.bin")
        self.silent = self.server.route("/silent.bin", lambda request: request.stall())
        self.there = self.server.add("/there.bin", b"theirs")

    def run_all(self, *options):
        urls = (self.good, self.missing, self.silent, self.there)
        return self.weir("--retries=1", "--timeout=1.5", "--existing=skip", *options, *urls,
                         status=1)

    def test_log_lines(self):
        run = self.run_all()

        def verbs(url):
            return [line.verb for line in run.log() if line.url == url]

        self.assertEqual(len(run.log()), len(run.stdout.splitlines()), run)
        self.assertEqual(verbs(self.good), ["Downloading", "Retrying", "Downloading", "Completed"])
        self.assertEqual(verbs(self.missing), ["Downloading", "Failed"])
        self.assertEqual(verbs(self.silent)[-2:], ["Downloading", "Timed out"])
        self.assertEqual(verbs(self.there)[-1], "Skipped")
        self.assertEqual(run.reasons("Failed"), {self.missing: "404 Not Found"})
        for line in run.log():
            self.assertEqual(line.reason is None, line.verb in ("Downloading", "Completed"), line)
        self.assertNotRegex(run.stdout + run.stderr, "[\r\x1b]")

    def test_json_events(self):
        run = self.run_all("--json")
        last = {event.get("url"): event for event in run.events()}
        self.assertEqual(
            {url: event["event"] for url, event in last.items()},
            {self.good: "completed", self.missing: "failed", self.silent: "timed-out",
             self.there: "skipped", None: "summary"},
        )
        self.assertEqual(run.events()[-1]["event"], "summary")
        self.assertEqual(last[self.good]["bytes"], 5)
        self.assertEqual((self.folder / last[self.good]["path"]).read_bytes(), b"12345")
        self.assertEqual(last[self.missing]["error"], "404 Not Found")
        self.assertTrue(all(event["error"] for event in run.events("retrying")))
        for event in run.events():
            age = datetime.now(timezone.utc) - datetime.fromisoformat(event["time"])
            self.assertLess(abs(age), timedelta(minutes=10))

    def test_quiet_shows_failures_only(self):
        run = self.run_all("-q")
        self.assertEqual([line.verb for line in run.log()], ["Failed", "Timed out"])
        self.assertEqual(len(run.stdout.splitlines()), 2)


class Lines(CommandTest):
    def test_quiet_success_prints_nothing(self):
        run = self.weir("--quiet", self.server.add("/a.bin", b"a"))
        self.assertEqual(run.stdout + run.stderr, "")

    def test_time_is_local(self):
        before = datetime.now(timezone(timedelta(hours=5, minutes=45)))
        run = self.weir(self.server.add("/a.bin", b"a"), env={"TZ": "XXX-5:45"})
        minutes = [f"{before + timedelta(minutes=later):%H:%M}" for later in range(4)]
        self.assertIn(run.log()[0].time[:5], minutes)

    def test_passwords_are_never_shown(self):
        good = self.server.add("/a.bin", b"a").replace("//", "//ann:s3cret@")
        for options in ([], ["--json"], ["--report", "/dev/stdout"]):
            with self.subTest(options):
                run = self.weir(*options, good, good + ".missing", status=1)
                self.assertIn("a.bin.missing", run.stdout)
                self.assertNotIn("s3cret", run.stdout + run.stderr)

    def test_server_text_cannot_steer_the_terminal(self):
        reply = b'HTTP/1.1 418 \x1b[2J"\\\xff\x07\r\nContent-Length: 0\r\n\r\n'
        url = self.server.route("/a.bin", lambda request: request.raw(reply))
        self.assertNotRegex(self.weir(url, status=1).stdout, "[\x1b\x07]")
        self.assertIn("418", self.weir("--json", url, status=1).events("failed")[0]["error"])


class Terminal(CommandTest):
    def test_progress_line_is_drawn_between_log_lines(self):
        gate = threading.Event()
        url = self.server.route("/a.bin", File(content("a")).held(1000, gate))
        controller, terminal = os.openpty()
        self.addCleanup(os.close, controller)
        termios.tcsetwinsize(terminal, (24, 100))
        run = self.start(url, stdout=terminal, stderr=terminal, env={"TERM": "xterm"})
        os.close(terminal)
        screen = bytearray()

        def watch():
            with contextlib.suppress(OSError):
                while data := os.read(controller, 4096):
                    screen.extend(data)

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        run.wait_for(lambda: b"0 of 1" in screen)
        gate.set()
        run.wait()
        watcher.join()
        rows = [row.split("\r")[-1].replace("\x1b[K", "") for row in screen.decode().split("\r\n")]
        verbs = [match[2] for match in map(LOG_LINE.fullmatch, rows) if match]
        self.assertEqual(verbs, ["Downloading", "Completed"], rows)


class Pipes(CommandTest):
    def start_into_small_pipe(self, urls):
        reader, writer = os.pipe()
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
        run = self.start("-i", self.write_list(urls), stdout=writer)
        os.close(writer)
        return run, self.enterContext(open(reader))

    def wait_for_overflow(self):
        """Sixty downloads log more than the pipe holds."""
        self.server.wait_for(lambda: len(self.server.requests) >= 60)

    def test_slow_reader_loses_no_line(self):
        urls, files = self.publish(150)
        run, pipe = self.start_into_small_pipe(urls)
        self.wait_for_overflow()
        lines = pipe.read().splitlines()
        run.wait()
        self.assertCountEqual([line.split()[-1] for line in lines if "Completed" in line], urls)
        self.assert_files(files)

    def test_closed_pipe_does_no_harm(self):
        urls, files = self.publish(150)
        run, pipe = self.start_into_small_pipe(urls)
        pipe.readline()
        pipe.close()
        run.wait(None)
        self.weir("-i", self.write_list(urls))
        self.assert_files(files)

    def test_signal_ends_a_run_whose_reader_is_stuck(self):
        urls, _ = self.publish(150)
        self.server.route("/file149.bin", lambda request: request.stall())
        run, _ = self.start_into_small_pipe(urls)
        self.wait_for_overflow()
        run.process.terminate()
        run.process.wait(60)
        self.assertIn(run.status, (143, -signal.SIGTERM))
