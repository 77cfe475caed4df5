"""Logins and headers, with a keyring of the test's own and with none."""

import base64
import subprocess

from command import read_tree
from desktop import desktop, poll
from window import WindowTest

LOGIN = "Basic " + base64.b64encode(b"ada:s3cret word").decode()


def guarded(request):
    if request.headers["Authorization"] == LOGIN:
        request.reply(200, b"data")
    else:
        request.reply(401, b"", {"WWW-Authenticate": 'Basic realm="Data"'})


class SecretsTest(WindowTest):
    def setUp(self):
        super().setUp()
        self.server.fallback = guarded

    def fetch(self, window, *urls):
        window.act("add", "\n".join(urls))
        window.act("start")

    def type_login(self, window, password):
        window.find(r".* asks for a user name and password\..*not encrypted.*")
        window.wait_for_focus("User Name")
        window.type(f"ada\n{password}")


class WithoutKeyring(SecretsTest):
    def test_asks_once_for_each_host_in_turn(self):
        other = self.serve("127.0.0.2")
        other.fallback = guarded
        window = self.open_window()
        self.fetch(window, *(self.server.url(f"/{i}.bin") for i in range(10)))
        self.type_login(window, "wrong")
        self.assertEqual(window.find_all("Remember this login", "check box"), [])

        self.fetch(window, other.add("/free.bin", b"x"), other.url("/a.bin"), other.url("/b.bin"))
        window.wait_for_counts(done=1, active=0)
        self.assertEqual(len(window.find_all("Password", "password text")), 1)
        window.press("Return")

        window.find(r"http://127\.0\.0\.2:\d+ asks for .*")
        window.wait_for_focus("User Name")
        window.press("Escape")
        window.find(r"http://127\.0\.0\.1:\d+ did not accept .*")
        window.wait_for_focus("Password")
        window.type("s3cret word\n")
        window.wait_for_counts(done=11, failed=2)
        self.assertEqual([r for r in other.requests if "Authorization" in r.headers], [])

    def test_a_header_that_was_only_typed_counts(self):
        window = self.open_window()
        window.open_access_page()
        window.point_and_click(window.find("Add a Header.*", "text", "entry"))
        window.type("X-Token: t0ken")
        window.press("Escape")
        window.wait_until_gone("Add a Header.*")
        self.fetch(window, self.server.add("/a.bin", b"a"))
        window.wait_for_counts(done=1)
        self.assertEqual(self.server.requests[0].headers["X-Token"], "t0ken")

    def test_only_the_rows_that_need_a_login_wait_for_it(self):
        self.server.fallback = lambda request: (
            guarded(request) if "private" in request.path else request.reply(200, b"data"))
        window = self.open_window()
        self.fetch(window, *(self.server.url(f"/private{i}.bin") for i in range(60)),
                   *(self.server.url(f"/{i}.bin") for i in range(200)))
        window.wait_for_counts(done=200, active=0)
        self.type_login(window, "s3cret word\n")
        window.wait_for_counts(done=260)

    def test_a_header_stays_with_the_site_that_it_first_went_to(self):
        other = self.serve("127.0.0.2")
        window = self.open_window()
        window.add_header("X-Token: t0ken", "")
        for count, server in enumerate((self.server, other), 1):
            self.fetch(window, server.add(f"/{count}.bin", b"a"))
            window.wait_for_counts(done=count)
        self.assertEqual([r.headers["X-Token"] for r in self.server.requests + other.requests],
                         ["t0ken", None])

    def test_asks_which_of_several_sites_get_a_header(self):
        other = self.serve("127.0.0.2")
        window = self.open_window()
        window.add_header("X-Token: t0ken", "")
        self.fetch(window, self.server.add("/a.bin", b"a"), other.add("/b.bin", b"b"))
        window.find("The X-Token header may hold a secret.*")
        window.wait_for_focus("Hosts")
        self.assertEqual(self.server.requests + other.requests, [])
        window.type("127.0.0.2\n")
        window.wait_for_counts(done=2)
        self.assertEqual([r.headers["X-Token"] for r in self.server.requests + other.requests],
                         [None, "t0ken"])

    def test_the_question_ends_with_the_run(self):
        window = self.open_window()
        self.fetch(window, self.server.url("/a.bin"))
        window.find("User Name")
        window.act("cancel")
        window.wait_until_gone("User Name")
        window.act("retry-failed")
        window.act("start")
        window.find("User Name")


