"""FTP, against vsftpd and ProFTPD."""

import os
import signal
import unittest

from command import CommandTest
from handlers import content, redirect
from real_servers import Proftpd, Vsftpd, find, plant

FILES = {f"t/{n}.nc": content(n, 20000) for n in range(24)}
LARGE = content("large", 3 << 20)


@unittest.skipUnless(find("vsftpd") and find("proftpd"), "vsftpd or ProFTPD is not installed")
class Ftp(CommandTest):
    def make(self, kind=Vsftpd, settings=""):
        server = kind(self.scratch / "ftp", settings)
        plant(server.root, {**FILES, "large.bin": LARGE})
        return server

    def run_server(self, *arguments):
        return self.enterContext(self.make(*arguments))

    def interrupt(self, url):
        run = self.start(url, "--limit-rate", "500k")
        self.wait_for_part(run, "large.bin", 100000)
        run.process.send_signal(signal.SIGINT)
        run.wait(130)

    def test_logins_are_reused(self):
        server = self.run_server()
        self.weir("-r", server.url("t/"), "-j", 2)
        self.assert_files(FILES)
        self.assertLessEqual(server.log().count("OK LOGIN"), 2)

    def test_explicit_tls_however_it_is_written(self):
        server = self.make()
        certificate = server.require_tls()
        with server:
            run = self.weir(server.url("large.bin"), "--json", status=1)
            self.assertEqual(run.events("failed")[0]["cause"], "certificate")
            self.weir("-r", server.url("t/"), "ftps" + server.url("large.bin")[3:],
                      "--ca-certificate", certificate)
        self.assert_files({**FILES, "large.bin": LARGE})

    def test_implicit_tls(self):
        server = self.make()
        certificate = server.require_tls(implicit=True)
        with server:
            self.weir("-r", "ftps" + server.url("t/")[3:], "--ca-certificate", certificate)
        self.assert_files(FILES)

    def test_ftps_never_goes_without_tls(self):
        server = self.run_server()
        self.weir("ftps" + server.url("large.bin")[3:], "--retries", 0, status=1)
        self.assertNotIn("USER", server.log().replace("USER and PASS", ""))

    def test_it_resumes(self):
        server = self.run_server()
        self.interrupt(server.url("large.bin"))
        summary = self.weir(server.url("large.bin"), "--json").events("summary")[0]
        self.assertLess(summary["bytes"], len(LARGE) - 90000)
        self.assert_files({"large.bin": LARGE})

    def test_but_not_a_file_that_has_changed(self):
        server = self.run_server()
        self.interrupt(server.url("large.bin"))
        plant(server.root, {"large.bin": LARGE[::-1]})
        os.utime(server.root / "large.bin", (1e9, 1e9))
        self.weir(server.url("large.bin"))
        self.assert_files({"large.bin": LARGE[::-1]})

    def test_a_change_during_the_transfer_is_noticed(self):
        server = self.run_server(Vsftpd, "anon_max_rate=2000000")
        run = self.start(server.url("large.bin"))
        self.wait_for_part(run, "large.bin", 1000)
        (server.root / "large.bin").write_bytes(LARGE[::-1])
        os.utime(server.root / "large.bin", (1e9, 1e9))
        run.wait()
        self.assert_files({"large.bin": LARGE[::-1]})

    def test_too_many_users(self):
        for kind, settings, login in ((Vsftpd, "max_per_ip=3", ""),
                                      (Proftpd, "MaxClients 3", "ann:p%40ss%20word@")):
            server = kind(self.scratch / kind.program, settings)
            plant(server.root, FILES)
            with self.subTest(kind.program), server:
                run = self.weir("-r", server.url("t/").replace("//", "//" + login), "-j", 12,
                                "-d", kind.program)
                self.assertEqual(len(run.urls("Completed")), len(FILES))

    def test_a_wrong_password_is_sent_once(self):
        server = self.run_server(Proftpd)
        urls = [server.url(name).replace("//", "//ann:wrong@") for name in FILES]
        run = self.weir(*urls, "--json", status=1)
        self.assertEqual({event["cause"] for event in run.events("failed")}, {"sign-in"})
        self.assertEqual(server.log().count('"PASS '), 1)

    def test_a_missing_file_fails_at_once(self):
        run = self.weir(self.run_server().url("none.nc"), "--json", status=1)
        self.assertEqual([event["event"] for event in run.events()][:2], ["downloading", "failed"])
        self.assertEqual(run.events("failed")[0]["cause"], "not-found")

    def test_links(self):
        server = self.run_server()
        plant(server.root, {"s/real/a.nc": b"a"})
        for name, target in (("folder", "real"), ("file.nc", "real/a.nc"), ("real/loop", "..")):
            (server.root / "s" / name).symlink_to(target)
        self.assertIn("loop", self.weir("-r", server.url("s/")).stdout)
        self.assert_files({"s/real/a.nc": b"a", "s/folder/a.nc": b"a", "s/file.nc": b"a"})

    def test_a_redirect_never_leads_to_it(self):
        server = self.run_server()
        self.weir(self.server.route("/a.bin", redirect(server.url("large.bin"))), status=1)
        self.assertFalse((server.folder / "log").exists())
