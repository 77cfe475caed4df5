"""Honest servers whose headers are unusual."""

import itertools

from command import CommandTest
from handlers import content, redirect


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
