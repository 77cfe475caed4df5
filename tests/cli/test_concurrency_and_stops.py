"""How many run at once, and the ways in which a run stops."""

import os
import resource
import signal
import threading

from command import CommandTest, read_tree
from handlers import File, content, echo_content, held, in_turn, status


class AtOnce(CommandTest):
    def assert_at_once(self, expected, *options, **settings):
        urls, files = self.publish(expected * 2 + 5)
        gate = threading.Event()
        self.server.fallback = held(gate, echo_content)
        run = self.start(*options, "--timeout=120", "-i", self.write_list(urls), **settings)
        run.wait_for(lambda: self.server.active >= expected <= len(run.urls("Downloading")))
        gate.set()
        run.wait()
        self.assertEqual(self.server.peak, expected)
        self.assertEqual(len(self.server.requests), len(urls))
        self.assert_files(files)

    def test_default_is_6(self):
        self.assert_at_once(6)

    def test_1_keeps_the_order_and_the_connection(self):
        self.assert_at_once(1, "-j", 1)
        targets = [request.target for request in self.server.requests]
        self.assertEqual(targets, [f"/file{number}.bin" for number in range(7)])
        self.assertEqual(self.server.connections, 1)

    def test_30(self):
        self.assert_at_once(30, "--jobs", 30)

    def test_256_within_a_low_limit_on_open_files(self):
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        self.assert_at_once(
            256, "-j256",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard)),
        )


class Signals(CommandTest):
    def assert_stops_and_continues(self, number, exit_status):
        file = File(content("big", 900_000))
        big = self.server.route("/big.bin", in_turn(file.stalled(600_000), file))
        (first, last), files = self.publish(2)
        run = self.start("-j", 1, first, big, last)
        self.wait_for_part(run, "big.bin", 1)
        run.process.send_signal(number)
        run.wait(exit_status)
        self.assertEqual(run.urls("Completed"), [first])
        self.assertEqual(run.urls("Cancelled"), [big])
        self.assertCountEqual(self.files(), ["file0.bin", "big.bin.part"])

        self.weir("-j", 1, first, big, last)
        self.assert_files({**files, "big.bin": file.body})
        self.assertEqual([request.status for request in self.server.requests_for("/big.bin")],
                         [200, 206])
        self.assertEqual(len(self.server.requests), 4)

    def test_interrupt(self):
        self.assert_stops_and_continues(signal.SIGINT, 130)

    def test_terminate(self):
        self.assert_stops_and_continues(signal.SIGTERM, 143)

    def test_interrupt_during_a_rest(self):
        run = self.start("--json", self.server.route("/a", status(429, {"Retry-After": 3600})))
        run.wait_for(lambda: run.events("retrying"))
        run.process.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(130).events()[-1]["event"], "summary")

    def test_interrupt_while_the_list_is_silent(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, writer)
        run = self.start(self.server.add("/a.bin", b"a"), "-i", "-", stdin=reader)
        os.close(reader)
        os.write(writer, f"{self.server.add('/b.bin', b'b')}\n".encode())
        run.wait_for(lambda: run.urls("Completed"))
        run.process.send_signal(signal.SIGINT)
        run.wait(130)


class FailFast(CommandTest):
    def test_first_failure_cancels_the_rest(self):
        gate = threading.Event()
        stalled = self.server.route("/stalled.bin", lambda request: request.stall())
        bad = self.server.route("/bad.bin", held(gate, status(404)))
        urls, _ = self.publish(10)
        run = self.start("--fail-fast", "-j", 2, stalled, bad, *urls)
        run.wait_for(lambda: self.server.active == 2)
        gate.set()
        run.wait(1)
        self.assertEqual(run.urls("Failed"), [bad])
        self.assertEqual(run.urls("Cancelled"), [stalled])
        self.assertEqual(len(self.server.requests), 2)

    def test_retry_is_no_failure(self):
        self.weir("--fail-fast", self.server.route("/a.bin", in_turn(status(500), File(b"a"))))
        self.assert_files({"a.bin": b"a"})


class Demo(CommandTest):
    def test_runs_apart_from_the_users_files(self):
        self.record_whole_stacks()
        run = self.start("--demo")
        run.wait_for(lambda: len(run.urls("Completed")) >= 3)
        run.process.send_signal(signal.SIGINT)
        run.wait(130)
        self.assertTrue(all(line.url.startswith("http://127.") for line in run.log()), run)
        self.assert_files({})
        self.assertEqual(read_tree(self.home / ".local/state"), {})
