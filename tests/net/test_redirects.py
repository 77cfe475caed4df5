"""Following redirects, and what is and is not carried across them."""

import itertools

from certs import Authority
from command import CommandTest
from handlers import File, Pace, content, echo_content, in_turn, paced, redirect, status

SECRETS = ("--header", "X-Api-Key: key", "--header", "Cookie: own=1",
           "--header", "Authorization: Bearer token")


class Following(CommandTest):
    def reason(self, url):
        return self.weir(url, status=1).log("Failed")[0].reason

    def test_every_kind(self):
        self.server.add("/target", b"content")
        codes = (301, 302, 303, 307, 308)
        self.weir(*(self.server.route(f"/{n}.bin", redirect("/target", n)) for n in codes))
        self.assert_files({f"{code}.bin": b"content" for code in codes})

    def test_locations(self):
        expected = {
            "b": "/dir/b",
            "../c?x=%2f": "/c?x=%2f",
            f"//127.0.0.1:{self.server.port}/d%7e": "/d%7e",
            "/100%/e": "/100%/e",
            "/f g#part": "/f%20g",
            "/é".encode().decode("latin-1"): "/%C3%A9",
        }
        self.server.fallback = echo_content
        urls = [self.server.route(f"/dir/{n}.bin", redirect(location))
                for n, location in enumerate(expected)]
        self.weir(*urls)
        self.assert_files({f"{n}.bin": content(path) for n, path in enumerate(expected.values())})

    def test_a_long_chain(self):
        for n in range(20):
            self.server.route(f"/{n}.bin", redirect(f"/{n + 1}.bin"))
        self.server.add("/20.bin", b"content")
        self.weir(self.server.url("/0.bin"))
        self.assert_files({"0.bin": b"content"})

    def test_a_loop_ends_and_is_not_retried(self):
        self.server.route("/b", redirect("/a"))
        self.assertIn("redirect loop", self.reason(self.server.route("/a", redirect("/b"))))
        self.assertEqual(len(self.server.requests), 21)

    def test_to_another_scheme(self):
        secret = self.write("secret", b"secret")
        for location in (f"file://{secret}", "ftp://127.0.0.1/a", "http:///a"):
            with self.subTest(location):
                url = self.server.route("/a", redirect(location))
                self.assertIn("bad redirect", self.reason(url))
        self.assert_files({})

    def test_to_nowhere(self):
        self.assertIn("302 Found", self.reason(self.server.route("/a.bin", status(302))))
        self.assert_files({})

    def test_one_cut_before_its_location_is_tried_again(self):
        self.server.add("/target", b"content")
        cut = in_turn(lambda request: request.raw(b"HTTP/1.1 302 Found\r\n"), redirect("/target"))
        self.weir(self.server.route("/a.bin", cut))
        self.assert_files({"a.bin": b"content"})

    def test_a_download_resumes_through_one(self):
        other, file = self.serve("127.0.0.2"), File(content(1, 50_000))
        target = other.route("/target", in_turn(file.cut(20_000), file))
        self.weir(self.server.route("/a.bin", redirect(target)))
        self.assert_files({"a.bin": file.body})
        self.assertEqual(other.requests[-1].headers["Range"], "bytes=20000-")


class SecretsTest(CommandTest):
    def assert_bare(self, request):
        for name in ("X-Api-Key", "Cookie", "Authorization"):
            self.assertIsNone(request.headers[name])


class OtherOrigins(SecretsTest):
    def test_headers_stay_with_their_origin_and_return_with_it(self):
        other_port, other_host = self.serve(), self.serve("127.0.0.2")
        back = other_host.route("/b", redirect(self.server.add("/file", b"content")))
        url = self.server.route("/a.bin", redirect(other_port.route("/a", redirect(back))))
        self.weir(*SECRETS, "--user-agent", "Mine/1", url)

        for request in (*other_port.requests, *other_host.requests):
            self.assert_bare(request)
            self.assertEqual(request.headers["User-Agent"], "Mine/1")
        self.assertEqual([request.headers["X-Api-Key"] for request in self.server.requests],
                         ["key", "key"])

    def test_a_login_in_the_url_stays_with_its_origin(self):
        other = self.serve()
        self.server.route("/b", redirect(other.route("/c", status(401))))
        url = self.server.route("/a.bin", redirect(self.server.url("/b")))
        self.weir(url.replace("//", "//ann:secret@"), status=1)
        self.assertTrue(all(request.headers["Authorization"] for request in self.server.requests))
        self.assertEqual([request.headers["Authorization"] for request in other.requests], [None])


