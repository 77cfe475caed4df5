"""Who gets a login or a header when the user did not name the URL, and what messages may quote."""

import base64
import json
import subprocess
import unittest

from certs import Authority
from command import CommandTest, read_tree
from handlers import redirect, status
from real_servers import Vsftpd, find

TOKEN = "sk-live-0123456789abcdefghij"
BEARER = ("--header", f"Authorization: Bearer {TOKEN}")
BASIC = "Basic " + base64.b64encode(b"ann:hunter22").decode()


def guarded(request):
    if request.headers["Authorization"]:
        request.reply(200, b"data")
    else:
        request.reply(401, b"", {"WWW-Authenticate": 'Basic realm="Data"'})


def sent(server, name="Authorization"):
    return [request.headers[name] for request in server.requests if request.headers[name]]


class CredentialTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.other = self.serve("127.0.0.2")
        self.other.fallback = guarded

    def page(self, *links, server=None):
        html = "".join(f'<a href="{link}">file</a>' for link in links)
        return (server or self.server).add("/page.html", html.encode(),
                                           {"Content-Type": "text/html"})

    def netrc(self, *machines):
        lines = "".join(f"{machine} login ann password hunter22\n" for machine in machines)
        return "--netrc-file", self.write("netrc", lines)


class LinksOnPages(CredentialTest):
    def test_a_third_host_gets_no_default_login(self):
        url = self.other.url("/a.nc")
        run = self.weir("-r", self.page(url), *self.netrc("default"), status=1)
        self.assertEqual(sent(self.other), [])
        self.assertIn(f"machine {self.other.url('')}", run.reasons("Failed")[url])

        self.weir("-r", self.page(url), *self.netrc(f"machine {self.other.url('')}"))
        self.assertEqual(sent(self.other), [BASIC])

    def test_the_source_itself_gets_the_default_login(self):
        self.weir("-r", self.page(self.server.route("/a.nc", guarded)), *self.netrc("default"))
        self.assertEqual(sent(self.server), [BASIC])

    def test_a_mirror_gets_no_default_login(self):
        mirrors = f"{self.server.url('/a.nc')}\t{self.other.url('/a.nc')}\n out=a.nc\n"
        self.weir("-i", self.write("list", mirrors), *self.netrc("default"), status=1)
        self.assertEqual(sent(self.other), [])

    def test_a_header_goes_to_a_third_host_only_by_name(self):
        moved = self.server.route("/b.nc", redirect(self.other.url("/b.nc")))
        for link in self.other.url("/a.nc"), moved:
            for hosts in "", "@* ":
                run = self.weir("-r", self.page(link), "--header", hosts + BEARER[1], status=1)
                self.assertIn(f"@127.0.0.2:{self.other.port} Authorization",
                              run.reasons("Failed")[link])
            self.assertEqual(sent(self.other), [])
            self.weir("-r", self.page(link), "--header", f"@127.0.0.2 {BEARER[1]}")
            self.other.requests.clear()

    def test_a_key_is_not_recommended_for_a_host_that_wants_a_password(self):
        url = self.other.url("/a.nc")
        run = self.weir("-r", self.page(url), "--header", f"X-Api-Key: {TOKEN}", status=1)
        self.assertNotIn("X-Api-Key", run.reasons("Failed")[url])
        self.assertIn("needs a login", run.reasons("Failed")[url])

        self.other.fallback = status(401)
        run = self.weir("-r", self.page(url), "--header", f"X-Api-Key: {TOKEN}", status=1)
        self.assertIn(f"@127.0.0.2:{self.other.port} X-Api-Key", run.reasons("Failed")[url])

    def test_a_list_of_failures_remembers_who_named_each_link(self):
        failed = self.scratch / "failed.txt"
        page = self.page(self.other.url("/a.nc"), self.server.url("/missing.nc"))
        options = (*BEARER, *self.netrc("default"), "--failed", failed)
        self.weir("-r", page, *options, status=1)
        for queue in "first", "first", "second":
            self.server.requests.clear()
            self.weir("-i", failed, "--queue", self.scratch / queue, *options, status=1)
            self.assertEqual(sent(self.server), [f"Bearer {TOKEN}"])
        self.assertEqual(sent(self.other), [])


