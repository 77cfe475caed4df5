"""Weir within the limits on memory, open files and threads."""

import os
import resource
import signal
import threading
import time

from command import WEIR_CLI, CommandTest
from handlers import File, content, held

BODY = content("body", 100_000)


def limit(kind, value):
    def apply():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(kind, (value, value))

    return apply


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
