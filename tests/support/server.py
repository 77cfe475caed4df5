"""A scriptable HTTP/1.1 server on raw loopback sockets, free to break every rule.

    with Server() as server:
        url = server.add("/a.bin", b"content")
        url = server.route("/b.bin", in_turn(status(503), File(b"content")))
        url = server.route("/c.bin", lambda request: request.raw(b"HTTP/1.1 200 OK\\r\\n"))

A handler is any callable that takes a Request, and runs on its connection's own thread. When it
returns, the connection is kept for the next request unless the handler ended it. See handlers.py.
"""

import contextlib
import os
import select
import socket
import ssl
import struct
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from email.message import Message
from email.utils import formatdate
from http.client import responses
from typing import BinaryIO

PATIENCE = float(os.environ.get("WEIR_TEST_PATIENCE", 120))
"""Seconds after which a wait for something that should happen counts as a failure."""

Headers = Mapping[str, str | int | None]
"""Values are sent as Latin-1; None leaves out a header that would be sent by default."""


class Request:
    """One request as it arrived, and the means to answer it."""

    def __init__(self, server: "Server", peer: socket.socket, connection: int, head: bytes) -> None:
        first, *lines = head.decode("latin-1").rstrip("\r\n").split("\r\n")
        self.server = server
        self.socket = peer
        self.connection = connection
        self.received = head
        self.time = time.monotonic()
        self.method, _, rest = first.partition(" ")
        self.target, _, self.version = rest.rpartition(" ")
        self.path, _, self.query = self.target.partition("?")
        self.headers = Message()
        for line in lines:
            name, _, value = line.partition(":")
            self.headers[name] = value.strip()
        self.body = b""
        self.at_once = 0
        self.status: int | None = None
        self.keep_alive = True

    def __repr__(self) -> str:
        return f"<{self.method} {self.target}>"

    def reply(self, status: int = 200, body: bytes = b"", headers: Headers | None = None) -> None:
        """Send a whole reply, with a Content-Length unless the headers say otherwise."""
        head = self._format_head(status, {"Content-Length": len(body), **(headers or {})})
        self.finish(head if self.method == "HEAD" else head + body)

    def head(self, status: int = 200, headers: Headers | None = None) -> None:
        """Send the status line, a Date and these headers, and nothing else."""
        self.write(self._format_head(status, headers or {}))

    def write(self, data: bytes) -> None:
        self.socket.sendall(data)

    def chunk(self, data: bytes) -> None:
        """Send one chunk of a chunked body; an empty one ends it."""
        self.write(b"%x\r\n%s\r\n" % (len(data), data))

    def finish(self, data: bytes) -> None:
        """Send the end of the reply.

        The request stops counting as active just before its last byte. Otherwise a client could
        start its next one first, and seem to be over its limit.
        """
        if len(data) > 65536:
            self.write(data[:-1])
            data = data[-1:]
        self.server.release(self)
        self.write(data)

    def raw(self, data: bytes) -> None:
        """Send these bytes and close."""
        self.finish(data)
        self.close()

    def drip(self, data: bytes, size: int = 1, interval: float = 0.05) -> None:
        for start in range(0, len(data), size):
            self.write(data[start:start + size])
            time.sleep(interval)

    def hold(self, gate: threading.Event) -> None:
        """Wait until the gate opens. If the client leaves first, the handler ends here."""
        while not gate.wait(0.05):
            if self._client_left(0):
                raise ConnectionAbortedError

    def stall(self) -> None:
        """Send nothing more, until the client leaves."""
        self._client_left(None)
        self.close()

    def close(self) -> None:
        """End the connection in good order when the handler returns."""
        self.keep_alive = False

    def reset(self) -> None:
        """End the connection with a TCP reset when the handler returns."""
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()

    def _client_left(self, timeout: int | None) -> bool:
        poll = select.poll()
        poll.register(self.socket, select.POLLRDHUP)
        return bool(poll.poll(timeout))

    def _format_head(self, status: int, headers: Headers) -> bytes:
        self.status = status
        fields = {"Date": formatdate(usegmt=True), **headers}
        lines = [f"HTTP/1.1 {status} {responses.get(status, 'Unknown')}"]
        lines += [f"{name}: {value}" for name, value in fields.items() if value is not None]
        return "\r\n".join([*lines, "", ""]).encode("latin-1")


