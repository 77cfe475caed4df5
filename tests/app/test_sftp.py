"""The window asks what ssh asks."""

import unittest

from handlers import content
from real_servers import plant
from sshd import Sshd
from window import WindowTest

FILES = {"large.bin": content("large", 3 << 20), **{f"{n}.nc": content(n) for n in range(10)}}


@unittest.skipUnless(Sshd.is_usable, "OpenSSH or nss_wrapper is not installed")
class Sftp(WindowTest):
    def test_a_new_host_key_a_passphrase_and_a_pause(self):
        self.configure("glib-2.0/settings/keyfile", "[org/example/Weir]\nlimit-rate=1000\n")
        sshd = self.enterContext(Sshd(self.scratch / "sshd", passphrase="open sesame"))
        sshd.trust("")
        plant(sshd.root, FILES)
        window = self.open_window(env=sshd.client_environment)
        window.act("add", "\n".join(map(sshd.url, FILES)))
        window.act("start")

        window.find(r"(?s).*ED25519 key fingerprint is:? SHA256:.*")
        self.assertEqual(sshd.known_hosts.read_text(), "")
        window.click("Trust.*")
        window.find(".* needs a password or a passphrase.*")
        window.wait_for_focus("Password")
        window.type("wrong\n")
        window.find(".* did not accept that.*")
        window.wait_for_focus("Password")
        window.type("open sesame\n")

        window.wait_for((self.folder / "large.bin.part").exists)
        window.act("pause")
        window.click("Resume")
        window.wait_for_counts(done=len(FILES))
        self.assert_files(FILES)
        self.assertIn(sshd.host_key, sshd.known_hosts.read_text())
        self.assertEqual(len(sshd.connections()), 4)
        self.assertNotIn("sesame", sshd.starts())
