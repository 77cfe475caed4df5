"""Logins, cookies and custom headers, and what each host does and does not receive."""

import hashlib
import signal
import threading
from base64 import b64encode
from urllib.parse import quote, unquote
from urllib.request import parse_http_list, parse_keqv_list

from command import CommandTest
from handlers import content, echo_content, held, redirect, status
from server import Handler, Request, Server

ASK = {"WWW-Authenticate": 'Basic realm="data"'}


def basic(login: str) -> str:
    return "Basic " + b64encode(login.encode()).decode()


def guarded(handler: Handler = echo_content, login: str = "ann:secret", ask=ASK) -> Handler:
    def check(request: Request) -> None:
        if request.headers["Authorization"] == basic(login):
            handler(request)
        else:
            request.reply(401, b"Who is it?", ask)

    return check


def guarded_by_digest(request: Request) -> None:
    def md5(*parts: str) -> str:
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    scheme, _, rest = request.headers.get("Authorization", "").partition(" ")
    if scheme == "Digest":
        given = parse_keqv_list(parse_http_list(rest))
        if given["response"] == md5(md5("ann", "data", "secret"), "once", given["nc"],
                                    given["cnonce"], "auth", md5("GET", request.target)):
            return echo_content(request)
    request.reply(401, b"", {"WWW-Authenticate": 'Digest realm="data", nonce="once", qop="auth"'})


def sent(server: Server, header: str = "Authorization") -> list[str]:
    return [request.headers[header] for request in server.requests if header in request.headers]


class SignInTest(CommandTest):
    def netrc(self, text="machine 127.0.0.1 login ann password secret"):
        return "--netrc-file", self.write("netrc", text)

    def many(self, count, login=""):
        urls = (self.server.url(f"/{n}").replace("//", f"//{login}") for n in range(count))
        return "-i", self.write_list(urls)


class Passwords(SignInTest):
    def setUp(self):
        super().setUp()
        self.server.fallback = guarded()

    def test_in_the_url_it_goes_unasked_and_is_never_shown(self):
        self.server.fallback = guarded(login="ann@lab:pä:ss")
        run = self.weir(*self.many(1, "ann%40lab:p%C3%A4%3Ass@"))
        self.assert_files({"0": content("/0")})
        self.assertEqual(len(self.server.requests), 1)
        self.assertNotIn("%3Ass", run.stdout + run.stderr)

    def test_in_one_url_it_does_not_serve_another(self):
        url = self.server.url("/a").replace("//", "//ann:secret@")
        self.weir("-j", 1, url, self.server.url("/b"), status=1)
        self.assert_files({"a": content("/a")})

    def test_a_user_in_the_url_picks_the_netrc_entry(self):
        netrc = self.netrc("machine 127.0.0.1 login bob password other\n"
                           "machine 127.0.0.1 login ann password secret\n")
        self.weir(*netrc, *self.many(1, "ann@"))
        self.assertEqual(sent(self.server), [basic("ann:secret")])

    def test_from_the_home_folder_and_up_front_once_it_has_worked(self):
        (self.home / ".netrc").write_text("machine 127.0.0.1\n  login ann\n  password secret\n")
        self.weir("-j", 1, *self.many(5))
        self.assertEqual([request.status for request in self.server.requests], [401] + [200] * 5)

    def test_a_host_that_does_not_ask_gets_none(self):
        self.server.fallback = echo_content
        self.weir(*self.netrc(), *self.many(3))
        self.assertEqual(sent(self.server), [])

    def test_among_other_challenges_or_without_any(self):
        for n, ask in enumerate(({"WWW-Authenticate": 'Negotiate, basic realm="a, b"'}, {})):
            self.weir(*self.netrc(), self.server.route(f"/{n}", guarded(ask=ask)))
        self.assert_files({"0": content("/0"), "1": content("/1")})

    def test_by_digest_it_never_travels_in_the_clear(self):
        self.server.fallback = guarded_by_digest
        self.weir(*self.netrc(), *self.many(10))
        self.assertEqual({value.split()[0] for value in sent(self.server)}, {"Digest"})

    def test_by_digest_from_the_url(self):
        self.server.fallback = guarded_by_digest
        self.weir(*self.many(10, "ann:secret@"))
        self.assertEqual(len(self.files()), 10)

    def test_none_answers_a_challenge_that_takes_none(self):
        challenges = ("Bearer", "Digest", 'Digest realm="a"', "Digest realm, nonce",
                      'Digest realm="a", nonce="b", algorithm=new')
        urls = [self.server.route(f"/{n}", status(401, {"WWW-Authenticate": challenge}))
                for n, challenge in enumerate(challenges)]
        run = self.weir(*self.netrc(), *urls, status=1)
        self.assertIn("token", run.log("Failed")[0].reason)
        self.assertEqual(sent(self.server), [])

    def test_the_default_entry_serves_listed_hosts_only(self):
        other = self.serve("127.0.0.2")
        away = self.server.route("/away", redirect(other.route("/b", guarded())))
        self.weir(*self.netrc("default login ann password secret"), self.server.url("/a"), away,
                  status=1)
        self.assert_files({"a": content("/a")})
        self.assertEqual(sent(other), [])

    def test_a_missing_one_is_explained(self):
        reason = self.weir(*self.many(1), status=1).log("Failed")[0].reason
        self.assertRegex(reason, r"^401 Unauthorized: 127\.0\.0\.1 needs a login.*\.netrc")


