"""Failed rows, by cause and by host."""

from handlers import File, echo_content, status
from window import WindowTest, walk


class Failures(WindowTest):
    def setUp(self):
        super().setUp()
        self.configure("glib-2.0/settings/keyfile", "[org/example/Weir]\nretries=0\n")
        self.other = self.serve("127.0.0.2")
        self.missing = [self.server.url(f"/m{i}.nc") for i in range(3)]
        self.broken = [self.server.route(f"/b{i}.bin", status(500)) for i in range(2)]
        self.window = self.open_window(*self.missing, *self.broken, self.other.url("/o.nc.txt"),
                                       self.server.add("/fine.nc", b"fine"))
        self.window.click("Start")
        self.window.click("Failed 6")

    def test_groups_say_what_to_do(self):
        for text in ("4 not found", "2 server errors", r"3 not found at 127\.0\.0\.1:\d+",
                     r"1 not found at 127\.0\.0\.2:\d+", "Check the links, .*"):
            self.window.find(text, "label")

    def test_only_temporary_ones_are_retried(self):
        for i in range(2):
            self.server.route(f"/b{i}.bin", echo_content)
        self.window.click("Retry 2 Temporary")
        self.window.wait_for_counts(done=3, failed=4)
        self.assertEqual(len(self.server.requests_for("/m0.nc")), 1)

    def test_the_row_under_the_pointer_has_a_retry_button(self):
        window = self.window
        self.server.route("/m1.nc", echo_content)
        window.wait_for_row("m1.nc.*404")
        window.find("4 not found")
        x, y, width, height = window.box(window.find("Downloads", "list")[1])
        window.desktop.run("xdotool", "mousemove", "--window", window.x_window(),
                           x + width // 2, y + height // 2)
        [button] = window.wait_for(lambda: [node for node in walk(window.root, True)
                                            if node.name == "Retry" and window.box(node)[2]])
        window.point_and_click(button)
        window.wait_for_counts(done=2, failed=5)

    def test_show_and_remove_a_group(self):
        self.window.choose_from_menu("Actions for 3 not found at .*", "s")
        self.window.wait_for_names("m0.nc", "m1.nc", "m2.nc")
        self.window.wait_for_counts(all=3, failed=3)
        self.window.search("")
        self.window.choose_from_menu("Actions for 4 not found", "m")
        self.window.wait_for_names("b0.bin", "b1.bin")


class Exports(WindowTest):
    def test_they_follow_the_group_the_filter_and_the_search(self):
        self.excuse_leaks()
        urls = [self.server.url(f"/{name}") for name in ("a.nc", "b.nc.txt")]
        page = self.server.add("/c.nc", b"<html><title>No</title>", {"Content-Type": "text/html"})
        window = self.open_window(*urls, page, self.server.add("/d.nc", b"fine"))
        window.click("Start")
        window.click("Failed 3")

        def save(title, expected):
            path = self.scratch / f"{len(title)}.txt"
            window.choose_file(title, path)
            window.wait_for(lambda: path.exists() and path.read_text().split() == expected)

        window.choose_from_menu("Actions for 2 not found", "e")
        save("Export Failed URLs", urls)
        window.search("*.nc")
        window.wait_for_names("a.nc", "c.nc")
        window.export("Export URLs")
        save("Export URLs", [urls[0], page])


class Expired(WindowTest):
    def test_fresh_links_renew_the_rows(self):
        def sign(expiry):
            return [self.server.url(f"/{i}.bin?Expires={expiry}&Signature=s{expiry}&Key-Pair-Id=k")
                    for i in range(3)]

        file = File(b"data")
        self.server.fallback = lambda request: (
            file if "s4000000000" in request.target else status(403))(request)
        window = self.open_window(*sign(1_000_000_000))
        window.click("Start")
        window.find("3 links have expired.*")
        window.choose_for_row("0.bin", "l")
        window.answer("Link", sign(4_000_000_000)[0])
        window.find("2 links have expired.*")
        window.act("add", "\n".join(sign(4_000_000_000)))
        window.wait_for_counts(all=3, failed=0)
        window.act("start")
        window.wait_for_counts(all=3, done=3)
        self.assert_files({f"{i}.bin": b"data" for i in range(3)})
