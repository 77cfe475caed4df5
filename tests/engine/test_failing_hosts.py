"""A few bad URLs, a strict rate or a bad mirror never cost the good URLs of a list."""

import threading
import time

from command import CommandTest
from handlers import content, held, status
from server import refusing_port


class Blame(CommandTest):
    def good(self, count, prefix="good"):
        self.expected = {f"{prefix}{n}.bin": content(n) for n in range(count)}
        return [self.server.add(f"/{name}", body) for name, body in self.expected.items()]

    def test_a_block_of_refused_urls_does_not_fail_those_behind_it(self):
        bad = [self.server.route(f"/bad{n}.bin", status(503, {"Retry-After": "0"}))
               for n in range(12)]
        self.weir("-j", 1, "--retries", 0, "-i", self.write_list(bad + self.good(200)), status=1)
        self.assert_files(self.expected)

    def test_a_host_in_doubt_is_sampled_from_the_end_of_its_list(self):
        imported = threading.Event()
        bad = [self.server.route(f"/bad{n}.bin", held(imported, status(500))) for n in range(3000)]
        last = self.server.add("/last.bin", b"last")
        # The repeat makes the command say when it has read the list's end.
        run = self.start("-j", 1, "--wait", 0.01, "-i", self.write_list(bad + [last, last]))
        run.wait_for(lambda: "1 repeat" in run.stderr)
        imported.set()
        run.wait_for(lambda: run.urls("Completed"))
        order = [request.path for request in self.server.requests]
        self.assertLess(order.index("/last.bin"), 100)

    def test_a_rate_limit_that_always_says_to_retry_at_once(self):
        served, lock = [], threading.Lock()

        def limited(request):
            with lock:
                allowed = sum(time.monotonic() - then < 1 for then in served) < 20
                if allowed:
                    served.append(time.monotonic())
            request.reply(*((200, b"data") if allowed else (429, b"", {"Retry-After": "0"})))

        urls = [self.server.route(f"/{n}.bin", limited) for n in range(50)]
        self.weir("-i", self.write_list(urls))
        self.assertEqual(len(self.files()), 50)

    def test_a_long_rest_says_how_long(self):
        run = self.start(self.server.route("/a.bin", status(429, {"Retry-After": "7200"})))
        run.wait_for(lambda: run.log("Retrying"))
        self.assertEqual(run.log("Retrying")[0].reason, "429 Too Many Requests; waiting 2 h 0 min")

    def mirrored(self, first, urls):
        return self.write("list.txt", "".join(f"{first}/{n}\t{url}\n out={url.split('/')[-1]}\n"
                                              for n, url in enumerate(urls)))

    def test_a_resting_server_does_not_hold_up_its_mirror(self):
        busy = self.serve("127.0.0.2")
        busy.route("/0", status(503, {"Retry-After": "3600"}))
        self.weir("-i", self.mirrored(busy.url(""), self.good(1)))
        self.assert_files(self.expected)

    def test_a_dead_server_is_not_tried_before_its_mirror_for_every_row(self):
        with refusing_port() as port:
            run = self.weir("-j", 1, "-i", self.mirrored(f"http://127.0.0.1:{port}", self.good(20)))
        self.assert_files(self.expected)
        self.assertEqual(len(run.log("Retrying")), 1)
