"""Certificates, handshakes, and how a body ends over TLS."""

import contextlib
import re
import signal
import socket
import threading
from pathlib import Path

from certs import AUTHORITY, EXPIRED, FUTURE, SERVER, Authority
from command import BUILD_DIR, CommandTest
from handlers import File, content, echo_content, held, in_turn
from server import PATIENCE


class TlsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.authority = Authority(self.scratch)
        self.trust = ("--ca-certificate", self.authority.certificate)

    def serve_as(self, identity):
        server = self.serve(tls=identity.context())
        server.fallback = echo_content
        return server


class Accepted(TlsTest):
    def test_by_address_and_by_name(self):
        server = self.serve_as(self.authority.issue())
        self.weir(*self.trust, server.url("/a"), server.url("/b", "localhost"))
        self.assert_files({"a": content("/a"), "b": content("/b")})

    def test_through_intermediate_authorities(self):
        intermediate = Authority(self.scratch, Authority(self.scratch, self.authority))
        self.weir(*self.trust, self.serve_as(intermediate.issue()).url("/a"))
        self.assert_files({"a": content("/a")})

    def test_from_a_bundle_given_by_a_relative_path(self):
        other = Authority(self.scratch).certificate
        self.write("bundle.pem", other.read_text() + self.authority.certificate.read_text())
        url = self.serve_as(self.authority.issue()).url("/a")
        self.weir("--ca-certificate", "../bundle.pem", url)
        self.assert_files({"a": content("/a")})


class Refused(TlsTest):
    def assert_refused(self, identity, words, trust=None):
        server = self.serve_as(identity)
        trust = self.trust if trust is None else trust
        run = self.weir(*trust, server.url("/a", "localhost"), status=1)
        self.assertIn(words, run.log("Failed")[0].reason)
        self.assertEqual((server.connections, server.requests), (1, []))
        self.assert_files({})

    def test_expired(self):
        self.assert_refused(self.authority.issue(days=EXPIRED), "certificate expired")

    def test_not_valid_yet(self):
        self.assert_refused(self.authority.issue(days=FUTURE), "certificate not valid yet")

    def test_for_another_name(self):
        self.assert_refused(self.authority.issue("DNS:other.example"), "another host name")

    def test_from_another_authority(self):
        self.assert_refused(Authority(self.scratch).issue(), "certificate not trusted")

    def test_unknown_to_the_system(self):
        self.assert_refused(self.authority.issue(), "certificate not trusted", trust=())

    def test_without_its_intermediate(self):
        identity = Authority(self.scratch, self.authority).issue(with_chain=False)
        self.assert_refused(identity, "certificate not trusted")

    def test_issued_by_a_mere_server(self):
        self.assert_refused(Authority(self.scratch, self.authority, SERVER).issue(), "certificate")

    def test_outside_its_issuers_names(self):
        limited = (*AUTHORITY, "nameConstraints = critical, permitted;DNS:other.example")
        identity = Authority(self.scratch, self.authority, limited).issue("DNS:localhost")
        self.assert_refused(identity, "certificate")

    def test_an_unusable_ca_file_is_a_wrong_call(self):
        url = self.server.add("/a", b"content")
        for path in (self.scratch / "missing.pem", self.write("text.pem", "no certificate")):
            with self.subTest(path.name):
                self.assertIn(path.name, self.weir("--ca-certificate", path, url, status=2).stderr)


class BesideStockGio(TlsTest):
    """Which of these GIO refuses depends on its back end. Weir gives the same answer."""

    def compare(self, root, identity, *options):
        self.write("a.bin", content("a"))
        server = self.spawn(["openssl", "s_server", "-WWW", "-accept", "127.0.0.1:0", "-cipher",
                             "DEFAULT@SECLEVEL=0", "-cert", identity.chain, "-cert_chain",
                             identity.chain, "-key", identity.key, *options], cwd=self.scratch)
        server.wait_for(lambda: re.search(r"ACCEPT .*\n", server.stdout))
        address = "localhost" + re.search(r"ACCEPT .*(:\d+)", server.stdout)[1]

        # From a bundle as large as the system's, Weir picks the few that it needs.
        others = Authority(self.scratch).certificate.read_text() * 12
        bundle = self.write("bundle", others + root.certificate.read_text())
        for trusted in root.certificate, bundle:
            stock = self.spawn([BUILD_DIR / "tests/support/stock-gio", trusted, address],
                               {"ASAN_OPTIONS": "detect_leaks=0"}).wait(None)
            self.weir("--ca-certificate", trusted, "--retries", 0, "-d", f"{address}{trusted.name}",
                      f"https://{address}/a.bin", status=stock.status)
        return stock.status == 0

    def test_sound_ones_are_accepted(self):
        identity = self.authority.issue(kind="rsa:2048")
        self.assertTrue(self.compare(self.authority, identity))
        staple = self.authority.staple(identity, revoked=False)
        self.assertTrue(self.compare(self.authority, identity, "-status_file", staple))

    def test_short_keys(self):
        answers = []
        for kind in "rsa:512", "rsa:768", "rsa:1024":
            root = Authority(self.scratch, kind=kind)
            intermediate = Authority(self.scratch, self.authority, kind=kind)
            answers += [self.compare(self.authority, self.authority.issue(kind=kind), "-tls1_2"),
                        self.compare(self.authority, intermediate.issue()),
                        self.compare(root, root.issue())]
        if all(answers):
            self.skipTest("this GIO back end refuses none of them, and Weir agrees")

    def test_a_stapled_revocation(self):
        identity = self.authority.issue()
        staple = self.authority.staple(identity, revoked=True)
        self.assertFalse(self.compare(self.authority, identity, "-status_file", staple))


