"""Signing in where it fails: tokens, a browser's session, keys and ssh."""

import unittest

import services
from desktop import desktop
from handlers import content, redirect
from real_servers import plant
from sshd import Sshd
from test_secrets import KeyringTest, SecretsTest

TREE = {name: content(name) for name in ("a.nc", "sub/b.nc")}
FORM = '<html><title>Sign in</title><form><input type="password"></form></html>'


class Portal:
    """Sends whoever lacks the cookie to a sign-in page."""

    def open_portal(self):
        self.excuse_leaks()
        services.index(self.server, TREE)
        serve, self.cookie = self.server.fallback, "sid=s3cret"
        self.server.route("/login", lambda request: services.send_page(request, FORM))
        self.server.fallback = lambda request: (
            serve if self.cookie == request.headers["Cookie"] else redirect("/login"))(request)
        return self.server.url("/pub/set/")

    def command(self, url):
        return f"curl '{url}' \\\n  -H 'Range: bytes=1-' \\\n  -b '{self.cookie}'"

    def paste(self, window, text):
        self.addCleanup(desktop().copy(self.write("clipboard", text)).terminate)
        window.press("ctrl+v")


class Asking(Portal, SecretsTest):
    def give(self, window, address):
        window.click("Add URLs…")
        window.wait_for_focus("URLs")
        window.type(address)
        window.press("ctrl+Return")

    def test_a_token_that_expires_is_asked_for_again(self):
        uses = {"Bearer first": 2, "Bearer second": 9}

        def count_down(request):
            token = request.headers["Authorization"]
            uses[token] = uses.get(token, 0) - 1
            request.reply(*((200, b"data") if uses[token] >= 0
                            else (401, b"", {"WWW-Authenticate": "Bearer"})))

        self.server.fallback = count_down
        window = self.open_window()
        window.jobs = 1
        self.fetch(window, *(self.server.url(f"/{i}.bin") for i in range(5)))
        window.find(".* asks for a token.*")
        window.wait_for_focus("Token")
        window.type("first\n")
        window.find(".* did not accept the token.*")
        window.wait_for_focus("Token")
        window.type("second\n")
        window.wait_for_counts(done=5, failed=0)

    def download_portal(self):
        address = self.open_portal()
        window = self.open_window()
        window.wait_for(window.focus)
        self.paste(window, self.command(address))
        window.find("2 files.*")
        window.click("Download")
        window.wait_for_counts(all=2, done=2)
        return window, address

    def renew(self, window, address):
        window.wait_for_focus("Copied Command")
        self.paste(window, self.command(address))
        window.find("Sent to this site only: cookie sid")
        window.press("Return")

    def test_a_sign_in_page_asks_for_a_new_session_and_another_page_does_not(self):
        window, address = self.download_portal()
        self.server.route("/gone.nc", lambda request: services.send_page(
            request, "<html><title>No such file</title></html>"))
        self.fetch(window, self.server.url("/gone.nc"))
        window.wait_for_counts(failed=1)

        self.server.route("/late.nc", lambda request: (
            request.reply(200, b"data") if request.headers["Cookie"] == "sid=new"
            else redirect("/login")(request)))
        self.cookie = "sid=new"
        self.fetch(window, self.server.url("/late.nc"))
        window.find(".* did not accept the token or the cookies.*")
        self.renew(window, address)
        window.wait_for_counts(done=3, failed=1)

    def test_a_pasted_session_continues_the_update_that_needed_it(self):
        window, address = self.download_portal()
        self.cookie = "sid=new"
        (self.folder / "set/a.nc").unlink()
        window.act("update")
        window.wait_for_focus("Copied Command")
        window.press("Escape")
        window.find("Not up to date")
        self.fetch(window, self.server.add("/plain.nc", b"data"))
        window.find("Last run: 1 completed.*")
        window.find("Not up to date")
        window.find("Sign In…")
        window.wait_for(window.focus)
        self.paste(window, self.command(address))
        window.wait_for((self.folder / "set/a.nc").exists)

    def test_a_check_for_updates_offers_to_sign_in_and_then_goes_on(self):
        window, address = self.download_portal()
        self.fetch(window, self.server.add("/plain.nc", b"data"))
        window.wait_for_counts(done=3)
        self.cookie = "sid=new"
        (self.folder / "plain.nc").unlink()
        (self.folder / "set/a.nc").unlink()
        window.choose_for_list("u")
        window.wait_for_focus("Copied Command")
        window.press("Escape")
        window.find("A Server Needs a Sign-In")
        window.press("alt+s")
        self.renew(window, address)
        window.find("2 Missing Files")

    @unittest.skipUnless(Sshd.is_usable, "OpenSSH or nss_wrapper is not installed")
    def test_a_one_time_code_is_sent_once(self):
        """A script imitates the prompt for a code, and then runs the real ssh."""
        sshd = self.enterContext(Sshd(self.scratch / "sshd"))
        plant(sshd.root, {"a": b"1", "b": b"2"})
        ssh, codes = sshd.folder / "bin/ssh", sshd.folder / "codes"
        ssh.write_text(ssh.read_text().replace("exec ", f"""case " $* " in *" -G "*) ;; *)
            stty -echo </dev/tty; printf '(ann@127.0.0.1) Verification code: ' >/dev/tty
            read -r code </dev/tty && echo "$code" >>{codes};; esac; exec """))
        window = self.open_window(env=sshd.client_environment)
        for count, name in enumerate("ab", 1):
            self.fetch(window, sshd.url(name))
            window.wait_for_focus("Password")
            window.type(f"code-{name}\n")
            window.wait_for_counts(done=count)
        self.assertEqual(codes.read_text().split(), ["code-a", "code-b"])

    def test_a_rejected_password_is_not_sent_in_the_next_run(self):
        window = self.open_window()
        self.fetch(window, self.server.url("/first.nc"))
        self.type_login(window, "wrong\n")
        window.find(".* did not accept the user name.*")
        window.press("Escape")
        window.wait_for_counts(failed=1)
        self.fetch(window, self.server.url("/second.nc"))
        window.find(".* asks for a user name.*")
        sent = {request.headers["Authorization"]
                for request in self.server.requests_for("/second.nc")}
        self.assertEqual(sent, {None})

    def test_a_wrong_secret_key_is_called_that(self):
        self.server.fallback = lambda request: request.reply(
            403, b"<Error><Code>%s</Code></Error>" % (
                b"SignatureDoesNotMatch" if request.headers["Authorization"] else b"AccessDenied"),
            {"Content-Type": "application/xml", "x-amz-request-id": "1"})
        window = self.open_window()
        self.fetch(window, self.server.url("/bucket/a.nc"))
        window.wait_for_focus("Access Key ID")
        window.type("AKIAGOOD\nwrong\n")
        window.find(".* did not accept the keys: the secret key is wrong.*")

    def test_the_chooser_has_a_button_and_the_download_does_not_ask_again(self):
        address = self.open_portal()
        window = self.open_window()
        self.give(window, address)
        window.click("Sign In…")
        window.wait_for_focus("Copied Command")
        self.paste(window, self.command("http://127.0.0.2/"))
        window.find("That command is for another site.")
        window.press("ctrl+a")
        self.paste(window, self.command(address))
        window.find("Sent to this site only: cookie sid")
        window.press("Return")
        window.find("2 files.*")
        window.click("Download")
        window.wait_for_counts(all=2, done=2)

    def test_a_group_of_failures_and_a_row_have_a_button(self):
        address = self.open_portal()
        self.server.route("/403.nc", lambda request: request.reply(
            *((200, b"data") if request.headers["Cookie"] == "sid=new" else (403,))))
        window = self.open_window()
        self.fetch(window, *(address + name for name in TREE))
        window.wait_for_counts(failed=2)
        window.act("add", self.server.url("/left-waiting.nc"))
        window.click("Failed 2")
        window.click("Sign In…")
        window.wait_for_focus("Copied Command")
        self.paste(window, self.command(address))
        window.click("Sign In")
        window.wait_for_counts(done=2, waiting=1)
        self.assertEqual(self.server.requests_for("/left-waiting.nc"), [])

        self.server.add("/left-waiting.nc", b"data")
        self.fetch(window, self.server.url("/403.nc"))
        window.wait_for_counts(done=3, failed=1)
        window.click("Failed 1")
        window.wait_for_names("403.nc")
        window.choose_for_row("403.nc", "g")
        window.wait_for_focus("Copied Command")
        self.cookie = "sid=new"
        self.paste(window, self.command(address))
        window.click("Sign In")
        window.wait_for_counts(done=4, failed=0)

    def test_a_password_is_asked_for_once_by_the_chooser_and_all_lists(self):
        guard = self.server.fallback
        services.index(self.server, TREE)
        serve = self.server.fallback
        self.server.fallback = lambda request: (
            serve if request.headers["Authorization"] else guard)(request)
        window = self.open_window()
        self.give(window, self.server.url("/pub/set/"))
        window.wait_for_focus("User Name")
        window.press("Escape")
        window.click("Sign In…")
        self.type_login(window, "s3cret word\n")
        window.find("2 files.*")
        window.click("Download")
        window.wait_for_counts(all=2, done=2)
        window.act("list", "Second")
        window.act("folder", self.folder / "second")
        self.fetch(window, self.server.url("/pub/set/a.nc"))
        window.wait_for_counts(all=1, done=1)

    @unittest.skipUnless(Sshd.is_usable, "OpenSSH or nss_wrapper is not installed")
    def test_a_new_host_key_and_a_passphrase(self):
        sshd = self.enterContext(Sshd(self.scratch / "sshd", passphrase="two words"))
        sshd.trust("")
        plant(sshd.root, services.under("set/", TREE))
        window = self.open_window(env=sshd.client_environment)
        self.give(window, sshd.url("set/"))
        window.find(".*SHA256:\n[A-Za-z0-9+/]{43}(\n.*)?")
        self.assertEqual(sshd.known_hosts.read_text(), "")
        window.click("Trust")
        window.wait_for_focus("Password")
        window.type("wrong\n")
        window.find(".* did not accept that.*")
        window.wait_for_focus("Password")
        window.type("two words\n")
        window.find("2 files.*")
        window.click("Download")
        window.wait_for_counts(all=2, done=2)
        self.assertIn(sshd.host_key, sshd.known_hosts.read_text())