class Downgrades(SecretsTest):
    def setUp(self):
        super().setUp()
        authority = Authority(self.scratch)
        self.secure = self.serve(tls=authority.issue().context())
        netrc = self.write("netrc", "machine 127.0.0.1 login ann password secret")
        self.options = ("--ca-certificate", authority.certificate, "--netrc-file", netrc)

    def test_nothing_secret_follows(self):
        target = self.server.add("/file", b"content")
        url = self.secure.route("/a.bin", redirect(target, 302, {"Set-Cookie": "session=1"}))
        self.weir(*self.options, *SECRETS, url)
        self.assert_files({"a.bin": b"content"})
        self.assert_bare(self.server.requests[0])

    def test_no_login_is_sent_even_when_asked_for(self):
        url = self.secure.route("/a.bin", redirect(self.server.route("/file", status(401))))
        run = self.weir(*self.options, url, status=1)
        self.assertIn("from https to http", run.log("Failed")[0].reason)
        self.assertEqual(len(self.server.requests), 1)
        self.assert_bare(self.server.requests[0])

    def test_the_plain_host_gets_its_own_cookies_back(self):
        self.server.add("/file", b"content")
        gate = self.server.route("/gate", redirect("/file", 302, {"Set-Cookie": "plain=1"}))
        self.weir(*self.options, self.secure.route("/a.bin", redirect(gate)))
        self.assertEqual(self.server.requests[-1].headers["Cookie"], "plain=1")


class ToAnotherHost(CommandTest):
    """A service that sends every file to its store."""

    BODY = content("large", 8 << 20)

    def setUp(self):
        super().setUp()
        self.store = self.serve("127.0.0.2")
        self.slowly = paced(File(self.BODY), lambda request: Pace(2 << 20))

    def fetch_large(self, *options, service=None):
        tickets = itertools.count()
        url = (service or self.server).route("/a.bin", lambda request: redirect(
            self.store.url(f"/a.bin?{next(tickets)}"))(request))
        run = self.weir(url, *options)
        self.assert_files({"a.bin": self.BODY})
        self.assertEqual(run.log("Retrying"), [])
        self.assertGreater([request.status for request in self.store.requests].count(206), 2)

    def links_asked(self, service):
        """The requests for the file, apart from the last look at its version."""
        last_byte = f"bytes={len(self.BODY) - 1}-{len(self.BODY) - 1}"
        return [request for request in service.requests if request.headers["Range"] != last_byte]

    def test_connections_to_both_stay_open(self):
        def send_on(request):
            request.head(302, {"Location": self.store.url(request.path), "Content-Length": "6"})
            request.drip(b"Moved.", 3, 0.01)

        urls, files = self.publish(400)
        self.server.fallback, self.store.fallback = send_on, echo_content
        self.weir("-j", 64, "-i", self.write_list(urls))
        self.assert_files(files)
        self.assertLessEqual(max(self.server.connections, self.store.connections), 64)

    def test_pieces_go_straight_to_the_target_without_secrets(self):
        self.store.fallback = self.slowly
        self.fetch_large(*SECRETS)
        self.assertEqual(len(self.links_asked(self.server)), 1)
        for request in self.store.requests:
            self.assertNotRegex(request.received, b"X-Api-Key|Cookie|Authorization")

    def test_a_target_that_left_tls_gets_no_secret_with_a_piece(self):
        authority = Authority(self.scratch)
        service = self.serve(tls=authority.issue().context())
        self.store.fallback = self.slowly
        self.fetch_large("--ca-certificate", authority.certificate,
                         "--header", "@127.0.0.2 X-Api-Key: key", service=service)
        self.assertEqual(len(self.links_asked(service)), 1)
        self.assertFalse(any(request.headers["X-Api-Key"] for request in self.store.requests))

    def test_a_dead_target_is_replaced(self):
        def other_file(request):
            request.reply(*File(self.BODY[::-1]).part(0, 99))

        for dead in status(403), lambda request: request.reset(), other_file:
            self.store.fallback = lambda request: (
                dead if request.query == "0" and request.headers["Range"] else self.slowly)(request)
            self.store.requests.clear()
            self.fetch_large("-j", 4, "--queue", self.scratch / str(id(dead)), "--no-record")
            (self.folder / "a.bin").unlink()

    def test_targets_that_work_only_once(self):
        self.store.fallback = lambda request: (
            self.slowly if len(self.store.requests_for(request.target)) == 1 else
            status(410))(request)
        self.fetch_large()
