"""Preferences, Add Series, About and Keyboard Shortcuts; the chart and the hosts."""

import threading

from handlers import content, echo_content, held, status
from window import WindowTest


class Dialogs(WindowTest):
    def open_dialog(self, keys, *arguments):
        window = self.open_window(*arguments)
        window.wait_for(window.focus)
        window.press(keys)
        return window

    def test_preferences_act_during_a_run(self):
        gate = threading.Event()
        self.server.fallback = held(gate, echo_content)
        window = self.open_dialog("ctrl+comma", *(self.server.url(f"/{i}.bin") for i in range(8)))
        window.act("jobs", 6)
        per_host = window.find("Downloads per Host", "spin button").queryValue()
        per_host.currentValue = 1
        window.act("start")
        window.wait_for_counts(active=1, waiting=7)
        per_host.currentValue = 4
        self.server.wait_for(lambda: self.server.active == 4)
        gate.set()
        window.wait_for_counts(done=8)
        self.assertEqual(self.server.peak, 4)
        window.close()

        window = self.open_dialog("ctrl+comma")
        self.assertEqual(window.find("Downloads per Host", "spin button").queryValue().currentValue,
                         4)

    def test_choice_for_taken_names(self):
        self.configure("glib-2.0/settings/keyfile", "[org/example/Weir]\nexisting='skip'\n")
        (self.folder / "a.bin").write_bytes(b"old")
        window = self.open_dialog("alt+Return", self.server.add("/a.bin", b"new"))
        window.open_page("Files")
        group = window.find("Saving", "list", "grouping")
        window.wait_for(lambda: group.queryComponent().getSize()[0], "the page")
        window.wait_for(lambda: window.has_state(window.root[-1], "ACTIVE"), "the dialog's focus")
        skip, replace = (window.find(name, "check box", "radio button")
                         for name in ("Skip", "Replace"))
        self.assertTrue(window.has_state(skip, "CHECKED"))
        window.point_and_click(replace)
        window.wait_for(lambda: not window.has_state(skip, "CHECKED"), "the other choice")
        window.act("start")
        window.wait_for_counts(done=1)
        self.assert_files({"a.bin": b"new"})

    def test_series(self):
        self.server.fallback = echo_content
        window = self.open_dialog("ctrl+shift+n")
        window.wait_for_focus("URL Pattern")
        add = window.find("Add", "push button", "button")
        window.type("example.org/[1-3]")
        window.press("Return")
        window.find("Not a Series Yet")
        self.assertFalse(window.has_state(add, "SENSITIVE"))

        window.press("ctrl+a")
        window.type(self.server.url("/{a,b}[08-12].bin"))
        window.find("10 URLs")
        window.find(r"\S+/a08\.bin\n.*\n…\n\S+/b12\.bin")
        window.press("Return")
        window.wait_for_counts(all=10)
        window.act("start")
        window.wait_for_counts(done=10)
        names = [f"{letter}{number:02}.bin" for letter in "ab" for number in range(8, 13)]
        self.assert_files({name: content(f"/{name}") for name in names})

    def test_shortcuts(self):
        window = self.open_dialog("ctrl+question")
        window.find("Add a series")
        window.wait_for(window.focus)
        window.press("Escape")
        window.wait_until_gone("Add a series")

    def test_chart_and_hosts_in_words(self):
        busy = self.serve("127.0.0.2")
        busy.fallback = status(503, {"Retry-After": 3600})
        window = self.open_window(self.server.route("/a.bin", lambda request: request.stall()),
                                  busy.url("/b.bin"))
        window.act("jobs", 6)
        window.act("start")
        window.click("Speed")
        chart = window.find("Chart of .*", "image")
        window.wait_for(lambda: "with 6 at once" in chart.description, "the chart's text")
        window.click("Hosts")
        window.find(r"1 running · .* · 0 errors")
        window.find(r"0 running · .* · 1 error\nResting until \d\d:\d\d:\d\d: .*503.*")
