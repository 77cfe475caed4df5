"""Lists that update themselves, against stand-ins for the desktop's services.

So that no test waits for an hour, they date the last update back instead."""

import re
import signal
import sys
import threading
import time
from pathlib import Path

import services
from desktop import APP_ID, WEIR, desktop
from handlers import held, status
from server import PATIENCE
from test_secrets import KeyringTest
from window import Window, WindowTest

SERVICES = Path(__file__).parents[1] / "support/desktop_services.py"
PORTAL_NETWORK = {"GTK_USE_PORTAL": "1", "GIO_USE_PORTALS": "1",
                  "GIO_USE_NETWORK_MONITOR": "portal"}


class ScheduleTest(WindowTest):
    def setUp(self):
        super().setUp()
        self.keyfile = self.home / ".config/glib-2.0/settings/keyfile"
        self.autostart = self.home / f".config/autostart/{APP_ID}.desktop"

    def start_services(self):
        self.services = self.spawn([sys.executable, SERVICES])
        self.services.wait_for(lambda: self.services.events("ready"))

    def calls(self, method):
        return [event["with"] for event in self.services.events(method)]

    def setting(self, key):
        text = self.keyfile.read_text() if self.keyfile.exists() else ""
        found = re.search(rf"^{key}=(?:int64 )?(.*)", text, re.MULTILINE)
        return found and found[1]

    def follow_hourly(self, window):
        services.index(self.server, {"a.nc": b"a"})
        window.act("add-source", self.server.url("/pub/set/"))
        window.act("start")
        window.wait_for_counts(done=1)
        window.find("Finished")
        window.act("update-every", 3600)
        window.wait_for(lambda: self.setting("update-counted-from"))
        window.find(r".* · next update .*\d\d:\d\d", "label")

    def date_back(self, seconds=86400):
        draft = self.keyfile.with_name("draft")
        draft.write_text(re.sub(r"(update-counted-from=).*",
                                rf"\g<1>int64 {int(time.time()) - seconds}",
                                self.keyfile.read_text()))
        draft.replace(self.keyfile)

    def wait_for_update(self, run):
        run.wait_for(lambda: int(self.setting("update-counted-from")) > time.time() - 1800)

    def start_in_background(self, env=None):
        run = self.spawn([WEIR, "--background"], env)
        window = Window.__new__(Window)
        window.run, window.desktop = run, desktop()
        self.addCleanup(window.close)
        return window

    def count_x_windows(self, window):
        return len(desktop().run("xdotool", "search", "--onlyvisible", "--pid",
                                 window.run.process.pid, check=False).split())


