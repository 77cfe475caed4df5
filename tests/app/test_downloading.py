"""The main job: the window downloads so many at once, and says what it is doing."""

import base64
import threading

from handlers import File, content, held, in_turn, status
from window import BUTTONS, WindowTest


class Downloading(WindowTest):
    def serve_held(self, count):
        """Files that are each answered once their own gate opens."""
        self.gates = [threading.Event() for _ in range(count)]
        self.expected = {f"{i}.bin": content(i) for i in range(count)}
        return [self.server.route(f"/{name}", held(gate, File(body)))
                for gate, (name, body) in zip(self.gates, self.expected.items())]

    def release(self, rows):
        for row in rows:
            self.gates[row].set()

    def test_spinner_acts_at_once(self):
        urls = self.serve_held(40)
        window = self.open_window()
        window.act("add", "\n".join(urls))
        window.jobs = 2
        window.click("Start")
        self.server.wait_for(lambda: self.server.active == 2)
        window.wait_for_counts(active=2, waiting=38)
        self.assertEqual(self.server.peak, 2)

        window.jobs = 30
        self.server.wait_for(lambda: self.server.active == 30)
        window.wait_for_counts(active=30, waiting=10)

        window.jobs = 1
        self.release(range(29))
        window.wait_for_counts(active=1, done=29)
        self.assertEqual(len(self.server.requests), 30)
        self.release(range(29, 35))
        window.wait_for_counts(active=1, done=35)
        self.server.wait_for(lambda: len(self.server.requests) == 36)
        self.assertEqual([request.at_once for request in self.server.requests[30:]], [1] * 6)
        self.assertEqual(self.server.peak, 30)

        window.click("Cancel")
        window.wait_for_counts(active=0, waiting=4, done=35, failed=1)
        window.wait_for(lambda: window.logged("Cancelled") == [urls[35]])
        self.assertEqual(window.logged("Downloading"), urls[:36])
        self.assertCountEqual(window.logged("Completed"), urls[:35])
        saved = {name: body for name, body in self.files().items() if not name.endswith(".part")}
        self.assertEqual(saved, dict(list(self.expected.items())[:35]))

    def test_pause_loses_no_byte(self):
        gate, body = threading.Event(), content(1, 300_000)
        window = self.open_window(self.server.route("/a.bin", File(body).held(100_000, gate)),
                                  self.server.add("/b.bin", b"later"))
        window.jobs = 1
        window.click("Start")
        window.wait_for_row(r"^a\.bin, .*100\.0.kB of 300\.0.kB")
        window.click("Pause")
        window.find("Paused", "label")
        gate.set()
        self.assertEqual(self.server.requests_for("/b.bin"), [])

        window.click("Resume")
        window.wait_for_counts(done=2)
        self.assert_files({"a.bin": body, "b.bin": b"later"})
        for again in self.server.requests_for("/a.bin")[1:]:
            self.assertRegex(again.headers["Range"], r"bytes=[12]\d{5}-")

    def test_actions(self):
        elsewhere = self.scratch / "elsewhere"
        flaky = self.server.route("/flaky.bin", in_turn(status(404), File(b"second time")))
        window = self.open_window()
        window.act("folder", elsewhere)
        window.act("jobs", 12)
        window.act("import", self.write_list([self.server.add("/a.bin", b"a")]))
        window.act("add", f"See {flaky} too")
        window.act("start")
        window.wait_for_counts(done=1, failed=1)
        window.wait_for_row("flaky.bin, .*Failed: 404 Not Found")
        self.assertEqual(window.jobs, 12)

        window.act("retry-failed")
        window.act("start")
        window.wait_for_counts(done=2, failed=0)
        self.assertEqual((elsewhere / "flaky.bin").read_bytes(), b"second time")
        self.assert_files({})

        window.act("jobs", 257)
        window.find("Downloads at once must be from 1 to 256.*")
        self.assertEqual(window.jobs, 12)

    def test_touching_the_spinner_ends_auto(self):
        window = self.open_window(*self.serve_held(20))
        auto = window.find("Auto", *BUTTONS)
        window.act("jobs", 20)
        window.act("jobs", 0)
        window.act("start")
        window.wait_for(lambda: window.has_state(auto, "PRESSED"))
        window.wait_for(lambda: 0 < window.jobs == self.server.active < 20)
        window.jobs = 20
        window.wait_for(lambda: not window.has_state(auto, "PRESSED"))
        self.server.wait_for(lambda: self.server.active == 20)

    def test_row_says_what_it_waits_for(self):
        busy = status(429, {"Retry-After": 3600})
        window = self.open_window(*(self.server.route(f"/{i}.bin", busy) for i in range(3)))
        window.jobs = 1
        window.click("Start")
        window.wait_for_row(r"^0\.bin, .*Waiting until \d\d:\d\d:\d\d: .*429")
        window.wait_for_row(r"^2\.bin, .*Waiting until \d\d:\d\d:\d\d: .*429")

    def test_login_is_asked_for_once(self):
        def guarded(request):
            if request.headers["Authorization"] == "Basic " + base64.b64encode(b"ann:pw").decode():
                request.reply(200, content(request.path))
            else:
                request.reply(401, b"", {"WWW-Authenticate": 'Basic realm="data"'})

        names = [f"{i}.bin" for i in range(10)]
        window = self.open_window(*(self.server.route(f"/{name}", guarded) for name in names),
                                  self.serve("127.0.0.2").add("/open.bin", b"open"))
        window.click("Start")
        window.wait_for_counts(done=1)
        window.find("Sign In")
        window.type("ann\tpw\n")
        window.wait_for_counts(done=11)
        window.wait_until_gone("Sign In")
        self.assert_files({"open.bin": b"open", **{name: content(f"/{name}") for name in names}})

    def test_folder_that_goes_and_comes_back(self):
        window = self.open_window(*self.serve_held(4))
        window.jobs = 1
        window.click("Start")
        self.release([0])
        window.wait_for_counts(done=1, active=1)
        away = self.folder.rename(self.scratch / "away")
        self.release([1, 2, 3])
        window.find("Choose Folder…")
        self.assertEqual(window.counts()["failed"], 0)

        away.rename(self.folder)
        window.wait_for_counts(done=4)
        window.wait_until_gone("Choose Folder…")
        self.assert_files(self.expected)

    def test_the_bar_follows_bytes_once_the_last_file_has_told_its_size(self):
        large = self.server.route("/large.bin", File(bytes(1_000_000)).stalled(250_000))
        window = self.open_window(large, *(self.server.add(f"/{i}.bin", b"x") for i in range(9)))
        window.act("start")
        window.wait_for_counts(done=9)
        bar = window.find("Overall progress").queryValue()
        window.wait_for(lambda: 0.24 < bar.currentValue < 0.26, "a quarter")
