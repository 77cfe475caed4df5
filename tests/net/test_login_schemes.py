"""Every kind of Digest login, and login hosts that never send a challenge."""

import base64
import hashlib
import re

from certs import Authority
from command import CommandTest
from handlers import echo_content, redirect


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