class LeavingTls(CredentialTest):
    def setUp(self):
        super().setUp()
        authority = Authority(self.scratch)
        self.secure = self.serve(tls=authority.issue().context())
        self.options = ("--ca-certificate", authority.certificate, "--failed", "../failed.txt")

    def test_nothing_goes_in_the_clear_to_the_same_host(self):
        url = self.server.route("/a.nc", guarded)
        cookies = self.write("cookies", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tcrumb\n")
        options = (*self.options, *self.netrc("machine 127.0.0.1"), "--load-cookies", cookies)
        run = self.weir("-r", self.page(url, server=self.secure), *options, status=1)
        self.assertIn("from https to http", run.reasons("Failed")[url])
        self.weir("-i", "../failed.txt", "--header", "@127.0.0.1 X-Key: k", *options, status=1)
        for name in "Authorization", "Cookie", "X-Key":
            self.assertEqual(sent(self.server, name), [])

        self.weir("-i", "../failed.txt", *self.options,
                  *self.netrc("machine 127.0.0.1", f"machine {self.server.url('')}"))
        self.assertEqual(sent(self.server), [BASIC])

    @unittest.skipUnless(find("vsftpd"), "vsftpd is not installed")
    def test_no_login_goes_to_ftp(self):
        ftp = self.enterContext(Vsftpd(self.scratch / "ftp"))
        (ftp.root / "a.nc").write_bytes(b"data")
        self.weir("-r", self.page(ftp.url("a.nc"), server=self.secure), *self.options,
                  *self.netrc("machine 127.0.0.1"))
        self.assert_files({"page/a.nc": b"data"})
        self.assertNotIn(b"USER ann", b"".join(read_tree(self.scratch / "ftp").values()))


class SeveralSites(CredentialTest):
    def setUp(self):
        super().setUp()
        self.server.fallback = guarded
        self.urls = [self.server.url("/a.nc"), self.other.url("/b.nc")]

    def test_a_secret_that_names_no_host_is_refused_before_anything_is_sent(self):
        long_list = self.write_list([*(self.server.url(f"/{n}") for n in range(30_000)),
                                     self.urls[1]])
        for header in BEARER[1], "X-Api-Key: k", "cookie: a=b":
            for given in self.urls, ["-i", long_list], ["-r", *self.urls]:
                run = self.weir("--header", header, *given, status=2)
                self.assertIn(f"'@127.0.0.1:{self.server.port} ", run.stderr)
                self.assertIn("'@* ", run.stderr)
                self.assertNotIn(TOKEN, run.stderr)
        self.assertEqual(self.server.requests + self.other.requests, [])

    def test_a_star_sends_it_to_every_site(self):
        self.weir("--header", f"@* {BEARER[1]}", *self.urls)
        self.assertEqual(sent(self.server) + sent(self.other), [f"Bearer {TOKEN}"] * 2)

    def test_harmless_headers_go_everywhere(self):
        self.server.fallback = self.other.fallback = status(200)
        self.weir("--header", "Referer: r", "--header", "Accept: a", "--header", "X-Key:",
                  *self.urls)
        self.assertEqual(sent(self.server, "Referer") + sent(self.other, "Accept"), ["r", "a"])

    def test_from_a_pipe_only_the_first_site_gets_it(self):
        run = self.start(*BEARER, "-i", "-", stdin=subprocess.PIPE)
        with run.process.stdin as pipe:
            pipe.write("".join(f"{url}\n" for url in self.urls).encode())
            pipe.flush()
            run.wait_for(lambda: run.urls("Completed") and run.urls("Failed"))
        self.assertIn("withheld", run.wait(1).reasons("Failed")[self.urls[1]])
        self.assertEqual((sent(self.server), sent(self.other)), ([f"Bearer {TOKEN}"], []))


class Quotes(CredentialTest):
    def check(self, secret, reply, *options, target="/a.nc"):
        url = self.server.route(target, reply)
        run = self.weir("-v", "--retries", 0, "--report", self.scratch / "report", *options, url,
                        status=1)
        self.assertIn("***", run.reasons("Failed")[url])
        written = {name: body.decode(errors="replace")
                   for name, body in read_tree(self.home).items()}
        written.update(log=run.stdout + run.stderr, report=(self.scratch / "report").read_text())
        self.assertEqual([name for name in written if secret[-12:] in written[name]
                          or secret[:12] in written[name]], [])

    def quoting(self, code, text):
        return status(code, {"Content-Type": "application/json"},
                      json.dumps({"message": text}).encode())

    def test_a_key_in_a_refusal_or_a_message(self):
        for code in 403, 401, 500, 200:
            self.check(TOKEN, self.quoting(code, f"The key {TOKEN} is not valid"), *BEARER)

    def test_a_key_that_the_quote_cuts_short(self):
        self.check(TOKEN, self.quoting(403, "x" * 140 + TOKEN), "--header", f"X-Api-Key: {TOKEN}")

    def test_no_start_of_a_key_ends_a_quote(self):
        for length in range(148, 158):
            url = self.server.add(f"/{length}", b"")
            self.server.route(f"/{length}", self.quoting(400, "x" * length + f" {TOKEN} and more"))
            run = self.weir("--header", f"X-Api-Key: {TOKEN}", url, status=1)
            self.assertNotIn(TOKEN[:3], run.stdout + run.stderr)

    def test_a_cookie(self):
        self.check(TOKEN, status(403, {"X-Error-Message": f"session {TOKEN} has ended"}),
                   "--header", f"Cookie: lang=en; session={TOKEN}")

    def test_a_password(self):
        self.check("hunter22", lambda request: (
            self.quoting(403, "hunter22 has expired") if request.headers["Authorization"]
            else guarded)(request), *self.netrc("default"))