class Schedules(ScheduleTest):
    def test_a_missed_update_is_made_up_after_login(self):
        self.start_services()
        window = self.open_window()
        window.act("list", "Sea")
        self.follow_hourly(window)
        window.act("list", "")
        window.wait_for(window.focus)
        window.press("ctrl+w")
        window.wait_for(lambda: len(self.calls("RequestBackground")) == 2 and not window.is_shown())
        for _, options in self.calls("RequestBackground"):
            self.assertEqual((options["autostart"], options["commandline"]),
                             (True, [str(WEIR), "--background"]))
        self.assertFalse(self.autostart.exists())
        window.close()

        notified = len(self.calls("Notify"))
        self.date_back()
        hidden = self.start_in_background()
        self.wait_for_update(hidden.run)
        services.index(self.server, {"a.nc": b"a", "b.nc": b"b"})
        self.date_back(3598)
        news = hidden.wait_for(lambda: self.calls("Notify")[notified:])
        self.assertEqual([call[3:6] for call in news],
                         [["List Updated", "Sea: 1 new, 0 changed, 0 gone, 1 unchanged",
                           ["default", ""]]])
        self.assert_files({"set/a.nc": b"a", "set/b.nc": b"b"})
        self.assertEqual(self.count_x_windows(hidden), 0)

        self.services.process.send_signal(signal.SIGWINCH)
        window = Window(hidden.run)
        window.wait_for(window.is_shown)
        window.wait_for_counts(done=2)
        window.act("update-every", 0)
        window.wait_for(lambda: not self.calls("RequestBackground")[-1][1]["autostart"])
        window.wait_for(window.focus)
        window.press("ctrl+w")
        window.run.process.wait(PATIENCE)

    def test_a_folder_that_is_gone_is_reported_and_not_made_again(self):
        self.start_services()
        window = self.open_window()
        data = self.folder / "data"
        window.act("folder", data)
        self.follow_hourly(window)
        window.close()
        data.rename(self.folder / "renamed")
        self.server.requests.clear()
        notified = len(self.calls("Notify"))
        self.date_back()
        hidden = self.start_in_background()
        self.wait_for_update(hidden.run)
        news = hidden.wait_for(lambda: self.calls("Notify")[notified:])
        self.assertEqual([call[3] for call in news], ["The Update Cannot Start"])
        self.assertIn("is gone", news[0][4])
        self.assertFalse(data.exists())
        self.assertEqual(self.server.requests, [])

    def test_waits_for_an_unmetered_network_and_asks_nothing(self):
        self.start_services()
        window = self.open_window(env=PORTAL_NETWORK)
        self.follow_hourly(window)
        self.services.process.send_signal(signal.SIGHUP)
        self.services.wait_for(lambda: self.services.events("metered"))
        window.open_properties("General")
        self.server.route("/pub/set/", status(401, {"WWW-Authenticate": 'Basic realm="Data"'}))
        self.date_back()
        window.find("The update waits while the network is metered.")
        window.wait_for_dialog()
        window.press("Escape")
        window.wait_until_gone("Hourly")
        window.wait_for(window.focus)
        window.press("ctrl+w")
        window.wait_for(lambda: not window.is_shown())
        self.assertLess(int(self.setting("update-counted-from")), time.time() - 3600)

        notified = len(self.calls("AddNotification"))
        self.services.process.send_signal(signal.SIGHUP)
        self.wait_for_update(window.run)
        news = window.wait_for(lambda: self.calls("AddNotification")[notified:])
        self.assertEqual([call[1]["title"] for call in news], ["Sign In"])
        self.assertEqual(self.count_x_windows(window), 0)

    def test_is_set_by_keyboard_and_writes_its_own_autostart(self):
        window = self.open_window()
        window.act("update-every", 59)
        window.find("The time between updates must be .*")
        window.open_properties("General")
        window.wait_for_dialog()
        # The name's entry, which comes first, does not report its focus in GTK 4.8.
        window.press(*["Tab"] * 5)
        window.tab_to("Weekly")
        window.press("space")
        window.tab_to("Monday")
        window.press("Right", "space")
        window.tab_to("Time: hour")
        window.type("23\t45\t")
        window.find(r"The next update is due on .*")
        window.wait_for(lambda: [self.setting(f"update-{key}") for key in
                                 ("every", "weekday", "minute")] == ["604800", "2", "1425"])
        window.wait_for(self.autostart.exists)
        self.assertIn(f'Exec="{WEIR}" --background\n', self.autostart.read_text())
        desktop().run("desktop-file-validate", self.autostart)

        entry = self.autostart.read_text()
        window.act("update-every", 0)
        window.wait_for(lambda: not self.autostart.exists())
        window.close()
        self.autostart.write_text(entry)
        self.start_in_background().run.process.wait(PATIENCE)
        self.assertFalse(self.autostart.exists())

    def test_closes_for_good_if_the_background_is_denied(self):
        self.start_services()
        self.services.process.send_signal(signal.SIGUSR2)
        self.services.wait_for(lambda: self.services.events("denying"))
        window = self.open_window()
        window.wait_for(window.focus)
        window.act("update-every", 60)
        window.find("Weir Cannot Start When You Log In")
        window.press("Escape")
        window.wait_until_gone("Weir Cannot Start When You Log In")
        window.wait_for(window.focus)
        window.press("ctrl+w")
        window.run.process.wait(PATIENCE)
        self.assertFalse(self.autostart.exists())

    def test_downloads_keep_to_their_hours(self):
        hour = time.gmtime().tm_hour
        self.configure("glib-2.0/settings/keyfile",
                       "[org/example/Weir]\nkeep-to-hours=true\n"
                       f"hours-from={(hour + 3) % 24 * 60}\nhours-until={(hour + 4) % 24 * 60}\n")
        gate = threading.Event()
        url = self.server.route("/slow.bin", held(gate, status(200, body=b"slow")))
        window = self.open_window(url, env={"TZ": "UTC"})
        window.act("start")
        waiting = f"Downloads wait until {(hour + 3) % 24:02}:00, as set in Preferences."
        window.find(waiting)
        window.find("Paused")
        self.assertEqual(self.server.requests, [])

        window.wait_for(window.focus)
        window.press("ctrl+comma")
        window.find("From: hour", "spin button").queryValue().currentValue = hour
        window.wait_until_gone(waiting)
        window.wait_for_counts(active=1)
        window.find("From: hour", "spin button").queryValue().currentValue = (hour + 3) % 24
        window.find("Paused")
        window.find(waiting)
        window.wait_for_dialog()
        window.press("Escape")
        window.wait_until_gone("From: hour")
        window.wait_for(window.focus)
        window.press("ctrl+w")
        window.wait_for(lambda: not window.is_shown())

        gate.set()
        self.configure("glib-2.0/settings/keyfile", "[org/example/Weir]\nkeep-to-hours=false\n")
        window.run.process.wait(PATIENCE)
        self.assert_files({"slow.bin": b"slow"})


class WithKeyring(ScheduleTest, KeyringTest):
    def test_an_update_in_the_background_signs_in(self):
        window = self.open_window()
        self.fetch(window, self.server.url("/a.bin"))
        self.type_login(window, "s3cret word")
        window.press("Tab", "space", "alt+s")
        window.wait_for_counts(done=1)
        window.act("update-every", 3600)
        window.wait_for(lambda: self.count_secrets() and self.setting("update-counted-from"))
        window.close()

        (self.folder / "a.bin").unlink()
        self.date_back()
        self.wait_for_update(self.start_in_background().run)
        self.assert_files({"a.bin": b"data"})
