"""Limits for each host, pacing and Auto. Times are only ever checked as lower bounds."""

import threading
import time

from command import CommandTest
from handlers import content, delayed, echo_content, held
from server import PATIENCE


def refusing_above(capacity):
    """Answers nothing until it has refused, so that even a slow client meets the capacity."""
    slots = threading.Semaphore(capacity)
    refused = threading.Event()

    def handler(request):
        if not slots.acquire(blocking=False):
            refused.set()
            return request.reply(429, b"Too many", {"Retry-After": 1})
        refused.wait(PATIENCE)
        time.sleep(0.3)
        slots.release()
        echo_content(request)

    return handler


class Limits(CommandTest):
    def test_per_host_leaves_room_for_other_hosts(self):
        gate, urls, files = threading.Event(), [], {}
        servers = [self.serve(f"127.0.0.{number}") for number in (1, 2, 3)]
        for server in servers:
            more_urls, more_files = self.publish(100, f"{server.address}-", server)
            server.fallback = held(gate, echo_content)
            urls += more_urls
            files |= more_files
        run = self.start("-j", 20, "--per-host", 2, "-i", self.write_list(urls))
        run.wait_for(lambda: all(server.active >= 2 for server in servers))
        gate.set()
        run.wait()
        self.assertEqual([server.peak for server in servers], [2, 2, 2])
        self.assert_files(files)

    def test_wait_spaces_the_starts_on_a_host(self):
        urls, files = self.publish(5)
        started = time.monotonic()
        self.weir("--wait", 0.4, *urls)
        for number, request in enumerate(self.server.requests):
            self.assertGreaterEqual(request.time - started, number * 0.4)
        self.assert_files(files)

    def test_wait_holds_up_no_other_host_nor_the_end(self):
        self.weir("--wait", 3600, *(self.serve(f"127.0.0.{number}").add(f"/{number}", b"a")
                                    for number in (1, 2, 3)))
        self.assert_files(dict.fromkeys("123", b"a"))

    def test_limit_rate_is_a_total(self):
        files = {f"{number}.bin": content(number, 300_000) for number in range(4)}
        started = time.monotonic()
        self.weir("--limit-rate", "500k",
                  *(self.server.add(f"/{name}", body) for name, body in files.items()))
        self.assertGreaterEqual(time.monotonic() - started, 2)
        self.assert_files(files)

    def test_being_held_back_is_no_time_out(self):
        files = {f"{number}.bin": content(number, 1000) for number in range(30)}
        self.weir("--limit-rate", "10k", "--timeout", 2, "--retries", 0, "-j", 30,
                  *(self.server.add(f"/{name}", body) for name, body in files.items()))
        self.assert_files(files)


class Adapting(CommandTest):
    def test_fixed_50_against_a_server_that_takes_10(self):
        urls, files = self.publish(150)
        self.server.fallback = refusing_above(10)
        run = self.weir("--json", "-j", 50, "-i", self.write_list(urls))
        self.assert_files(files)
        self.assertLessEqual(min(event["jobs"] for event in run.events("jobs")), 10)
        self.assertLess(len(run.events("retrying")), 100)

    def test_change_is_logged_with_its_reason(self):
        urls, _ = self.publish(20)
        self.server.fallback = refusing_above(4)
        run = self.weir("-j", 8, *urls)
        self.assertRegex(run.stdout, r"\d{3} - 127\.0\.0\.1\S*: \d+ → \d+ at once \(.*429.*\)\n")

    def assert_auto_peaks_between(self, least, most, *options):
        urls, files = self.publish(200)
        self.server.fallback = delayed(0.3, echo_content)
        run = self.weir("--json", "-j", "auto", *options, "-i", self.write_list(urls))
        self.assertIn(self.server.peak, range(least, most + 1))
        self.assertLessEqual(max(event["jobs"] for event in run.events("jobs")), most)
        self.assert_files(files)

    def test_auto_climbs_to_at_most_32(self):
        self.assert_auto_peaks_between(7, 32)

    def test_auto_obeys_per_host(self):
        self.assert_auto_peaks_between(7, 12, "--per-host", 12)

    def test_auto_starts_from_what_it_has_learnt(self):
        def count_first_round(prefix):
            urls, _ = self.publish(100, prefix)
            self.server.fallback = delayed(0.3, echo_content)
            run = self.weir("-j", "auto", "-i", self.write_list(urls))
            return [line.verb for line in run.log()].index("Completed")

        self.assertEqual(count_first_round("first"), 3)
        self.assertGreater(count_first_round("second"), 5)
        memory = self.home / ".local/state/weir/host-limits"
        host = memory.read_text().split()[0]
        memory.write_bytes(f"{host} 32 1 1000\n{host} 999 1 x\n".encode() + b"\xff\0")
        self.assertEqual(count_first_round("third"), 3)