Handler = Callable[[Request], None]


def not_found(request: Request) -> None:
    request.reply(404, b"<html>Not here</html>", {"Content-Type": "text/html"})


class Server:
    """Listens from the moment it is made, on any address in 127.0.0.0/8 or on ::1."""

    def __init__(
        self, address: str = "127.0.0.1", tls: ssl.SSLContext | None = None, port: int = 0
    ) -> None:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        self._listener = socket.create_server((address, port), family=family, backlog=1024)
        self._tls = tls
        self._routes: dict[str, Handler] = {}
        self._active: set[Request] = set()
        self._peers: set[socket.socket] = set()
        self._changed = threading.Condition()
        self._faults: list[str] = []
        self.address = address
        self.port: int = self._listener.getsockname()[1]
        self.fallback: Handler = not_found
        self.requests: list[Request] = []
        self.connections = 0
        self.peak = 0
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def active(self) -> int:
        """The number of requests being answered now; `peak` is the most there have been."""
        return len(self._active)

    def url(self, target: str = "/", host: str | None = None) -> str:
        host = host or (f"[{self.address}]" if ":" in self.address else self.address)
        return f"{'https' if self._tls else 'http'}://{host}:{self.port}{target}"

    def route(self, target: str, handler: Handler) -> str:
        """Answer this target, or this path with any query, and return its URL."""
        self._routes[target] = handler
        return self.url(target)

    def add(self, target: str, body: bytes, headers: Headers | None = None) -> str:
        """Always answer 200 with this body. handlers.File also has validators and ranges."""
        return self.route(target, lambda request: request.reply(200, body, headers))

    def requests_for(self, target: str) -> list[Request]:
        return [request for request in self.requests if target in (request.target, request.path)]

    def wait_for(self, condition: Callable[[], object], timeout: float = PATIENCE) -> None:
        """Wait for a condition, which is looked at whenever a request starts or ends."""
        with self._changed:
            if not self._changed.wait_for(condition, timeout):
                raise AssertionError(
                    f"Waited in vain, with {self.active} of {len(self.requests)} requests active"
                )

    def release(self, request: Request) -> None:
        """Stop counting this request as active."""
        with self._changed:
            self._active.discard(request)
            self._changed.notify_all()

    def stop(self) -> None:
        """Close every socket, and raise if a handler has raised."""
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        self._listener.close()
        with self._changed:
            for peer in self._peers:
                with contextlib.suppress(OSError):
                    socket.socket.shutdown(peer, socket.SHUT_RDWR)
        if self._faults:
            raise AssertionError("A handler failed:\n" + self._faults[0])

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                peer, _ = self._listener.accept()
                self.connections += 1
                arguments = (peer, self.connections)
                threading.Thread(target=self._serve, args=arguments, daemon=True).start()

    def _serve(self, peer: socket.socket, connection: int) -> None:
        try:
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self._tls:
                peer = self._tls.wrap_socket(peer, server_side=True)
            with self._changed:
                self._peers.add(peer)
            self._converse(peer, connection)
        except OSError:
            pass  # The client may leave at any moment.
        except Exception:
            self._faults.append(traceback.format_exc())
        finally:
            with self._changed:
                self._peers.discard(peer)
            peer.close()

    def _converse(self, peer: socket.socket, connection: int) -> None:
        with peer.makefile("rb") as stream:
            while head := _read_head(stream):
                request = Request(self, peer, connection, head)
                request.body = stream.read(int(request.headers["Content-Length"] or 0))
                self._answer(request)
                if not request.keep_alive:
                    return

    def _answer(self, request: Request) -> None:
        with self._changed:
            self.requests.append(request)
            self._active.add(request)
            request.at_once = self.active
            self.peak = max(self.peak, self.active)
            self._changed.notify_all()
        try:
            handler = self._routes.get(request.target) or self._routes.get(request.path)
            (handler or self.fallback)(request)
        finally:
            self.release(request)


def _read_head(stream: BinaryIO) -> bytes | None:
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        line = stream.readline()
        if not line:
            return None
        head += line
    return head


@contextlib.contextmanager
def refusing_port(address: str = "127.0.0.1") -> Iterator[int]:
    """A port that refuses connections, and that nothing else can take meanwhile."""
    with socket.socket() as placeholder:
        placeholder.bind((address, 0))
        yield placeholder.getsockname()[1]
