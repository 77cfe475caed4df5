"""A server that answers each request after a delay, which nginx cannot do.

It is a process of its own on one event loop, so that it costs little at 256 connections.
"""

import asyncio
import contextlib
import multiprocessing
import socket
from collections.abc import Iterator
from pathlib import Path

NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


class Connection(asyncio.Protocol):
    def __init__(self, replies: dict[bytes, bytes], delay: float) -> None:
        self._replies = replies
        self._delay = delay
        self._received = b""

    def connection_made(self, transport: asyncio.Transport) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        *heads, self._received = (self._received + data).split(b"\r\n\r\n")
        for head in heads:
            reply = self._replies.get(head.split(b" ")[1], NOT_FOUND)
            if head.startswith(b"HEAD"):
                reply = reply[:reply.index(b"\r\n\r\n") + 4]
            asyncio.get_running_loop().call_later(self._delay, self._transport.write, reply)


def format_reply(path: Path) -> bytes:
    if path.is_dir():
        names = (child.name + "/" * child.is_dir() for child in path.iterdir())
        links = "".join(f'<a href="{name}">{name}</a>\n' for name in names)
        body, kind = f"<html><title>Index of /</title>{links}</html>".encode(), b"text/html"
    else:
        body, kind = path.read_bytes(), b"application/octet-stream"
    head = b'HTTP/1.1 200 OK\r\nETag: "1"\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n'
    return head % (kind, len(body)) + body


def serve(listener: socket.socket, root: Path, delay: float) -> None:
    replies = {f"/{path.relative_to(root)}{'/' * path.is_dir()}".encode(): format_reply(path)
               for path in root.rglob("*")}
    loop = asyncio.new_event_loop()
    loop.run_until_complete(
        loop.create_server(lambda: Connection(replies, delay), sock=listener, backlog=4096)
    )
    loop.run_forever()


@contextlib.contextmanager
def distant_server(root: Path, delay: float) -> Iterator[str]:
    """Serves the files in `root`, and yields the URL to put before their names."""
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as listener:
        process = multiprocessing.Process(target=serve, args=(listener, root, delay), daemon=True)
        process.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            process.kill()
            process.join()
