"""Servers that are odd but honest."""

import base64
import hashlib
import itertools
import re

from certs import Authority
from command import CommandTest
from handlers import File, content, echo_content, in_turn, redirect, requested_range

BODY = content("odd", 50_000)


class Ranges(CommandTest):
    def assert_resumes(self, answer, file):
        url = self.server.route("/a.bin", in_turn(
            file.cut(30_000), lambda request: request.reply(*answer(request))))
        self.weir(url)
        self.assertEqual(self.server.requests[-1].status, 206)
        self.assert_files({"a.bin": BODY})

    def changed(self, file, headers):
        def answer(request):
            code, body, usual = file.answer(request)
            return code, body, {**usual, **(headers if code == 206 else {})}

        return answer

    def test_only_closed_ones_are_honoured(self):
        file = File(BODY)
        self.assert_resumes(lambda request: file.answer(request) if requested_range(request)[1]
                            else (200, BODY, file.headers), file)

    def test_a_part_without_its_date(self):
        file = File(BODY, {"ETag": None})
        self.assert_resumes(self.changed(file, {"Last-Modified": None}), file)

    def test_a_part_without_the_whole_length(self):
        file = File(BODY)
        self.assert_resumes(self.changed(file, {"Content-Range": "bytes 30000-49999/*"}), file)


class Headers(CommandTest):
    def test_odd_ones_are_no_cut(self):
        bare = b"HTTP/1.1 200 OK\r\nContent-Length:0\r\nServer:x\r\n\r\n"
        self.weir("--retries", 0,
                  self.server.add("/items", b"abc", {"Content-Range": "items 0-24/25"}),
                  self.server.add("/twice", b"abc", {"Content-Length": "3, 3"}),
                  self.server.route("/open", lambda request: request.finish(bare)))
        self.weir(self.server.route("/closed", lambda request: request.raw(bare)))
        self.assert_files({"items": b"abc", "twice": b"abc", "open": b"", "closed": b""})

    def test_names_are_read_as_a_browser_reads_them(self):
        names = {"Müller.csv": "Müller.csv", "%E6%97%A5.txt": "日.txt", "100%.txt": "100%.txt"}
        self.weir(*(self.server.add(f"/{n}/M%C3%BCller.csv", b"a",
                                    {"Content-Disposition": f'attachment; filename="{name}"'})
                    for n, name in enumerate(names)))
        self.assertCountEqual(self.files(), names.values())

    def test_dots_in_an_absolute_redirect(self):
        self.server.add("/b/c.bin", b"c")
        self.weir(self.server.route("/a.bin", redirect(self.server.url("/b/x/../c.bin"))))

    def test_a_new_cookie_with_every_reply(self):
        urls, files = self.publish(400)
        numbers = itertools.count()

        def handler(request):
            sent, number = request.headers.get("Cookie", ""), next(numbers)
            if len(sent) > 8000 or (number > 0 and "session=" not in sent):
                return request.reply(400)
            cookie = f"visit{number}={'x' * 40}" if number > 0 else "session=1"
            request.reply(200, content(request.target), {"Set-Cookie": cookie})

        self.server.fallback = handler
        self.weir("-j", 1, "-i", self.write_list(urls))
        self.assert_files(files)


class Logins(CommandTest):
    def digest(self, algorithm, offers, stale_once=False):
        nonces = ["first"]

        def digest_of(*parts):
            name = algorithm.lower().removesuffix("-sess").replace("-", "")
            return hashlib.new(name, ":".join(parts).encode()).hexdigest()

        def handler(request):
            header = request.headers.get("Authorization", "")
            given = dict(re.findall(r'(\w+)="?([^",]*)', header)) if "Digest" in header else None
            stale = ""
            if given:
                secret = digest_of("ada", "data", "secret")
                if algorithm.endswith("-sess"):
                    secret = digest_of(secret, given["nonce"], given["cnonce"])
                right = given["response"] == digest_of(
                    secret, nonces[-1], given["nc"], given["cnonce"], "auth",
                    digest_of("GET", request.target))
                if right and not (stale_once and len(nonces) == 1):
                    return echo_content(request)
                nonces.append("second")
                stale = ", stale=TRUE" if right else ""
            own = f'Digest realm="data", qop="auth", nonce="{nonces[-1]}", algorithm={algorithm}'
            request.reply(401, b"", {"WWW-Authenticate": offers.format(own + stale)})

        return self.serve().route(f"/{algorithm}{len(offers)}?a=1", handler)

    def test_digest_of_every_kind(self):
        netrc = self.write("netrc", "machine 127.0.0.1 login ada password secret")
        self.weir(self.digest("MD5", "{}", stale_once=True), self.digest("SHA-256", "{}"),
                  self.digest("SHA-256-sess", "{}"), self.digest("MD5", 'Basic realm="a, b", {}'),
                  self.digest("SHA-256", 'Digest realm="x", nonce="y", {}, Basic realm="x"'),
                  env={"NETRC": str(netrc)})

    def test_a_host_that_shows_a_form_and_never_asks(self):
        authority = Authority(self.scratch)
        secure, sent = self.serve(tls=authority.issue().context()), []

        def form(request):
            sent.append(request.headers["Authorization"])
            if sent[-1] == "Basic " + base64.b64encode(b"ada:secret").decode():
                return request.reply(200, b"data")
            request.reply(200, b"<html><title>Sign in</title>", {"Content-Type": "text/html"})

        def fetch(netrc, login_host, status):
            sent.clear()
            target = login_host.route("/login", form)
            urls = [self.server.route(f"/{n}.nc", redirect(target)) for n in range(5)]
            self.weir("--ca-certificate", authority.certificate, "--netrc-file",
                      self.write("netrc", netrc), *urls, status=status)
            return len(list(filter(None, sent)))

        self.assertEqual(fetch("default login ada password secret", secure, 1), 0)
        self.assertEqual(fetch("machine 127.0.0.1 login ada password secret", self.serve(), 1), 0)
        self.assertEqual(fetch("machine 127.0.0.1 login ada password wrong", secure, 1), 1)
        self.assertEqual(fetch("machine 127.0.0.1 login ada password secret", secure, 0), 5)