class WithKeyring(Portal, KeyringTest):
    def test_a_pasted_command_opens_its_page_and_outlasts_a_restart(self):
        address = self.open_portal()
        window = self.open_window()
        window.wait_for(window.focus)
        self.paste(window, self.command(address))
        window.find("Taken from curl, for .* only: cookie sid. Weir keeps this in your keyring.")
        window.find("2 files.*")
        window.click("Download")
        window.wait_for_counts(all=2, done=2)
        window.close()
        self.assert_not_on_disk(b"s3cret")

        (self.folder / "set/a.nc").unlink()
        window = self.open_window()
        window.act("update")
        window.wait_for(lambda: self.files() == services.under("set/", TREE))
        self.assertEqual(self.server.requests_for("/login"), [])

        window.wait_for(window.focus)
        window.press("ctrl+comma")
        window.open_page("Access")
        window.click("Forget All")
        window.find("Your keyring now holds none")
        self.fetch(window, self.server.url("/pub/beside.nc"))
        window.wait_for_counts(failed=1)

    def test_a_list_of_commands(self):
        address = self.open_portal()
        window = self.open_window()
        window.act("add", "\n".join(self.command(address + name) for name in TREE))
        window.find("2 added.*cookie sid.*")
        window.wait_for(lambda: self.count_secrets() == 1)
        window.close()

        window = self.open_window()
        window.act("start")
        window.wait_for_counts(done=2)

    def test_the_keys_of_a_bucket(self):
        services.s3(self.server, TREE, "/bucket/")
        serve = self.server.fallback
        self.server.fallback = lambda request: (
            serve(request) if "Credential=AKIAGOOD/" in request.headers.get("Authorization", "")
            else request.reply(403, b"<Error><Code>AccessDenied</Code></Error>",
                               {"Content-Type": "application/xml", "x-amz-request-id": "1"}))
        window = self.open_window()
        self.fetch(window, self.server.url("/bucket/set/a.nc"))
        window.find(".* asks for the keys of an S3 account.*")
        window.wait_for_focus("Access Key ID")
        window.press("Escape")
        window.click("Failed 1")
        window.click("Sign In…")
        window.wait_for_focus("Access Key ID")
        window.type("AKIAGOOD\ns3cret\n")
        window.wait_for_counts(done=1)
        window.close()
        self.assert_not_on_disk(b"s3cret")

        window = self.open_window()
        self.fetch(window, self.server.url("/bucket/set/sub/b.nc"))
        window.wait_for_counts(done=2)
