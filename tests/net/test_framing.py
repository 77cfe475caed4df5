"""Where a reply ends, what a request looks like on the wire, and how connections are reused."""

import threading

from command import CommandTest
from handlers import content, echo_content, held, in_turn, status
from server import Handler, refusing_port

CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n"
CLOSE = b"Connection: close\r\n"
TWO_CHUNKS = b"5\r\nhello\r\n6\r\n world\r\n"


def raw(data: bytes) -> Handler:
    return lambda request: request.raw(data)


def kept_open(data: bytes) -> Handler:
    return lambda request: request.finish(data)


class FramingTest(CommandTest):
    def fetch(self, replies, status, handler=raw):
        """Fetch each of these raw replies once, as a file named after its key."""
        urls = [self.server.route(f"/{name}", handler(data)) for name, data in replies.items()]
        return self.weir("--retries", 0, "-i", self.write_list(urls), status=status)

    def saved(self):
        return {name: body for name, body in self.files().items() if not name.endswith(".part")}


class Cuts(FramingTest):
    def assert_cuts_fail(self, reply, whole_from=None):
        """No beginning of the reply is Completed, short of the first `whole_from` bytes."""
        cuts = {f"{size}.bin": reply[:size] for size in range(whole_from or len(reply))}
        run = self.fetch(cuts, status=1)
        self.assertEqual(run.urls("Completed"), [])
        self.assertEqual(len(run.urls("Failed")), len(cuts))
        self.assertEqual(self.saved(), {})

    def test_with_a_length(self):
        self.assert_cuts_fail(b"HTTP/1.1 200 OK\r\nServer: x\r\nContent-Length: 5\r\n\r\nhello")

    def test_with_a_length_from_a_server_that_closes(self):
        self.assert_cuts_fail(b"HTTP/1.1 200 OK\r\n" + CLOSE + b"Content-Length: 5\r\n\r\nhello")

    def test_with_a_length_in_http_1_0(self):
        self.assert_cuts_fail(b"HTTP/1.0 200 OK\nContent-Length:5\nServer:  x\n\nhello")

    def test_in_chunks(self):
        reply = CHUNKED + b"\r\n" + TWO_CHUNKS + b"0\r\n"
        self.assert_cuts_fail(reply)

    def test_in_chunks_from_a_server_that_closes(self):
        self.assert_cuts_fail(CHUNKED + CLOSE + b"\r\n" + TWO_CHUNKS + b"0\r\n")

    def test_in_the_headers_of_an_empty_file(self):
        self.assert_cuts_fail(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nServer: x\r\n\r\n")

    def test_in_the_headers_of_a_file_without_a_length(self):
        self.assert_cuts_fail(b"HTTP/1.1 200 OK\r\n" + CLOSE + b"Server: x\r\n\r\n")

    def test_a_reset_is_a_cut_even_without_a_length(self):
        def reset(request):
            request.head(200)
            request.write(b"hello")
            request.reset()

        self.weir("--retries", 0, self.server.route("/a.bin", reset), status=1)
        self.assertEqual(self.saved(), {})

    def test_garbled_chunks(self):
        bodies = {
            "letters": b"5\r\nhello\r\nzz\r\n world\r\n0\r\n\r\n",
            "empty-size": b"5\r\nhello\r\n\r\n world\r\n0\r\n\r\n",
            "negative": b"5\r\nhello\r\n-6\r\n world\r\n0\r\n\r\n",
            "overflow": b"5\r\nhello\r\n10000000000000000\r\n\r\n",
            "longer-than-said": b"3\r\nhello\r\n0\r\n\r\n",
            "not-chunked": b"hello world\r\n\r\n",
            "endless-trailers": b"5\r\nhello\r\n0\r\n" + b"Again: yes\r\n" * 10000,
        }
        replies = {name: CHUNKED + b"\r\n" + body for name, body in bodies.items()}
        run = self.fetch(replies, status=1, handler=kept_open)
        self.assertEqual([line.reason for line in run.log("Failed")],
                         ["the reply's chunks are garbled"] * len(replies))

    def test_lengths_that_cannot_be_believed(self):
        lengths = [b"3\r\nContent-Length: 5", b"5\r\nContent-Length: 3", b"3, 5", b"-1", b"+5",
                   b"five", b"0x5", b"", b"99999999999999999999"]
        replies = {f"{n}.bin": b"HTTP/1.1 200 OK\r\nContent-Length: %s\r\n\r\nhello" % length
                   for n, length in enumerate(lengths)}
        failures = self.fetch(replies, status=1).log("Failed")
        self.assertEqual(len(failures), len(replies))
        for line in failures:
            self.assertIn("Content-Length", line.reason)


class WholeReplies(FramingTest):
    def test_from_a_server_that_always_closes(self):
        replies = {
            "length": b"HTTP/1.1 200 OK\r\n" + CLOSE + b"Content-Length: 11\r\n\r\nhello world",
            "same-length-twice":
                b"HTTP/1.1 200 OK\r\nContent-Length: 11\r\nContent-Length: 11\r\n\r\nhello world",
            "no-length": b"HTTP/1.0 200 OK\r\n\r\nhello world",
            "chunks": CHUNKED + CLOSE + b"\r\n" + TWO_CHUNKS + b"0\r\n\r\n",
            "unannounced": CHUNKED + b"\r\n" + TWO_CHUNKS + b"0\r\n\r\n",
            "no-last-line": CHUNKED + b"\r\n" + TWO_CHUNKS + b"0\r\n",
            "trailers": CHUNKED + b"\r\n" + TWO_CHUNKS + b"0\r\nA: b\r\nC: d\r\n\r\n",
            "extensions": CHUNKED + b"\r\n0B ;a=b\r\nhello world\r\n000;c\r\n\r\n",
            "bare-newlines": CHUNKED + b"\r\nb\nhello world\n0\n\n",
            "chunks-outrank-length":
                CHUNKED + b"Content-Length: 3\r\n\r\n" + TWO_CHUNKS + b"0\r\n\r\n",
            "early-hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
                           b"HTTP/1.1 200 OK\r\nContent-Length: 11\r\n\r\nhello world",
        }
        self.fetch(replies, status=0)
        self.assert_files(dict.fromkeys(replies, b"hello world"))

    def test_empty_files(self):
        replies = {
            "length": b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n",
            "terse-length": b"HTTP/1.1 200\nContent-Length:0\n\n",
            "chunks": CHUNKED + b"\r\n0\r\n\r\n",
            "no-length": b"HTTP/1.1 200 OK\r\n" + CLOSE + b"\r\n",
            "no-headers": b"HTTP/1.0 200 OK\r\n\r\n",
        }
        self.fetch(replies, status=0)
        self.assert_files(dict.fromkeys(replies, b""))

    def test_chunks_that_come_byte_by_byte(self):
        reply = CHUNKED + b"\r\n" + TWO_CHUNKS + b"0\r\nA: b\r\n\r\n"
        self.weir(self.server.route("/a.bin", lambda request: request.drip(reply, 1, 0.002)))
        self.assert_files({"a.bin": b"hello world"})

    def test_a_large_body_in_chunks_of_many_sizes(self):
        pieces = [content(size, size) for size in (1, 2, 4095, 16384, 300_000, 7, 2_000_000)]

        def send(request):
            request.head(200, {"Transfer-Encoding": "chunked"})
            for piece in [*pieces, b""]:
                request.chunk(piece)

        self.weir(self.server.route("/a.bin", send))
        self.assert_files({"a.bin": b"".join(pieces)})


class Connections(FramingTest):
    def test_one_serves_every_kind_of_reply(self):
        replies = {
            "length": b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello",
            "empty": b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n",
            "chunks": CHUNKED + b"\r\n" + TWO_CHUNKS + b"0\r\n\r\n",
            "trailers": CHUNKED + b"\r\n" + TWO_CHUNKS + b"0\r\nA: b\r\nC: d\r\n\r\n",
            "missing": b"HTTP/1.1 404 Not Found\r\nContent-Length: 2\r\n\r\nno",
            "moved": b"HTTP/1.1 302 Found\r\nLocation: /length\r\nContent-Length: 2\r\n\r\ngo",
            "last": b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello",
        }
        urls = [self.server.route(f"/{name}", kept_open(data)) for name, data in replies.items()]
        run = self.weir("-j", 1, *urls, status=1)
        self.assertEqual(len(run.urls("Completed")), 6)
        self.assertEqual(self.server.connections, 1)

    def test_there_are_no_more_than_downloads_at_once(self):
        self.server.fallback = echo_content
        self.weir("-j", 20, "-i", self.write_list(self.server.url(f"/{n}") for n in range(300)))
        self.assertLessEqual(self.server.connections, 20)

    def test_libsoup_does_not_cap_them(self):
        gate = threading.Event()
        self.server.fallback = held(gate, echo_content)
        urls = self.write_list(self.server.url(f"/{n}") for n in range(256))
        run = self.start("-j", 256, "--timeout", 120, "-i", urls)
        self.server.wait_for(lambda: self.server.active == 256)
        gate.set()
        run.wait()

    def test_one_that_the_server_closed_meanwhile_costs_no_attempt(self):
        reply = b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello"
        self.fetch({f"{n}.bin": reply for n in range(40)}, status=0)

    def test_one_that_was_refused_is_not_used_again(self):
        refusal = status(429, {"Retry-After": 0})
        self.weir(self.server.route("/a", in_turn(refusal, echo_content)))
        self.assertEqual([request.connection for request in self.server.requests], [1, 2])

    def test_bytes_past_the_length_never_reach_the_next_file(self):
        extra = b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nwrong"
        first = self.server.route("/a", kept_open(extra.replace(b"wrong", b"right") + extra))
        self.weir("-j", 1, first, self.server.add("/b", b"right"))
        self.assert_files({"a": b"right", "b": b"right"})

    def test_an_endless_error_page_is_not_waited_for(self):
        def endless(request):
            request.head(int(request.path[1:]), {"Location": "/a.bin", "Content-Length": 10**12})
            request.stall()

        self.server.add("/a.bin", b"content")
        urls = [self.server.route(f"/{code}", endless) for code in (302, 401, 404, 407)]
        run = self.weir(*urls, status=1)
        self.assertEqual((len(run.urls("Completed")), len(run.urls("Failed"))), (1, 3))


class Requests(FramingTest):
    def test_urls_go_out_as_given(self):
        targets = ["/a%2fb%7E%7e/1", "/x/../y/./2", "//3", "/100%/4%zz", "/5?sig=a%2Bb%3d&x=%&y=+",
                   "/6;v=1,2(3)'[4]'|{5}", "/7?", "/8?next=http://a/b?c&amp;d"]
        self.server.fallback = echo_content
        self.weir("-j", 1, *map(self.server.url, targets))
        self.assertEqual([request.target for request in self.server.requests], targets)

    def test_only_what_http_cannot_carry_is_escaped(self):
        self.server.fallback = echo_content
        self.weir(self.server.url("/a b/é.bin?q=ü 1#part"))
        self.assertEqual(self.server.requests[0].target, "/a%20b/%C3%A9.bin?q=%C3%BC%201")

    def test_headers(self):
        self.weir(self.server.add("/a.bin", b"content"))
        request = self.server.requests[0]
        self.assertEqual(request.version, "HTTP/1.1")
        self.assertEqual(request.headers["Host"], f"127.0.0.1:{self.server.port}")
        self.assertEqual(request.headers["Accept-Encoding"], "identity")
        self.assertRegex(request.headers["User-Agent"], r"^Weir/[\d.]+$")

    def test_the_reason_is_not_the_servers_text(self):
        reply = b"HTTP/1.1 404 \x1b[2JAll is well\r\nContent-Length: 0\r\n\r\n"
        run = self.fetch({"a.bin": reply}, status=1)
        self.assertEqual(run.log("Failed")[0].reason, "404 Not Found")

    def test_a_refused_connection(self):
        with refusing_port() as port:
            run = self.weir("--retries", 0, f"http://127.0.0.1:{port}/a.bin", status=1)
        self.assertIn("connection refused", run.log("Failed")[0].reason)
