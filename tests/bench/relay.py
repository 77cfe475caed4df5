"""A relay on loopback that makes any TCP server seem far away.

Bytes take half a round trip in each direction, and a new connection loses a whole one to its
handshake. There is no window, slow start or loss, so only the processor limits a large file's
speed. The relay is a process of its own on one event loop.
"""

import asyncio
import collections
import contextlib
import multiprocessing
import re
import socket
from collections.abc import Iterator

HOST = "127.0.0.1"
BACKLOG = 4096
PASSIVE_REPLY = re.compile(rb"^(229 .*\|\|\|)(\d+)|^(227 .*?(?:\d+,){4})(\d+),(\d+)", re.MULTILINE)
# A sender is paused while this much has arrived and its receiver has not taken it.
MOST_UNREAD = 64 << 20


class End(asyncio.Protocol):
    """One of a relayed connection's two sockets. What it reads goes to the `other`, later."""

    other: "End"

    def __init__(self, round_trip: float) -> None:
        self.round_trip = round_trip
        self.loop = asyncio.get_running_loop()
        self.transport: asyncio.Transport | None = None
        self.held_until = 0.0
        self._has_ended = False
        # Each element is a time of arrival with bytes, b"" for their end, or None for a close.
        self._under_way: collections.deque[tuple[float, bytes | None]] = collections.deque()
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        transport.set_write_buffer_limits(MOST_UNREAD, MOST_UNREAD // 2)
        self.other.deliver()

    def data_received(self, data: bytes) -> None:
        self.send(data)

    def eof_received(self) -> bool:
        self.send(b"")
        return True

    def connection_lost(self, error: Exception | None) -> None:
        self.send(None)

    def pause_writing(self) -> None:
        self.other.transport.pause_reading()

    def resume_writing(self) -> None:
        self.other.transport.resume_reading()

    def send(self, data: bytes | None) -> None:
        self._under_way.append((self.loop.time() + self.round_trip / 2, data))
        if not self._timer:
            self.deliver()

    def deliver(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        receiver = self.other.transport
        while self._under_way and receiver:
            arrival = max(self._under_way[0][0], self.held_until)
            if arrival > self.loop.time():
                self._timer = self.loop.call_at(arrival, self.deliver)
                return
            data = self._under_way.popleft()[1]
            if data is None or (not data and self.other._has_ended):
                receiver.close()
            elif not data:
                self._has_ended = True
                with contextlib.suppress(OSError):
                    receiver.write_eof()
            elif not receiver.is_closing():
                receiver.write(data)


class FtpServerEnd(End):
    """Replaces each port that the server opens for data by a port of the relay."""

    _begun_line = b""

    def data_received(self, data: bytes) -> None:
        lines, newline, self._begun_line = (self._begun_line + data).rpartition(b"\n")
        if newline:
            self.send(PASSIVE_REPLY.sub(self._relay_port, lines + newline))

    def _relay_port(self, match: re.Match[bytes]) -> bytes:
        listener = socket.create_server((HOST, 0))
        port = listener.getsockname()[1]
        target = int(match[2]) if match[1] else int(match[4]) * 256 + int(match[5])

        def accept() -> None:
            self.loop.remove_reader(listener)
            with listener:
                # A client's connect() returns at once here. It would really have waited for the
                # handshake before its next command.
                self.other.held_until = join(listener.accept()[0], target, self.round_trip, End)

        self.loop.add_reader(listener, accept)
        return match[1] + b"%d" % port if match[1] else match[3] + b"%d,%d" % divmod(port, 256)


def join(client: socket.socket, port: int, round_trip: float, kind: type[End]) -> float:
    """Connects `client` to the server, and returns the time at which the server learns of it."""
    near, far = End(round_trip), kind(round_trip)
    near.other, far.other = far, near
    loop = near.loop
    near.held_until = accepted = loop.time() + 1.5 * round_trip
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    async def connect() -> None:
        await loop.connect_accepted_socket(lambda: near, client)
        await asyncio.sleep(accepted - loop.time())
        try:
            await loop.create_connection(lambda: far, HOST, port)
        except OSError:
            near.transport.abort()

    near.connecting = loop.create_task(connect())
    return accepted


def serve(listener: socket.socket, port: int, round_trip: float, kind: type[End]) -> None:
    loop = asyncio.new_event_loop()
    loop.add_reader(listener, lambda: join(listener.accept()[0], port, round_trip, kind))
    loop.run_forever()


@contextlib.contextmanager
def relay(port: int, round_trip: float, is_ftp: bool = False) -> Iterator[int]:
    """Yields a port that leads to `port` with a round trip of so many seconds.

    With `is_ftp`, passive data connections are delayed too. That needs FTP without TLS.
    """
    with socket.create_server((HOST, 0), backlog=BACKLOG) as listener:
        arguments = (listener, port, round_trip, FtpServerEnd if is_ftp else End)
        process = multiprocessing.Process(target=serve, args=arguments, daemon=True)
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.kill()
            process.join()
