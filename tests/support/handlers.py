"""Ready-made handlers for server.py, and content to serve."""

import hashlib
import itertools
import random
import re
import threading
import time
from collections.abc import Callable

from server import Handler, Headers, Request

LAST_MODIFIED = "Tue, 05 Mar 2019 12:30:45 GMT"


def content(seed: object, size: int = 2000) -> bytes:
    """Bytes that depend on the seed alone, and differ at every offset."""
    return random.Random(str(seed)).randbytes(size)


class File:
    """A file as a correct server sends it: ETag, Last-Modified, Range and If-Range."""

    def __init__(self, body: bytes, headers: Headers | None = None) -> None:
        self.body = body
        self.headers: Headers = {
            "Content-Type": "application/octet-stream",
            "Accept-Ranges": "bytes",
            "ETag": f'"{hashlib.sha256(body).hexdigest()[:16]}"',
            "Last-Modified": LAST_MODIFIED,
            **(headers or {}),
        }

    def __call__(self, request: Request) -> None:
        request.reply(*self.answer(request))

    def answer(self, request: Request) -> tuple[int, bytes, Headers]:
        """The status, body and headers that this request deserves."""
        wanted = requested_range(request)
        if wanted is None or not self._is_current(request.headers["If-Range"]):
            return 200, self.body, self.headers
        return self.part(*wanted)

    def part(self, start: int, last: int | None = None) -> tuple[int, bytes, Headers]:
        size = len(self.body)
        if start >= size:
            return 416, b"", {**self.headers, "Content-Range": f"bytes */{size}"}
        last = size - 1 if last is None else min(last, size - 1)
        headers = {**self.headers, "Content-Range": f"bytes {start}-{last}/{size}"}
        return 206, self.body[start:last + 1], headers

    def begin(self, request: Request, count: int) -> bytes:
        """Send the head and the first bytes of the right answer, and return the rest."""
        code, body, headers = self.answer(request)
        request.head(code, {"Content-Length": len(body), **headers})
        request.write(body[:count])
        return body[count:]

    def cut(self, count: int) -> Handler:
        """A handler that closes the connection after this many bytes of the body."""

        def handler(request: Request) -> None:
            self.begin(request, count)
            request.close()

        return handler

    def stalled(self, count: int) -> Handler:
        """A handler that falls silent after this many bytes of the body."""

        def handler(request: Request) -> None:
            self.begin(request, count)
            request.stall()

        return handler

    def held(self, count: int, gate: threading.Event) -> Handler:
        """A handler that sends this many bytes of the body, and the rest once the gate opens."""

        def handler(request: Request) -> None:
            rest = self.begin(request, count)
            request.hold(gate)
            request.finish(rest)

        return handler

    def _is_current(self, validator: str | None) -> bool:
        if validator is None:
            return True
        is_weak = validator.startswith("W/")
        return not is_weak and validator in (self.headers["ETag"], self.headers["Last-Modified"])


class Pace:
    """Bytes a second, shared by whoever sends through it."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self.sent = 0
        self._due = 0.0
        self._lock = threading.Lock()

    def send(self, request: Request, body: bytes, step: int = 32768) -> None:
        view = memoryview(body)
        for start in range(0, len(body), step):
            chunk = view[start:start + step]
            with self._lock:
                # A late timer is made up for, and an idle link saves nothing up.
                due = self._due = max(self._due, time.monotonic() - 0.01) + len(chunk) / self.rate
                self.sent += len(chunk)
            time.sleep(max(due - time.monotonic(), 0))
            (request.finish if start + step >= len(body) else request.write)(chunk)


def paced(file: File, choose: Callable[[Request], Pace]) -> Handler:
    return lambda request: choose(request).send(request, file.begin(request, 0))


def requested_range(request: Request) -> tuple[int, int | None] | None:
    """The first and last byte that the Range header asks for."""
    match = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))
    return (int(match[1]), int(match[2]) if match[2] else None) if match else None


def status(code: int, headers: Headers | None = None, body: bytes = b"An error page") -> Handler:
    return lambda request: request.reply(code, body, headers)


def redirect(location: str, code: int = 302, headers: Headers | None = None) -> Handler:
    return status(code, {"Location": location, **(headers or {})}, b"Moved")


def in_turn(*handlers: Handler) -> Handler:
    """Each handler answers one request, and the last all that follow."""
    turns = itertools.chain(handlers, itertools.repeat(handlers[-1]))
    return lambda request: next(turns)(request)


def held(gate: threading.Event, handler: Handler) -> Handler:
    """Answers once the gate is open."""

    def wait_and_answer(request: Request) -> None:
        request.hold(gate)
        handler(request)

    return wait_and_answer


def delayed(seconds: float, handler: Handler) -> Handler:
    def sleep_and_answer(request: Request) -> None:
        time.sleep(seconds)
        handler(request)

    return sleep_and_answer


def echo_content(request: Request) -> None:
    """Answers any target with content(target); a fallback for lists of any length."""
    request.reply(200, content(request.target))
