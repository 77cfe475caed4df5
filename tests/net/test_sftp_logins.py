"""Who gets a password over SFTP, which servers are trusted, and who may start ssh."""

import json
import unittest
from urllib.parse import quote

import services
from command import CommandTest, read_tree
from handlers import redirect
from real_servers import plant
from sshd import PASSWORD, Sshd, make_key

FILES = {f"t/{n}.nc": b"%d" % n for n in range(20)}
LOGIN = f"ann:{quote(PASSWORD, safe='')}@"
NO_KEYS = "PubkeyAuthentication no"


@unittest.skipUnless(Sshd.is_usable, "OpenSSH or nss_wrapper is not installed")
class Logins(CommandTest):
    def serve_files(self, *settings, **more):
        self.sshd = self.enterContext(Sshd(self.scratch / "sshd", *settings, **more))
        self.environment.update(self.sshd.client_environment)
        plant(self.sshd.root, FILES)

    def fail_all(self, *options, login=""):
        """Returns the one cause and reason with which all the files fail."""
        run = self.weir(*(self.sshd.url(name, login) for name in FILES), "--json", *options,
                        status=1)
        self.assert_files({})
        return run.events("failed")[0]["cause"], run.events("failed")[0]["error"]

    def netrc(self, start, password=PASSWORD):
        return "--netrc-file", self.write("netrc", f'{start} login ann password "{password}"\n')

    def test_an_unknown_host_key_is_not_accepted_whatever_the_configuration(self):
        self.serve_files()
        self.sshd.trust("")
        self.sshd.configure_client("StrictHostKeyChecking no\nNoHostAuthenticationForLocalhost yes")
        cause, reason = self.fail_all(login=LOGIN)
        self.assertEqual(cause, "sign-in")
        self.assertRegex(reason, r"ED25519 SHA256:[\w+/]{43}\) is not known")
        self.assertEqual(self.sshd.known_hosts.read_text(), "")
        self.assertEqual(len(self.sshd.connections()), 1)
        self.assertNotIn("ann", self.sshd.log())

    def test_a_changed_host_key_is_refused(self):
        self.serve_files()
        self.sshd.configure_client("StrictHostKeyChecking no")
        for kind in "ed25519", "ecdsa":
            self.sshd.trust(make_key(self.scratch / kind, kind=kind))
            cause, reason = self.fail_all(login=LOGIN)
            self.assertEqual(cause, "certificate")
            self.assertIn("host key has changed", reason)
        self.assertNotIn("ann", self.sshd.log())

    def test_a_password_is_used_and_shown_nowhere(self):
        self.serve_files(NO_KEYS)
        run = self.weir("-r", self.sshd.url("t/", LOGIN), "--verbose", "--report", "../report.csv")
        self.assert_files(FILES)
        record = b"".join(read_tree(self.folder / ".weir").values()).decode()
        self.assertIn("sftp://ann@127.0.0.1", record)
        for text in (run.stdout, run.stderr, record, self.sshd.starts(),
                     (self.scratch / "report.csv").read_text()):
            self.assertNotRegex(text, "p@ss|p%40ss")

    def test_a_record_brings_neither_trust_nor_a_password(self):
        self.serve_files(NO_KEYS)
        self.weir("-r", self.sshd.url("t/", LOGIN))
        logins = self.sshd.log().count(" password for")
        self.environment["XDG_STATE_HOME"] = str(self.scratch / "another machine")
        for start in "default", "machine example.org":
            self.assertIn("ssh asks", self.weir("--update", *self.netrc(start), status=1).stdout)
        known = self.sshd.known_hosts.read_text()
        self.sshd.trust("")
        self.sshd.configure_client("StrictHostKeyChecking no")
        named = self.netrc("machine 127.0.0.1")
        self.assertIn("is not known", self.weir("--update", *named, status=1).stdout)
        self.assertEqual(self.sshd.known_hosts.read_text(), "")
        self.assertEqual(self.sshd.log().count(" password for"), logins)
        self.sshd.known_hosts.write_text(known)
        self.weir("--update", *named)

    def test_a_wrong_password_is_sent_once(self):
        self.serve_files(NO_KEYS)
        self.assertIn("turned down", self.fail_all(login="ann:wrong@")[1])
        self.assertEqual(self.sshd.log().count("Failed password"), 1)

    def test_and_once_to_a_server_that_hangs_up(self):
        self.serve_files(f"{NO_KEYS}\nKbdInteractiveAuthentication no\nMaxAuthTries 1")
        self.assertIn("turned down", self.fail_all(*self.netrc("machine 127.0.0.1", "wrong"))[1])
        self.assertEqual(len(self.sshd.connections()), 1)

    def test_which_entries_of_netrc_are_used(self):
        self.serve_files(NO_KEYS)
        port = self.sshd.port
        for start, login in (("default", ""), ("machine 127.0.0.2", ""),
                             (f"machine ftp://127.0.0.1:{port}", ""), ("machine 127.0.0.1:1", ""),
                             ("machine 127.0.0.1", "bob@")):
            self.assertIn("use a key", self.fail_all(*self.netrc(start), login=login)[1])
        self.assertNotIn("password", self.sshd.log())
        for n, name in enumerate(["127.0.0.1", f"127.0.0.1:{port}", f"sftp://127.0.0.1:{port}"]):
            self.weir(self.sshd.url(f"t/{n}.nc"), *self.netrc(f"machine {name}"))
        self.assertEqual(self.sshd.log().count("Accepted password"), 3)

    def test_a_locked_key_fails_or_gives_way_to_the_password(self):
        self.serve_files(passphrase="open sesame")
        asker = self.write("askpass", "#!/bin/sh\necho open sesame\n")
        asker.chmod(0o755)
        self.environment.update(SSH_ASKPASS=str(asker), SSH_ASKPASS_REQUIRE="force")
        self.assertIn("ssh-add", self.fail_all()[1])
        self.weir("-r", self.sshd.url("t/", LOGIN))
        self.assert_files(FILES)

    def test_a_key_that_is_not_let_in(self):
        self.serve_files("PasswordAuthentication no\nKbdInteractiveAuthentication no")
        (self.sshd.folder / "authorized").write_text("")
        self.assertIn("Permission denied (publickey)", self.fail_all()[1])
        self.assertEqual(len(self.sshd.connections()), 1)

    def test_an_alias_and_a_jump_host_which_never_gets_the_password(self):
        self.serve_files(NO_KEYS)
        jump = self.enterContext(Sshd(self.scratch / "jump"))
        self.sshd.known_hosts.write_text(f"gate {jump.host_key}\n"
                                         + self.sshd.known_hosts.read_text())
        config = (f"Host Data\nHostName 127.0.0.1\nPort {self.sshd.port}\nProxyJump gate\n"
                  f"Host gate\nHostName 127.0.0.1\nPort {jump.port}\nHostKeyAlias gate\n")
        self.sshd.configure_client(config)
        run = self.weir("-r", f"sftp://{LOGIN}Data/~/t/", status=1)
        self.assertIn("ann@gate's password", run.stdout + run.stderr)
        self.assertNotIn("password", jump.log())

        self.sshd.configure_client(f"{config}IdentityFile {jump.folder}/key")
        self.weir("-r", f"sftp://{LOGIN}Data/~/t/")
        self.assert_files(FILES)

    def test_the_users_shared_connection_is_used_and_left_open(self):
        self.serve_files()
        socket = self.scratch / "shared"
        self.sshd.configure_client(f"ControlMaster auto\nControlPath {socket}")
        master = self.spawn(["ssh", "-N", "-p", self.sshd.port, "127.0.0.1"])
        master.wait_for(socket.exists)
        (self.sshd.folder / "authorized").write_text("")
        self.weir("-r", self.sshd.url("t/"))
        self.assert_files(FILES)
        self.assertIsNone(master.status)

    def test_no_address_becomes_an_option_or_a_command(self):
        self.serve_files()
        place = f"127.0.0.1:{self.sshd.port}"
        urls = ["sftp://-V/a", "sftp://-oProxyCommand=id/a", f"sftp://-V@{place}/a",
                f"sftp://%60id%60@{place}/a", f"sftp://a%20-V@{place}/a", f"sftp://a%0Ab@{place}/a"]
        self.assertEqual(len(self.weir(*urls, status=1).log("Failed")), len(urls))
        self.assertEqual(self.sshd.starts(), "")

    def test_no_server_can_start_ssh(self):
        self.serve_files()
        url = self.sshd.url("t/1.nc")
        page = self.server.add("/page.html", f'<a href="{url}">1</a>'.encode(),
                               {"Content-Type": "text/html"})
        moved = self.server.route("/moved.nc", redirect(url))
        mirrors = self.write("list", f"{self.server.url('/none.nc')}\t{url}\n out=a.nc\n")
        hosts = services.Hosts(self.scratch, self.serve)
        self.environment.update(hosts.environment)
        hosts.server.add("/api/handles/10.1234/a", json.dumps(services.handle(url)).encode())
        for arguments in (["-r", page, "--failed", "../failed.txt"], ["-i", "../failed.txt"],
                          ["-r", "doi:10.1234/a", "--ca-certificate", hosts.certificate],
                          [moved], ["-r", self.server.route("/d/", redirect(self.sshd.url("t/")))]):
            run = self.weir(*arguments, status=1)
            self.assertIn("SFTP is not followed", run.stdout + run.stderr)
        self.weir("-i", mirrors, status=1)
        self.weir("--update", status=None)
        self.assertEqual(self.sshd.starts(), "")
