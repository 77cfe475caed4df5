"""Stands in for a desktop on a test's own bus, and prints each call as a line of JSON.

It has a session manager, a notification server, and the portal's inhibitor, file opener, network
monitor and background. The network is away until SIGUSR1, and SIGUSR2 denies the background.
SIGHUP makes the network metered, or unmetered again. SIGWINCH clicks the notification. With
--idle-only there is no session manager, and the portal refuses to inhibit anything but idleness.
"""

import json
import os
import signal
import sys

from gi.repository import Gio, GLib

PORTAL = "/org/freedesktop/portal/desktop"
REQUEST = f"{PORTAL}/request/1"
IDLE_ONLY = "--idle-only" in sys.argv
NAMES = (*(() if IDLE_ONLY else ("org.gnome.SessionManager",)), "org.freedesktop.Notifications",
         "org.freedesktop.portal.Desktop")
IDLE = 8


class Services:
    def __init__(self) -> None:
        self.online = False
        self.metered = False
        self.background_response = 0
        self.bus = Gio.bus_get_sync(Gio.BusType.SESSION)
        self.bus.add_filter(self._filter)
        for name in NAMES:
            self.bus.call_sync("org.freedesktop.DBus", "/", "org.freedesktop.DBus", "RequestName",
                               GLib.Variant("(su)", (name, 0)), None, 0, -1)

    def go_online(self) -> bool:
        self.online = True
        self.bus.emit_signal(None, PORTAL, "org.freedesktop.portal.NetworkMonitor", "changed")
        return True

    def toggle_metered(self) -> bool:
        self.metered = not self.metered
        print(json.dumps({"event": "metered"}), flush=True)
        return self.go_online()

    def click_notification(self) -> bool:
        self.bus.emit_signal(None, "/org/freedesktop/Notifications",
                             "org.freedesktop.Notifications", "ActionInvoked",
                             GLib.Variant("(us)", (1, "default")))
        return True

    def deny_background(self) -> bool:
        self.background_response = 1
        print(json.dumps({"event": "denying"}), flush=True)
        return True

    def _respond(self, call: Gio.DBusMessage, response: int, **results: bool) -> None:
        sender = call.get_sender()[1:].replace(".", "_")
        token = call.get_body().unpack()[-1].get("handle_token", "t")
        values = {name: GLib.Variant("b", value) for name, value in results.items()}
        self.bus.emit_signal(None, f"{PORTAL}/request/{sender}/{token}",
                             "org.freedesktop.portal.Request", "Response",
                             GLib.Variant("(ua{sv})", (response, values)))

    def _answer(self, call: Gio.DBusMessage) -> GLib.Variant | None:
        network = {"available": GLib.Variant("b", self.online),
                   "metered": GLib.Variant("b", self.metered),
                   "connectivity": GLib.Variant("u", 4 if self.online else 1)}
        inhibitor = ("(o)", (REQUEST,)) if call.get_path() == PORTAL else ("(u)", (7,))
        answers = {
            "AddNotification": ("()", ()),
            "Close": ("()", ()),
            "CloseNotification": ("()", ()),
            "CreateMonitor": ("(o)", (REQUEST,)),
            "GetAll": ("(a{sv})", ({"version": GLib.Variant("u", 3)},)),
            "GetCapabilities": ("(as)", (["body"],)),
            "GetStatus": ("(a{sv})", (network,)),
            "Inhibit": inhibitor,
            "Notify": ("(u)", (1,)),
            "OpenDirectory": ("(o)", (REQUEST,)),
            "OpenFile": ("(o)", (REQUEST,)),
            "RequestBackground": ("(o)", (REQUEST,)),
            "Uninhibit": ("()", ()),
        }
        answer = answers.get(call.get_member())
        return GLib.Variant(*answer) if answer else None

    def _filter(
        self, bus: Gio.DBusConnection, message: Gio.DBusMessage, incoming: bool
    ) -> Gio.DBusMessage | None:
        if not incoming or message.get_message_type() != Gio.DBusMessageType.METHOD_CALL:
            return message
        answer = self._answer(message)
        if answer is None:
            return message
        body = message.get_body()
        passed = message.get_unix_fd_list()
        files = [os.readlink(f"/proc/self/fd/{fd}") for fd in passed.peek_fds()] if passed else []
        print(json.dumps({"event": message.get_member(), "with": body.unpack() if body else [],
                          "files": files, "path": message.get_path()}), flush=True)
        reply = Gio.DBusMessage.new_method_reply(message)
        reply.set_body(answer)
        bus.send_message(reply, Gio.DBusSendMessageFlags.NONE)
        if message.get_member() == "RequestBackground":
            allowed = self.background_response == 0
            self._respond(message, self.background_response, background=allowed,
                          autostart=allowed and body[1].get("autostart", False))
        elif message.get_member() == "Inhibit" and message.get_path() == PORTAL:
            self._respond(message, 2 if IDLE_ONLY and body[1] != IDLE else 0)
        return None


if __name__ == "__main__":
    services = Services()
    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, services.go_online)
    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR2, services.deny_background)
    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGHUP, services.toggle_metered)
    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGWINCH, services.click_notification)
    print(json.dumps({"event": "ready"}), flush=True)
    GLib.MainLoop().run()
