"""Outages, bans and waits on real sockets. Long ones are in tests/engine/test-overnight.c."""

import itertools
import os
import signal
import threading
import time
import unittest
from email.utils import formatdate

from command import CommandTest
from handlers import File, content, echo_content, in_turn, status
from nginx import NGINX, Nginx


def spell(after, seconds, refusal):
    """Serves so many requests, refuses for a time, and serves again."""
    counter, began = itertools.count(), []

    def handler(request):
        if next(counter) >= after and not began:
            began.append(time.monotonic())
        (refusal if began and time.monotonic() < began[0] + seconds else echo_content)(request)

    return handler


class Patience(CommandTest):
    def refused(self):
        return [request for request in self.server.requests if request.status != 200]

    def test_a_ban_or_an_error_is_sat_out(self):
        for code in 403, 502:
            urls, files = self.publish(300, f"{code}-")
            self.server.requests.clear()
            self.server.fallback = spell(30, 4, status(code))
            run = self.weir("-q", "--retries", 1, "-i", self.write_list(urls))
            self.assertEqual(run.stdout, "")
            self.assertEqual(run.stderr.count("Waiting for 127.0.0.1"), 1, run)
            self.assertIn(str(code), run.stderr)
            self.assertLess(len(self.refused()), 60)
            self.assertLessEqual(files.items(), self.files().items())

    def test_patience_has_an_end(self):
        urls, _ = self.publish(100)
        self.server.fallback = spell(30, 3600, status(403))
        run = self.weir("--json", "--patience", 1, "-i", self.write_list(urls), status=1)
        self.assertEqual([event["cause"] for event in run.events("failed")], ["forbidden"] * 70)

    def test_403_for_requests_that_overlap(self):
        urls, files = self.publish(100)
        alone = threading.Lock()

        def handler(request):
            if not alone.acquire(blocking=False):
                return request.reply(403)
            time.sleep(0.01)
            alone.release()
            echo_content(request)

        self.server.fallback = handler
        self.weir("-i", self.write_list(urls))
        self.assert_files(files)
        self.assertLess(len(self.refused()), 60)

    def test_forbidden_files_fail_without_a_wait(self):
        urls, files = self.publish(300)
        for number in range(100, 160):
            self.server.route(f"/file{number}.bin", status(403))
            del files[f"file{number}.bin"]
        run = self.weir("-i", self.write_list(urls), status=1)
        self.assertCountEqual(run.urls("Failed"), urls[100:160])
        self.assertNotIn("Waiting", run.stderr)
        self.assertLess(len(self.server.requests), 380)
        self.assert_files(files)

    def test_every_way_of_saying_wait(self):
        def until(name, text):
            return lambda request: request.reply(403, b"", {"X-RateLimit-Remaining": 0,
                                                            name: text(time.time() + 3)})

        refusals = [status(code, {"Retry-After": 2}) for code in (202, 403, 404, 502)] + [
            status(302, {"Retry-After": 2, "Location": "/elsewhere"}),
            status(429, {"RateLimit": '"day";r=9;t=9999, "files";r=0;t=2'}),
            status(429, {"RateLimit": "limit=5, remaining=0, reset=2"}),
            status(429, {"RateLimit-Remaining": 0, "RateLimit-Reset": 2}),
            until("X-RateLimit-Reset", int),
            until("X-RateLimit-Reset", lambda then: int(then * 1000)),
            until("X-RateLimit-Reset", lambda then: formatdate(then, usegmt=True))]
        servers = [self.serve() for _ in refusals]
        self.weir("-j", 20, *(server.route(f"/{n}.bin", in_turn(refusal, File(b"a")))
                              for n, (server, refusal) in enumerate(zip(servers, refusals))))
        for first, second in (server.requests for server in servers):
            self.assertGreaterEqual(second.time - first.time, 2, first.path)

    def test_a_wait_on_every_reply_is_only_the_end_of_a_period(self):
        headers = {"Retry-After": 3600, "X-RateLimit-Remaining": 99, "X-RateLimit-Reset": 3600}
        self.server.add("/b", b"b", headers)
        self.weir("-j", 1, self.server.route("/a", status(302, {**headers, "Location": "/b"})),
                  self.server.route("/gone", status(404, headers)), self.server.url("/b"), status=1)
        self.assert_files({"a": b"b", "b": b"b"})

    def test_a_file_that_is_being_got_ready_uses_up_no_retries(self):
        waiting = status(202, {"Retry-After": 1})
        self.weir("--retries", 1, self.server.route("/a", in_turn(*[waiting] * 3, File(b"a"))))

    def test_a_mirrors_refusal_rests_the_mirror(self):
        mirror = self.serve("127.0.0.2")
        mirror.fallback = status(429, {"Retry-After": 3600})
        urls, files = self.publish(20)
        lines = f"{self.server.route('/x', status(404))}\t{mirror.url('/x')}\n out=x\n"
        run = self.start("-j", 1, "-i", self.write("list", lines + "\n".join(urls)))
        run.wait_for(lambda: len(run.urls("Completed")) == 20 and "127.0.0.2" in run.stderr)
        self.assertEqual(len(mirror.requests), 1)

    def test_being_stopped_is_no_silence(self):
        gate, file = threading.Event(), File(content("a"))
        run = self.start("--timeout", 2, "--retries", 0,
                         self.server.route("/a", file.held(1000, gate)))
        self.wait_for_part(run, "a", 1000)
        run.process.send_signal(signal.SIGSTOP)
        time.sleep(3)
        gate.set()
        run.process.send_signal(signal.SIGCONT)
        run.wait()
        self.assert_files({"a": file.body})


@unittest.skipUnless(NGINX, "nginx is not installed")
class RealNginx(CommandTest):
    """WEIR_OUTAGE sets the seconds for which it is stopped."""

    def begin(self, settings="", zones=""):
        self.nginx = self.enterContext(Nginx(self.scratch / "nginx", settings=settings,
                                             zones=zones))
        self.expected = {f"{number}.dat": content(number) for number in range(2000)}
        for name, body in self.expected.items():
            (self.nginx.root / name).write_bytes(body)
        return self.start("-i", self.write_list(map(self.nginx.url, self.expected)))

    def assert_all_arrive(self, run):
        run.wait(timeout=400)
        self.assertLess(len(run.log("Retrying")), 600)
        self.assert_files(self.expected)

    def test_stopped(self):
        run = self.begin("limit_req zone=z burst=100;", "limit_req_zone z zone=z:1m rate=1000r/s;")
        run.wait_for(lambda: run.urls("Completed"))
        self.nginx.stop()
        time.sleep(float(os.environ.get("WEIR_OUTAGE", 3)))
        self.nginx.start()
        self.assert_all_arrive(run)

    def test_limit_req(self):
        self.assert_all_arrive(self.begin("limit_req zone=z; limit_req_status 403;",
                                          "limit_req_zone z zone=z:1m rate=500r/s;"))

    def test_limit_conn(self):
        self.assert_all_arrive(self.begin(
            "limit_conn c 2; limit_conn_status 403; sendfile off; limit_rate 300k;"
            "output_buffers 1 512;", "limit_conn_zone c zone=c:1m;"))