class Trials(SignInTest):
    def assert_sent_once(self, *arguments):
        run = self.weir("-j", 50, *arguments, status=1)
        self.assertEqual(len(sent(self.server)), 1)
        self.assertEqual(sum("turned down" in line.reason for line in run.log("Failed")), 100)
        self.assertNotIn("wrong", run.stdout + run.stderr)

    def test_a_wrong_password_in_netrc_is_sent_once(self):
        self.server.fallback = guarded()
        netrc = self.netrc("machine 127.0.0.1 login ann password wrong")
        self.assert_sent_once(*netrc, *self.many(100))

    def test_a_wrong_password_in_every_url_is_sent_once(self):
        self.server.fallback = guarded()
        self.assert_sent_once(*self.many(100, "ann:wrong@"))

    def test_a_wrong_password_is_sent_once_by_digest(self):
        self.server.fallback = guarded_by_digest
        netrc = self.netrc("machine 127.0.0.1 login ann password wrong")
        self.assert_sent_once(*netrc, *self.many(100))

    def test_a_right_one_opens_every_slot_before_its_file_ends(self):
        gate = threading.Event()

        def slow_body(request):
            request.head(200, {"Content-Length": 1})
            request.hold(gate)
            request.finish(b"x")

        self.server.fallback = guarded(slow_body)
        run = self.start("-j", 20, "--timeout", 120, *self.many(20, "ann:secret@"))
        self.server.wait_for(lambda: self.server.active == 20)
        gate.set()
        run.wait()

    def test_one_forbidden_file_does_not_condemn_it(self):
        self.server.fallback = guarded()
        self.server.route("/2", status(401, ASK))
        run = self.weir("-j", 1, *self.netrc(), *self.many(6), status=1)
        self.assertEqual(run.urls("Failed"), [self.server.url("/2")])
        self.assertEqual(len(self.server.requests_for("/2")), 1)

    def test_one_that_stops_working_is_given_up(self):
        self.server.fallback = status(401, ASK)
        self.server.route("/0", guarded())
        self.weir("-j", 1, *self.netrc(), *self.many(100), status=1)
        self.assertEqual(len(sent(self.server)), 1 + 32)

    def test_a_dropped_trial_passes_to_the_next_request(self):
        self.server.fallback = guarded()
        self.server.route("/0", Request.close)
        run = self.weir("--retries", 0, *self.many(6, "ann:secret@"), status=1)
        self.assertEqual(len(run.urls("Completed")), 5)

    def test_requests_that_wait_for_one_can_be_cancelled(self):
        self.server.fallback = held(threading.Event(), echo_content)
        run = self.start("--timeout", 3600, *self.many(6, "ann:secret@"))
        self.server.wait_for(lambda: self.server.active == 1)
        run.process.send_signal(signal.SIGINT)
        run.wait(130)
        self.assertEqual(len(self.server.requests), 1)


