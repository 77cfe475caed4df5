"""Suspend, notifications and the network, against stand-ins for the desktop's services."""

import re
import signal
import sys
import threading
from pathlib import Path

from desktop import WEIR
from handlers import held, status
from server import PATIENCE
from window import WindowTest

SERVICES = Path(__file__).parents[1] / "support/desktop_services.py"
SUSPEND, IDLE = 4, 8
TRIAL = re.compile(r"weir\d+")


class Desktop(WindowTest):
    def setUp(self):
        super().setUp()
        self.services = self.spawn([sys.executable, SERVICES])
        self.services.wait_for(lambda: self.services.events("ready"))
        self.gate = threading.Event()
        self.slow = self.server.route("/slow.bin", held(self.gate, status(200, body=b"slow")))

    def calls(self, *methods):
        """Leaves out the request with which Weir tries the portal's inhibitor."""
        return [event["with"] for event in self.services.events() if event["event"] in methods
                and not (event["event"] in ("Inhibit", "Close") and TRIAL.search(str(event)))]

    def wait_for_inhibitors(self, window, taken, released):
        window.wait_for(lambda: (len(self.calls("Inhibit")), len(self.calls("Uninhibit", "Close")))
                        == (taken, released), f"{taken} inhibitors, {released} of them released")

    def minimize(self, window):
        frame = window.root[0]
        window.desktop.run("xdotool", "windowminimize", "--sync", window.x_window())
        window.wait_for(lambda: not window.has_state(frame, "ACTIVE"), "the loss of focus")

    def test_no_suspend_while_downloading(self):
        # Newer GTK asks only the portal, and by itself only one that the bus could start.
        window = self.open_window(self.slow, env={"GDK_DEBUG": "portals,gl-disable"})
        window.wait_for_counts(waiting=1)
        self.assertEqual(self.calls("Inhibit"), [])
        window.act("start")
        self.wait_for_inhibitors(window, 1, 0)
        self.assertIn(SUSPEND, self.calls("Inhibit")[0])
        window.act("pause")
        self.wait_for_inhibitors(window, 1, 1)
        window.act("start")
        self.wait_for_inhibitors(window, 2, 1)
        self.gate.set()
        self.wait_for_inhibitors(window, 2, 2)
        trials = [event["event"] for event in self.services.events() if TRIAL.search(str(event))]
        self.assertEqual(trials, ["Inhibit", "Close"])

    def test_inhibits_idleness_where_the_portal_refuses_suspend(self):
        self.services.kill()
        self.services = self.spawn([sys.executable, SERVICES, "--idle-only"])
        self.services.wait_for(lambda: self.services.events("ready"))
        window = self.open_window(self.slow, env={"GDK_DEBUG": "portals,gl-disable"})
        window.act("start")
        self.wait_for_inhibitors(window, 2, 1)
        self.assertEqual([call[1] for call in self.calls("Inhibit")], [SUSPEND, IDLE])
        self.gate.set()
        self.wait_for_inhibitors(window, 2, 2)

    def test_notifies_only_out_of_focus(self):
        window = self.open_window(self.server.add("/seen.bin", b"seen"))
        window.wait_for(window.focus)
        window.act("start")
        window.wait_for_counts(done=1)
        window.wait_until_gone("Pause")

        window.act("add", f"{self.slow}\n{self.server.url('/missing')}")
        window.act("start")
        window.wait_for_counts(active=1, failed=1)
        self.minimize(window)
        self.gate.set()
        notifications = window.wait_for(lambda: self.calls("Notify"), "a notification")
        self.assertEqual([call[3:5] for call in notifications],
                         [["Downloads Finished With Failures", "1 completed, 1 failed"]])

    def test_notifies_of_a_login_out_of_focus(self):
        challenge = status(401, {"WWW-Authenticate": 'Basic realm="Data"'})
        window = self.open_window(self.server.route("/a.bin", challenge))
        window.wait_for(window.focus)
        self.minimize(window)
        window.act("start")
        title, body = window.wait_for(lambda: self.calls("Notify"), "a notification")[0][3:5]
        self.assertEqual(title, "Sign In")
        self.assertIn(f"{self.server.url('')} asks for a user name", body)

    def close_and_keep_downloading(self, window):
        window.wait_for(window.focus)
        window.press("ctrl+w")
        window.click("Keep Downloading")

    def test_keeps_downloading_without_its_window(self):
        window = self.open_window(self.slow)
        window.act("start")
        window.wait_for_counts(active=1)
        self.close_and_keep_downloading(window)
        window.wait_for(lambda: self.calls("RequestBackground") and not window.is_shown())

        self.spawn([WEIR]).wait(0)
        window.wait_for(window.is_shown)
        window.wait_for_counts(active=1)
        self.close_and_keep_downloading(window)
        window.wait_for(lambda: len(self.calls("RequestBackground")) == 2 and not window.is_shown())

        self.gate.set()
        window.run.process.wait(PATIENCE)
        self.assert_files({"slow.bin": b"slow"})
        self.assertEqual([call[3] for call in self.calls("Notify")], ["Downloads Finished"],
                         self.services)

    def test_the_window_returns_if_the_background_is_denied(self):
        self.services.process.send_signal(signal.SIGUSR2)
        self.services.wait_for(lambda: self.services.events("denying"))
        window = self.open_window(self.slow)
        window.act("start")
        window.wait_for_counts(active=1)
        self.close_and_keep_downloading(window)
        # GTK 4.8 aborts if it is asked for a window that was hidden after it had been counted.
        window.wait_for(lambda: self.calls("RequestBackground"))
        window.find("Weir May Not Run in the Background")
        self.assertTrue(window.is_shown())

    def test_waits_for_the_network_without_retries(self):
        """Loopback never waits, so the remote host is played by a proxy."""
        self.configure("glib-2.0/settings/keyfile", "[org/example/Weir]\nretries=0\n")
        proxy = self.serve()
        proxy.fallback = lambda request: request.reset()
        window = self.open_window(
            "http://data.example/far.bin", self.server.add("/near.bin", b"near"),
            env={"http_proxy": proxy.url(), "no_proxy": "127.0.0.1", "GTK_USE_PORTAL": "1",
                 "GIO_USE_PORTALS": "1", "GIO_USE_NETWORK_MONITOR": "portal"},
        )
        window.act("start")
        window.wait_for_row("far.bin.*no network")
        window.wait_for_counts(done=1, waiting=1, failed=0)

        proxy.fallback = status(200, body=b"far")
        self.services.process.send_signal(signal.SIGUSR1)
        window.wait_for_counts(done=2)
        self.assert_files({"far.bin": b"far", "near.bin": b"near"})

    def install_viewer(self):
        viewer = self.write("viewer", f'#!/bin/sh\necho "$1" >>{self.scratch / "opened"}\n')
        viewer.chmod(0o755)
        applications = self.home / ".local/share/applications"
        applications.mkdir(parents=True)
        (applications / "viewer.desktop").write_text(
            f"[Desktop Entry]\nType=Application\nName=Viewer\nExec={viewer} %f\n")
        self.configure("mimeapps.list", "[Default Applications]\ntext/csv=viewer.desktop\n"
                                        "inode/directory=viewer.desktop\n")

    def opened(self):
        """Sorted, since GTK may start the viewer itself for one and ask the portal for another."""
        log = self.scratch / "opened"
        paths = [Path(line) for line in log.read_text().splitlines()] if log.exists() else []
        paths += [Path(call["files"][0]).parent for call in self.services.events("OpenDirectory")]
        paths += [Path(call["files"][0]) for call in self.services.events("OpenFile")]
        return sorted(paths)

    def test_open_and_show_in_folder(self):
        self.excuse_leaks()
        self.install_viewer()
        window = self.open_window(self.server.add("/table.csv", b"a,b\n"))
        window.click("Start")
        window.wait_for_counts(done=1)
        window.select(0)
        window.click("Show in Folder")
        window.wait_for(lambda: self.opened() == [self.folder])

        window.tab_to("table.csv")
        window.press("shift+F10")
        window.wait_for_menu()
        window.press("Return")
        window.wait_for(lambda: self.opened() == [self.folder, self.folder / "table.csv"])