class WithoutLength(TlsTest):
    """The test server closes without close_notify, as a cut connection does."""

    BODY = content("body", 50_000)

    def up_to(self, size):
        return lambda request: request.raw(b"HTTP/1.1 200 OK\r\n\r\n" + self.BODY[:size])

    def fetch(self, handler, **settings):
        url = self.serve_as(self.authority.issue()).route("/a.bin", handler)
        self.weir(*self.trust, "--retries", 3, url, **settings)

    def test_a_cut_is_not_taken_for_the_end(self):
        self.fetch(in_turn(self.up_to(1000), File(self.BODY)))
        self.assert_files({"a.bin": self.BODY})

    def test_a_cut_listing_is_read_again(self):
        def index(*names):
            links = "".join(f'<a href="{name}">{name}</a>\n' for name in names)
            head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<title>Index of /d</title>"
            return lambda request: request.raw((head + links).encode())

        server = self.serve_as(self.authority.issue())
        url = server.route("/d/", in_turn(index("a.bin"), index("a.bin", "b.bin")))
        self.weir(*self.trust, "--retries", 3, "-r", url)
        self.assert_files({"d/a.bin": content("/d/a.bin"), "d/b.bin": content("/d/b.bin")})

    def test_a_server_that_always_ends_so_is_believed(self):
        self.fetch(in_turn(self.up_to(1000), self.up_to(None)))
        self.assert_files({"a.bin": self.BODY})


class Connections(TlsTest):
    def test_a_large_file_and_those_after_it_share_one(self):
        server, body = self.serve_as(self.authority.issue()), content(1, 5_000_000)
        self.weir(*self.trust, "-j", 1, server.add("/a", body), server.url("/b"), server.url("/c"))
        self.assert_files({"a": body, "b": content("/b"), "c": content("/c")})
        self.assertEqual(server.connections, 1)

    def test_many_at_once_over_http_1_although_2_is_offered(self):
        context, gate = self.authority.issue().context(), threading.Event()
        context.set_alpn_protocols(["h2", "http/1.1"])
        server = self.serve(tls=context)
        server.fallback = held(gate, echo_content)
        urls = self.write_list(server.url(f"/{n}") for n in range(40))
        run = self.start(*self.trust, "-j", 40, "--timeout", PATIENCE, "-i", urls)
        server.wait_for(lambda: server.active == 40)
        gate.set()
        run.wait()

    def test_a_large_bundle_is_not_held_once_for_each(self):
        def peak_with(bundle):
            server, gate = self.serve_as(identity), threading.Event()
            server.fallback = held(gate, echo_content)
            run = self.start("--ca-certificate", bundle, "-j", 30,
                             *(server.url(f"/{n}") for n in range(30)))
            server.wait_for(lambda: server.active == 30)
            peak = run.peak_memory()
            gate.set()
            run.wait()
            return peak

        self.environment["ASAN_OPTIONS"] = "quarantine_size_mb=1:detect_leaks=0"
        identity, own = self.authority.issue(), self.authority.certificate
        others = Path("/etc/ssl/certs/ca-certificates.crt").read_text()
        self.assertLess(peak_with(self.write("bundle", others + own.read_text())) - peak_with(own),
                        40 << 20)

    def test_a_cut_body(self):
        server = self.serve_as(self.authority.issue())
        cut = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n"
        url = server.route("/a", lambda request: request.raw(cut))
        self.weir(*self.trust, "--retries", 0, url, status=1)
        self.assertNotIn("a", self.files())


class Handshakes(TlsTest):
    def setUp(self):
        super().setUp()
        self.listener = self.enterContext(socket.create_server(("127.0.0.1", 0), backlog=64))
        self.listener.settimeout(PATIENCE)
        self.url = f"https://127.0.0.1:{self.listener.getsockname()[1]}"

    def accept_hello(self):
        peer = self.enterContext(self.listener.accept()[0])
        peer.recv(65536)
        return peer

    def test_a_silent_one_times_out(self):
        run = self.weir(*self.trust, "--timeout", 1, "--retries", 0, f"{self.url}/a", status=1)
        self.assertEqual(len(run.urls("Timed out")), 1)

    def test_more_silent_ones_than_threads_are_cancelled(self):
        urls = [f"{self.url}/{n}" for n in range(40)]
        run = self.start(*self.trust, "-j", 40, "--timeout", 3600, *urls)
        self.accept_hello()
        run.process.send_signal(signal.SIGINT)
        run.wait(130)

    def test_a_dropped_one_is_tried_again(self):
        run = self.start(*self.trust, "--retries", 1, f"{self.url}/a")
        for _ in range(2):
            self.accept_hello().close()
        self.assertEqual(len(run.wait(1).urls("Retrying")), 1)

    def test_with_a_server_that_speaks_plain_http(self):
        run = self.start(*self.trust, "--retries", 0, f"{self.url}/a")
        with contextlib.closing(self.accept_hello()) as peer:
            peer.sendall(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n")
        self.assertIn("no secure connection", run.wait(1).log("Failed")[0].reason)