class Portal(SignInTest):
    """NASA Earthdata's flow, between a data host and a login host."""

    def setUp(self):
        super().setUp()
        self.login_host = self.serve("127.0.0.2")
        self.login_host.route("/authorize", guarded(self.authorize))
        self.server.route("/callback", self.callback)
        self.server.fallback = self.data

    def data(self, request):
        if request.headers["Cookie"] == "session=granted":
            echo_content(request)
        else:
            redirect(self.login_host.url(f"/authorize?{quote(request.target)}"))(request)

    def authorize(self, request):
        back = self.server.url(f"/callback?{request.query}")
        redirect(back, 302, {"Set-Cookie": "account=ann; Path=/"})(request)

    def callback(self, request):
        cookie = "session=granted; Path=/; HttpOnly; SameSite=Lax"
        redirect(unquote(request.query), 302, {"Set-Cookie": cookie})(request)

    def fetch(self, jobs, password="secret", status=0):
        netrc = self.netrc(f"machine 127.0.0.2 login ann password {password}")
        return self.weir("-j", jobs, *netrc, *self.many(40), status=status)

    def test_it_signs_in_once_and_each_host_gets_only_its_own(self):
        run = self.fetch(jobs=1)
        self.assert_files({str(n): content(f"/{n}") for n in range(40)})
        self.assertEqual([request.status for request in self.login_host.requests], [401, 302])
        self.assertEqual(sent(self.login_host, "Cookie"), [])
        self.assertEqual(sent(self.server), [])
        self.assertEqual(set(sent(self.server, "Cookie")), {"session=granted"})
        self.assertNotRegex(run.stdout + run.stderr, "secret|granted")

    def test_many_at_once(self):
        self.fetch(jobs=16)
        self.assertEqual(len(self.files()), 40)
        self.assertLessEqual(len(sent(self.login_host)), 16)

    def test_a_wrong_password_names_the_login_host(self):
        run = self.fetch(jobs=16, password="wrong", status=1)
        self.assertEqual(len(sent(self.login_host)), 1)
        self.assertIn("127.0.0.2 turned down", run.log("Failed")[0].reason)


class CookiesAndHeaders(SignInTest):
    def setUp(self):
        super().setUp()
        self.server.fallback = echo_content

    def test_a_cookie_file_is_used_and_never_written(self):
        text = ("# Netscape HTTP Cookie File\r\n\r\n"
                "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t1\r\n"
                "127.0.0.2\tFALSE\t/\tFALSE\t0\tforeign\t1\r\n")
        path = self.write("cookies.txt", text)
        first = self.server.add("/a", b"content", {"Set-Cookie": "session=2"})
        self.weir("-j", 1, "--load-cookies", path, first, self.server.url("/b"))
        self.assertEqual(sent(self.server, "Cookie"), ["session=1", "session=2"])
        self.assertEqual(path.read_bytes(), text.encode())

    def test_a_host_cannot_set_cookies_for_another(self):
        planted = {"Set-Cookie": "planted=1; Domain=127.0.0.1"}
        url = self.serve("127.0.0.2").route("/a", redirect(self.server.url("/b"), 302, planted))
        self.weir(url)
        self.assertEqual(sent(self.server, "Cookie"), [])

    def test_custom_headers_replace_weirs_own(self):
        headers = {"Cookie": "a=1", "Authorization": "Bearer token", "Accept-Encoding": "gzip",
                   "user-agent": "Mine/1", "Accept": "text/csv", "Host": "data.example"}
        options = [f"--header={name}: {value}" for name, value in headers.items()]
        self.weir(*options, *self.netrc(), *self.many(1, "ann:secret@"))
        for name, value in headers.items():
            self.assertEqual(self.server.requests[0].headers.get_all(name), [value])

    def test_a_header_for_some_hosts(self):
        servers = [self.server, self.serve("127.0.0.2"), self.serve("127.0.0.2")]
        self.weir("--header", f"@127.0.0.1,{servers[1].url('')[7:]} X-Token: t",
                  *(server.add(f"/{i}.bin", b"x") for i, server in enumerate(servers)))
        self.assertEqual([server.requests[0].headers["X-Token"] for server in servers],
                         ["t", "t", None])

    def test_repeated_and_empty_headers(self):
        lines = ("Cookie: a=1", "Cookie:b=2", "X-List: 1", "X-List: 2", "Accept:")
        first = self.server.add("/a", b"content", {"Set-Cookie": "c=3"})
        self.weir("-j", 1, *(f"--header={line}" for line in lines), first, self.server.url("/b"))
        self.assertEqual(sent(self.server, "Cookie"), ["a=1; b=2", "a=1; b=2; c=3"])
        self.assertEqual(sent(self.server, "X-List"), ["1, 2", "1, 2"])
        self.assertEqual(sent(self.server, "Accept"), [])

    def test_unusable_options_are_wrong_calls_that_show_no_secret(self):
        calls = {
            "missing": ("--netrc-file", self.scratch / "missing"),
            "machine HOST": self.netrc("ann:secret"),
            "Netscape": ("--load-cookies", self.write("c.json", '[{"value": "secret"}]')),
            "UTF-8": ("--load-cookies", self.write("c.txt", "secret".encode("utf-16"))),
            "Name: value": ("--header", "X-Key: secret\r\nHost: other"),
            "one line": ("--user-agent", "secret\nHost: other"),
        }
        for words, call in calls.items():
            with self.subTest(words):
                stderr = self.weir(*call, self.server.url("/a"), status=2).stderr
                self.assertIn(words, stderr)
                self.assertNotIn("secret", stderr)
        self.assertEqual(self.server.requests, [])
