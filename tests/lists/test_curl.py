"""Commands from a browser's "Copy as cURL", given to the command."""

import base64

import services
from command import CommandTest
from handlers import content

SECRET = "s3cr3t-v4lu3"


def as_firefox(url, cookie=SECRET):
    headers = ("User-Agent: Mozilla/5.0", "Accept: text/html,*/*;q=0.8", "Accept-Encoding: gzip",
               f"Cookie: lang=en; sid={cookie}", "Range: bytes=2-", 'If-None-Match: "a"')
    return " \\\n  ".join([f"curl '{url}'", "--compressed", *(f"-H '{h}'" for h in headers)]) + "\n"


class CopyAsCurl(CommandTest):
    def guard(self, handler):
        def guarded(request):
            if f"sid={SECRET}" in request.headers.get("Cookie", ""):
                handler(request)
            else:
                request.reply(403, b"")

        self.server.fallback = guarded

    def fetch(self, text, *arguments, status=0):
        return self.weir("-i", "-", "-d", self.folder, *arguments, stdin=text, status=status)

    def test_only_its_own_origin_gets_the_session(self):
        other = self.serve()
        self.guard(lambda request: request.reply(302, b"", {"Location": other.url("/b.bin")})
                   if "away" in request.path else request.reply(200, b"a"))
        other.add("/b.bin", b"b")
        run = self.fetch(as_firefox(self.server.url("/a.bin")) + self.server.url("/away/b.bin\n")
                         + other.add("/c.bin", b"c"))
        self.assert_files({"a.bin": b"a", "b.bin": b"b", "c.bin": b"c"})
        self.assertIn(f"Taken from curl, for {self.server.url('')} only: cookies lang, sid; "
                      "header User-Agent.", run.stderr)

        sent = self.server.requests_for("/a.bin")[0].headers
        self.assertEqual([sent[name] for name in ("User-Agent", "Accept", "Accept-Encoding",
                                                  "Range", "If-None-Match")],
                         ["Mozilla/5.0", "*/*", "identity", None, None])
        self.assertEqual({(r.headers["Cookie"], r.headers["User-Agent"][:4])
                          for r in other.requests}, {(None, "Weir")})

    def test_no_secret_is_written_anywhere(self):
        services.index(self.server, {"a.nc": content("a"), "b.nc": content("b")})
        self.guard(self.server.fallback)
        self.server.route("/pub/set/b.nc", lambda request: request.reply(
            404, f"No file for {SECRET}".encode(), {"Content-Type": "text/plain"}))
        run = self.fetch(as_firefox(self.server.url("/pub/set/")), "-r", "--verbose", "--report",
                         self.folder / "report.csv", "--failed", self.folder / "failed.txt",
                         status=1)
        self.assertIn("No file for", run.stdout)
        self.assertIn("set/a.nc", self.files())
        written = {str(path): path.read_bytes() for top in (self.home, self.folder)
                   for path in top.rglob("*") if path.is_file()}
        written["output"] = (run.stdout + run.stderr).encode()
        self.assertTrue(any(".weir" in name for name in written))
        self.assertEqual([name for name in written if SECRET.encode() in written[name]], [])

    def test_a_command_as_an_argument_with_a_login(self):
        login = "Basic " + base64.b64encode(f"ada:{SECRET}".encode()).decode()
        self.server.fallback = lambda request: (
            request.reply(200, b"a") if request.headers["Authorization"] == login
            else request.reply(401, b"", {"WWW-Authenticate": 'Basic realm="Data"'}))
        run = self.weir("-d", self.folder, f"curl -u ada:{SECRET} {self.server.url('/a.bin')}")
        self.assert_files({"a.bin": b"a"})
        self.assertNotIn(SECRET, run.stdout + run.stderr)

    def test_a_command_that_posts_is_refused(self):
        run = self.fetch(as_firefox(self.server.url("/a.bin")).strip() + " -X POST", status=2)
        self.assertIn("the command sends data", run.stderr)
        self.assertNotIn(SECRET, run.stderr)
        self.assertEqual(self.server.requests, [])

    def test_thousands_of_commands(self):
        self.guard(lambda request: request.reply(200, request.path.encode()))
        names = [f"{i}.bin" for i in range(2000)]
        run = self.fetch("".join(as_firefox(self.server.url(f"/{name}")) for name in names))
        self.assert_files({name: f"/{name}".encode() for name in names})
        self.assertEqual(run.stderr.count("Taken from curl"), 1)
        self.assertEqual(len(self.server.requests), len(names))
