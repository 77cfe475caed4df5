"""Stands in for a desktop on a test's own bus, and prints each call as a line of JSON.

It has a session manager, a notification server, and the portal's inhibitor, file opener, network
monitor and background. The network is away until SIGUSR1, and SIGUSR2 denies the background.
"""

import json
import os
import signal

from gi.repository import Gio, GLib

PORTAL = "/org/freedesktop/portal/desktop"
REQUEST = f"{PORTAL}/request/1"
NAMES = ("org.gnome.SessionManager", "org.freedesktop.Notifications",
         "org.freedesktop.portal.Desktop")


class Services:
    def __init__(self) -> None:
        self.online = False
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

    def deny_background(self) -> bool:
        self.background_response = 1
        print(json.dumps({"event": "denying"}), flush=True)
        return True

    def _respond(self, call: Gio.DBusMessage) -> None:
        sender = call.get_sender()[1:].replace(".", "_")
        token = call.get_body()[1]["handle_token"]
        self.bus.emit_signal(None, f"{PORTAL}/request/{sender}/{token}",
                             "org.freedesktop.portal.Request", "Response",
                             GLib.Variant("(ua{sv})", (self.background_response, {})))

    def _answer(self, call: Gio.DBusMessage) -> GLib.Variant | None:
        network = {"available": GLib.Variant("b", self.online), "metered": GLib.Variant("b", False),
                   "connectivity": GLib.Variant("u", 4 if self.online else 1)}
        inhibitor = ("(o)", (REQUEST,)) if call.get_path() == PORTAL else ("(u)", (7,))
        answers = {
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
                          "files": files}), flush=True)
        reply = Gio.DBusMessage.new_method_reply(message)
        reply.set_body(answer)
        bus.send_message(reply, Gio.DBusSendMessageFlags.NONE)
        if message.get_member() == "RequestBackground":
            self._respond(message)
        return None


if __name__ == "__main__":
    services = Services()
    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, services.go_online)
    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR2, services.deny_background)
    print(json.dumps({"event": "ready"}), flush=True)
    GLib.MainLoop().run()
