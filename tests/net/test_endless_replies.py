"""A reply that never ends defeats neither a deadline nor the bound on memory."""

from command import CommandTest
from handlers import File, content

BODY = content("body", 100_000)


class EndlessReplies(CommandTest):
    def test_flood_of_early_hints(self):
        def flood(request):
            while True:
                request.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" * 1000)

        url = self.server.route("/a.bin", flood)
        run = self.start("--retries", 0, "--max-time", 2, url, self.serve().add("/b.bin", BODY))
        run.wait(1, timeout=60)
        self.assert_files({"b.bin": BODY})

    def test_a_few_early_hints_are_fine(self):
        def hint(request):
            request.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" * 3)
            request.reply(200, BODY)

        self.weir(self.server.route("/a.bin", hint))
        self.assert_files({"a.bin": BODY})

    def test_a_huge_error_body_is_not_read(self):
        sent = []

        def endless(request):
            request.head(int(request.path[1:]), {"Content-Length": 1 << 30})
            for _ in range(1024):
                request.write(bytes(1 << 20))
                sent.append(1)

        self.server.fallback = endless
        for code in (421, 404, 401, 407, 503):
            with self.subTest(code):
                sent.clear()
                self.weir("--retries", 0, self.server.url(f"/{code}"), status=1)
                self.assertLess(len(sent), 100)

    def test_a_trickle_uses_up_its_retries(self):
        file = File(BODY)

        def trickle(request):
            request.drip(file.begin(request, 600), 1, 0.1)

        url = self.server.route("/a.bin", trickle)
        self.start("--max-time", 1, "--retries", 1, url).wait(1, timeout=60)
        self.assertEqual(len(self.server.requests), 2)
