"""The window under a fast and careless hand, with animations on, as users have them."""

import random
import threading
import time

from gi.repository import Gio, GLib

from desktop import APP_ID, desktop
from handlers import File, content, delayed, echo_content, status
from window import WindowTest

KEYS = ("ctrl+r", "ctrl+p", "ctrl+period", "ctrl+shift+r", "ctrl+z", "ctrl+a", "Delete", "Escape",
        "Down", "Up", "Page_Down", "End", "Home", "shift+Down", "alt+1", "alt+2", "alt+3", "alt+4",
        "alt+5")
BUTTONS = ("Start", "Pause", "Resume", "Cancel", "Undo", "Retry", "Remove", r"Done \d+", r"All \d+")


class Steadiness(WindowTest):
    def setUp(self):
        super().setUp()
        self.configure("gtk-4.0/settings.ini", "[Settings]\ngtk-enable-animations=1\n")
        self.excuse_leaks()
        self.server.fallback = echo_content
        self.bus = Gio.DBusConnection.new_for_address_sync(
            self.environment["DBUS_SESSION_BUS_ADDRESS"],
            Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
            | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)
        self.addCleanup(self.bus.close_sync)

    def act(self, action, *parameter):
        """As Window.act, without the time that starting a program takes."""
        values = [GLib.Variant("s" if isinstance(one, str) else "i", one) for one in parameter]
        self.bus.call_sync(APP_ID, "/" + APP_ID.replace(".", "/"), "org.gtk.Actions", "Activate",
                           GLib.Variant("(sava{sv})", (action, values, {})), None, 0, 120_000)

    def test_quick_additions(self):
        window = self.open_window()
        for number in range(30):
            self.act("add", self.server.url(f"/{number}.bin"))
            time.sleep(number // 10 * 0.05)
        window.wait_for_counts(all=30)
        time.sleep(1)
        window.wait_for_paint()

    def test_rows_are_painted_after_a_quick_run(self):
        window = self.open_window(self.write_list(self.publish(1126)[0]))
        window.wait_for_counts(all=1126)
        window.click("Start")
        window.wait_for_counts(done=1126)
        time.sleep(1)
        window.wait_for_paint()
        window.close()

        # A second move would mend the view, so this run makes exactly one.
        window = self.open_window(self.server.route("/last.bin", lambda request: request.stall()))
        window.click("Start")
        window.wait_for_row("last.bin")
        window.wait_for_paint()

    def test_selecting_in_a_long_log(self):
        window = self.open_window(self.write_list(
            self.server.url(f"/{'x' * (number % 150)}{number}.bin") for number in range(1000)))
        window.act("start")
        window.wait_for_counts(done=1000)
        log = window.find("Log", "text")
        box = log.queryComponent().getExtents(desktop().atspi.WINDOW_COORDS)
        target = window.x_window()
        drag = [word for step in range(100) for word in (
            "mousemove", "--window", target, box.x + 100 + step * 37 % 300,
            box.y + 20 + step * 7 % (box.height - 40), "sleep", 0.005)]
        for width in 800, 900, 700:
            # Lines are then laid out anew, bit by bit.
            window.resize(width, box.y + box.height)
            # A drag that began inside the last selection would move its text instead.
            window.press("ctrl+shift+a")
            desktop().run("xdotool", *drag[:7], "mousedown", 1, *drag, "mouseup", 1)
        window.wait_for(log.queryText().getNSelections, "a selection")

    def test_random_actions_clicks_and_keys(self):
        chance = random.Random(1)
        gate = threading.Event()
        handlers = [echo_content] * 6 + [status(404), delayed(0.2, echo_content),
                                         File(content("held")).held(1000, gate)]
        self.server.fallback = lambda request: handlers[int(request.path[1:-4]) % 9](request)
        window = self.open_window()
        target = window.x_window()

        def add():
            first = chance.randrange(5000)
            numbers = range(first, first + chance.choice((1, 1, 5, 40, 600)))
            self.act("add", "\n".join(self.server.url(f"/{number}.bin") for number in numbers))

        def point(*then):
            desktop().run("xdotool", "mousemove", "--window", target, chance.randrange(30, 400),
                          chance.randrange(330, 480), *then)

        def click_button():
            name = chance.choice(BUTTONS)
            try:
                for button in window.find_all(name, "push button", "button", "toggle button")[:1]:
                    button.queryAction().doAction(0)
            except GLib.Error:
                pass  # It has gone meanwhile.

        moves = [add, add, click_button,
                 lambda: self.act(chance.choice(("start", "start", "pause", "cancel",
                                                 "retry-failed"))),
                 lambda: self.act("jobs", chance.choice((0, 1, 3, 16, 999))),
                 lambda: window.press(chance.choice(KEYS)),
                 lambda: window.press(*chance.choices(KEYS, k=3)),
                 lambda: point("click", 1),
                 lambda: point("click", "--repeat", 5, "--delay", 5, chance.choice((4, 5))),
                 lambda: window.resize(chance.randrange(400, 1200), chance.randrange(700, 900))]
        for _ in range(6):
            for _ in range(50):
                chance.choice(moves)()
                self.assertIsNone(window.run.status, window.run)
            window.resize(1000, 800)
            window.press("Escape", "Escape", "alt+1")
            add()
            window.wait_for(lambda: window.counts().get("all"), "rows")
            window.wait_for_paint()

        gate.set()
        self.act("jobs", 64)
        window.wait_for(lambda: self.act("start") or window.counts()["waiting"] == 0, "the end")
        window.wait_for_counts(active=0, waiting=0)
        window.wait_for_paint()