class KeyringTest(SecretsTest):
    def setUp(self):
        super().setUp()
        daemon = self.spawn(["gnome-keyring-daemon", "--foreground", "--components=secrets",
                             "--unlock"], {"G_DEBUG": ""}, stdin=subprocess.PIPE)
        with daemon.process.stdin as stream:
            stream.write(b"keyring password")
        desktop().run("gdbus", "wait", "--session", "--timeout", "120", "org.freedesktop.secrets")

    def count_secrets(self):
        found = desktop().run(
            "gdbus", "call", "--session", "--dest", "org.freedesktop.secrets", "--object-path",
            "/org/freedesktop/secrets", "--method", "org.freedesktop.Secret.Service.SearchItems",
            "{'xdg:schema': 'org.example.Weir'}")
        return found.count("/collection/")

    def assert_not_on_disk(self, secret):
        files = read_tree(self.home)
        self.assertEqual([name for name in files if secret in files[name]], [])


class WithKeyring(KeyringTest):
    def test_remembers_a_login_until_told_to_forget(self):
        window = self.open_window()
        self.fetch(window, self.server.url("/a.bin"))
        self.type_login(window, "s3cret word")
        window.press("Tab", "space", "alt+s")
        window.wait_for_counts(done=1)
        window.wait_for(lambda: self.count_secrets() == 1)
        window.close()
        self.assert_not_on_disk(b"s3cret")

        window = self.open_window()
        self.fetch(window, self.server.url("/b.bin"))
        window.wait_for_counts(done=2)
        window.press("ctrl+comma")
        window.open_page("Access")
        window.click("Forget All")
        window.find("Your keyring now holds none")
        self.assertEqual(self.count_secrets(), 0)

    def test_a_second_authorization_is_refused(self):
        window = self.open_window()
        window.open_access_page()
        window.point_and_click(window.find("Add a Header.*", "text", "entry"))
        window.type("Authorization: Bearer one\n")
        window.find("Remove Authorization")
        window.point_and_click(window.find("Add a Header.*", "text", "entry"))
        window.type("authorization: Bearer two\n")
        window.find("There can be only one Authorization header.*")
        self.fetch(window, self.server.add("/a.bin", b"a"))
        window.wait_for_counts(done=1)
        self.assertEqual(self.server.requests[0].headers.get_all("Authorization"), ["Bearer one"])

    def test_headers_are_kept_in_the_keyring(self):
        window = self.open_window()
        window.open_access_page()
        window.point_and_click(window.find("Add a Header.*", "text", "entry"))
        window.type("no colon\n")
        window.find("A header must be one line.*")
        window.press("ctrl+a")
        window.type("X-Token: t0ken\n")
        window.wait_for(lambda: self.count_secrets() == 1)
        window.close()
        self.assert_not_on_disk(b"t0ken")

        window = self.open_window()
        window.open_access_page()
        window.find("Remove X-Token")
        self.fetch(window, self.server.add("/a.bin", b"a"))
        window.wait_for_counts(done=1)
        window.click("Remove X-Token")
        window.wait_for(lambda: self.count_secrets() == 0)
        self.fetch(window, self.server.add("/b.bin", b"b"))
        window.wait_for_counts(done=2)
        self.assertEqual([r.headers["X-Token"] for r in self.server.requests], ["t0ken", None])

    def test_each_list_has_its_own_in_the_keyring(self):
        window = self.open_window()
        for name in "First List", "Second":
            window.act("list", name)
            window.add_header(f"X-Token: for {name}", "")
        window.wait_for(lambda: self.count_secrets() == 2)
        window.close()
        self.assert_not_on_disk(b"for Second")

        window = self.open_window()
        for count, name in enumerate(("First List", "Second"), 1):
            window.act("list", name)
            self.fetch(window, *(self.server.add(f"/{count}-{i}.bin", b"a") for i in range(count)))
            window.wait_for_counts(done=count)
        self.assertEqual([r.headers["X-Token"] for r in self.server.requests],
                         ["for First List", "for Second", "for Second"])
        window.choose_for_list("o")
        window.wait_for_counts(all=1)
        window.close()
        poll(lambda: self.count_secrets() == 1, "the removed list's header to go")
