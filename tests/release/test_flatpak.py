"""The Flatpak in $FLATPAK_USER_DIR works inside its sandbox. See flatpak/prove.sh."""

import os
import shutil
import subprocess
from pathlib import Path

from command import read_tree
from gi.repository import Gio, GLib
from handlers import File, content, in_turn
from installed import APP_ID, InstalledTest
from real_servers import Vsftpd, plant

RUN = ("flatpak", "run", "--user")
WINDOW = (*RUN, APP_ID)
COMMAND = (*RUN, "--command=weir-cli", APP_ID)

DOCUMENTS = "org.freedesktop.portal.Documents"
EXPORT_DIRECTORY = 8


class Flatpak(InstalledTest):
    def setUp(self):
        super().setUp()
        installation = os.environ["FLATPAK_USER_DIR"]
        self.start_session(FLATPAK_USER_DIR=installation,
                           XDG_DATA_DIRS=f"{installation}/exports/share:/usr/share")
        portal = self.spawn(["/usr/libexec/xdg-document-portal"])
        self.addCleanup(self.unmount_portal)
        self.addCleanup(portal.process.wait)
        # Asked politely, it waits for every sandbox that has its mount.
        self.addCleanup(portal.process.kill)
        portal.wait_for((self.scratch / "run/doc/by-app").exists)

    def unmount_portal(self):
        """A portal that was killed leaves its mount for a moment, or for good."""
        mount = str(self.scratch / "run/doc")
        subprocess.run(["fusermount3", "-u", "-z", "-q", mount], check=False)
        self.assertNotIn(f" {mount} ", Path("/proc/self/mounts").read_text())

    def grant(self, folder):
        """Do what the folder chooser does, and return the path that the app is given."""
        bus = Gio.DBusConnection.new_for_address_sync(
            self.environment["DBUS_SESSION_BUS_ADDRESS"],
            Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
            | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)
        arguments = GLib.Variant("(ahusas)", ([0], EXPORT_DIRECTORY, APP_ID, ["read", "write"]))
        reply, _ = bus.call_with_unix_fd_list_sync(
            DOCUMENTS, "/" + DOCUMENTS.replace(".", "/").lower(), DOCUMENTS, "AddFull", arguments,
            None, Gio.DBusCallFlags.NONE, -1,
            Gio.UnixFDList.new_from_array([os.open(folder, os.O_PATH)]))
        return Path(f"/run/user/{os.getuid()}/doc") / reply[0][0] / folder.name

    def test_a_download_lands_in_the_hosts_downloads_folder(self):
        urls, files = self.offer(20)
        self.open_window(*WINDOW, *urls)
        self.act("start")
        self.wait_for_files(self.downloads, files)

    def test_it_fetches_over_ftps(self):
        files = {f"set/{n}.nc": content(n) for n in range(8)}
        server = Vsftpd(self.scratch / "ftp")
        plant(server.root, files)
        certificate = shutil.copy(server.require_tls(), self.downloads)
        with server:
            self.call(*COMMAND, "-r", "ftps" + server.url("set/")[3:], "-d", self.downloads / "out",
                      "--ca-certificate", certificate)
        self.assertEqual(read_tree(self.downloads / "out"), files)

    def test_the_queue_survives_a_kill(self):
        file = File(content("large", 3_000_000))
        url = self.server.route("/large.bin", in_turn(file.stalled(2_000_000), file))
        window = self.open_window(*WINDOW, url)
        self.act("start")
        part = self.downloads / "large.bin.part"
        window.wait_for(lambda: part.exists() and part.stat().st_size > 0)
        self.call("flatpak", "kill", APP_ID)
        window.wait_for(lambda: not self.window_is_open())

        self.open_window(*WINDOW)
        self.act("start")
        self.wait_for_files(self.downloads, {"large.bin": file.body})

    def test_a_folder_granted_by_the_document_portal_works(self):
        urls, files = self.offer(20)
        self.open_window(*WINDOW, *urls)
        self.act("folder", self.grant(self.folder))
        self.act("start")
        self.wait_for_files(self.folder, files)
        self.assertEqual(read_tree(self.downloads), {})

    def test_the_window_refuses_a_folder_that_the_host_cannot_see(self):
        urls, files = self.offer(3)
        self.open_window(*WINDOW, *urls)
        self.act("folder", self.home / "Elsewhere")
        self.act("start")
        self.wait_for_files(self.downloads, files)

    def test_the_command_saves_to_downloads(self):
        urls, files = self.offer(20)
        self.spawn([*COMMAND, "-d", self.downloads, *urls]).wait()
        self.assertEqual(read_tree(self.downloads), files)

    def test_the_command_refuses_a_folder_that_the_host_cannot_see(self):
        urls, _ = self.offer(1)
        for arguments in [], ["-d", self.home / "Elsewhere"], ["-d", "/tmp/elsewhere"]:
            run = self.spawn([*COMMAND, *arguments, *urls]).wait(1)
            self.assertIn("sandbox", run.stderr)
        self.assertEqual(self.server.requests, [])

    def test_an_action_starts_the_window(self):
        urls, files = self.offer(3)
        self.act("add", "\n".join(urls))
        self.act("start")
        self.wait_for_files(self.downloads, files)

    def test_a_translation_loads(self):
        run = self.spawn([*COMMAND, "-d", self.downloads, self.server.url("/missing.bin")],
                         env={"LC_ALL": "de_DE.UTF-8"}).wait(1)
        self.assertIn("1 fehlgeschlagen", run.stderr)
