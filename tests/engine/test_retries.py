"""What is tried again, how often, and what rests or gives up on a host."""

import itertools
import time
from email.utils import formatdate

from command import CommandTest
from handlers import File, content, in_turn, status
from server import refusing_port


def gaps(requests):
    return [later.time - earlier.time for earlier, later in itertools.pairwise(requests)]


class Retries(CommandTest):
    def test_passing_failures_are_retried(self):
        file = File(content("a"))
        faults = {
            **{str(code): status(code) for code in (408, 429, 500, 502, 503, 504)},
            "closed": lambda request: request.close(),
            "reset": lambda request: request.reset(),
            "silent": lambda request: request.stall(),
            "cut": file.cut(700),
            "stalled": file.stalled(700),
        }
        urls = [self.serve().route(f"/{name}.bin", in_turn(fault, file))
                for name, fault in faults.items()]
        run = self.weir("-j", 20, "--timeout", 2, "--retries", 2, *urls)
        self.assertCountEqual(run.urls("Completed"), urls)
        self.assert_files({f"{name}.bin": file.body for name in faults})

    def test_lasting_failures_are_not(self):
        codes = (400, 401, 403, 404, 405, 410, 451)
        urls = {code: self.server.route(f"/{code}.bin", status(code)) for code in codes}
        run = self.weir(*urls.values(), status=1)
        for code, url in urls.items():
            self.assertIn(str(code), run.reasons("Failed")[url])
        self.assertEqual(len(self.server.requests), len(codes))
        self.assert_files({})

    def test_waits_grow_until_the_retries_are_used_up(self):
        url = self.server.route("/a.bin", status(500))
        run = self.weir("--retries", 2, url, status=1)
        self.assertEqual(run.urls("Retrying"), [url, url])
        self.assertIn("500", run.reasons("Failed")[url])
        first, second = gaps(self.server.requests)
        self.assertGreaterEqual(first, 0.5)
        self.assertGreaterEqual(second, 1)
        self.assert_files({})

    def test_no_retries_means_one_attempt_even_with_progress(self):
        url = self.server.route("/a.bin", File(content("a")).cut(700))
        self.weir("--retries", 0, url, status=1)
        self.assertEqual(len(self.server.requests), 1)
        self.assertNotIn("a.bin", self.files())

    def test_waiting_holds_no_slot(self):
        flaky = self.server.route("/flaky.bin", in_turn(status(500), File(b"a")))
        self.weir("-j", 1, flaky, self.server.add("/next.bin", b"b"))
        self.assertEqual([request.target for request in self.server.requests],
                         ["/flaky.bin", "/next.bin", "/flaky.bin"])

    def test_progress_uses_up_no_retry(self):
        file = File(content("a", 4000))
        self.weir("--retries", 1, self.server.route("/a.bin", file.cut(1000)))
        self.assertEqual(len(self.server.requests), 4)
        self.assert_files({"a.bin": file.body})

    def test_the_same_bytes_again_are_no_progress(self):
        file = File(content("a"), {"ETag": None, "Last-Modified": None})
        self.weir("--retries", 1, self.server.route("/a.bin", file.cut(700)), status=1)
        self.assertIn(len(self.server.requests), (2, 3))
        self.assertNotIn("a.bin", self.files())


class Deadlines(CommandTest):
    def dripping(self, size):
        def handler(request):
            request.head(200, {"Content-Length": size})
            request.drip(b"x" * size, interval=0.1)

        return self.server.route("/drip.bin", handler)

    def test_silence_times_out(self):
        urls = [self.server.route("/head.bin", lambda request: request.stall()),
                self.server.route("/body.bin", File(content("a")).stalled(10))]
        run = self.weir("--timeout", 0.5, "--retries", 0, *urls, status=1)
        self.assertCountEqual(run.urls("Timed out"), urls)
        self.assertLessEqual(set(self.files()), {"body.bin.part"})

    def test_slow_data_is_not_silence(self):
        self.weir("--timeout", 2, "--retries", 0, self.dripping(30))
        self.assert_files({"drip.bin": b"x" * 30})

    def test_max_time_ends_a_drip(self):
        url = self.dripping(100_000)
        run = self.weir("--max-time", 0.5, "--retries", 0, url, status=1)
        self.assertEqual(run.urls("Timed out"), [url])
        self.assertNotIn("drip.bin", self.files())


class Hosts(CommandTest):
    def assert_rests(self, refusal):
        """The refusal asks for two seconds or more."""
        other = self.serve("127.0.0.2")
        resting, files = self.publish(3)
        busy, other_files = self.publish(3, "other", other)
        self.server.route("/file0.bin", in_turn(refusal, File(files["file0.bin"])))
        run = self.weir("-j", 1, *resting, *busy)
        self.assertGreaterEqual(gaps(self.server.requests)[0], 2)
        self.assertLess(other.requests[0].time, self.server.requests[1].time)
        self.assertEqual(run.urls("Retrying"), resting[:1])
        self.assert_files({**files, **other_files})

    def test_429_rests_the_host_for_the_seconds_given(self):
        self.assert_rests(status(429, {"Retry-After": 2}))

    def test_503_rests_the_host_until_the_date_given(self):
        def refuse(request):
            request.reply(503, b"", {"Retry-After": formatdate(time.time() + 3.5, usegmt=True)})

        self.assert_rests(refuse)

    def test_senseless_retry_after_is_survived(self):
        values = ("-5", "soon", "", "0", "Thu, 01 Jan 1970 00:00:00 GMT")
        urls = [self.serve().route(f"/{number}.bin",
                                   in_turn(status(429, {"Retry-After": value}), File(b"a")))
                for number, value in enumerate(values)]
        self.assertCountEqual(self.weir(*urls).urls("Completed"), urls)

    def test_dead_host_is_given_up_on_and_holds_up_no_other(self):
        port = self.enterContext(refusing_port("127.0.0.2"))
        dead = [f"http://127.0.0.2:{port}/{number}.bin" for number in range(2000)]
        alive, files = self.publish(3)
        run = self.weir("--retries", 1, "-i", self.write_list(dead + alive), status=1)
        reasons = run.reasons("Failed")
        self.assertEqual(sorted(run.urls("Failed")), sorted(dead))
        self.assertTrue(all("refused" in reason for reason in reasons.values()))
        self.assertLess(len(run.urls("Downloading")), 100)
        self.assert_files(files)

    def test_host_that_refuses_everything_is_given_up_on_and_comes_back(self):
        urls, files = self.publish(200)
        working, self.server.fallback = self.server.fallback, status(503, {"Retry-After": 1})
        arguments = ("--retries", 0, "-i", self.write_list(urls))
        self.assertCountEqual(self.weir(*arguments, status=1).urls("Failed"), urls)
        self.assertLess(len(self.server.requests), 100)
        self.server.fallback = working
        self.weir(*arguments)
        self.assert_files(files)
