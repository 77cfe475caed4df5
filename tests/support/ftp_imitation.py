"""An FTP server on loopback, for faults that no real server can be made to show."""

import contextlib
import socket
import socketserver
import threading
from collections.abc import Callable, Mapping

Listing = Callable[[bytes], tuple[bytes, str | None]]


class Session(socketserver.StreamRequestHandler):
    server: "FtpImitation"
    port: socket.socket

    def say(self, reply: str) -> None:
        self.wfile.write(f"{reply}\r\n".encode())

    def open_port(self, state: str) -> int:
        self.port = self.sockets.enter_context(socket.socket())
        self.port.bind(("127.0.0.1", 0))
        if state != "refused":
            self.port.listen(0)
        # Linux drops the packets for a port whose backlog is full, as a firewall does.
        if state == "dropped":
            self.sockets.enter_context(socket.create_connection(self.port.getsockname()))
        return self.port.getsockname()[1]

    def send(self, body: bytes, closing: str | None) -> None:
        self.say("150 Here it comes")
        with self.port.accept()[0] as data:
            data.sendall(body)
        if closing is None:
            self.request.shutdown(socket.SHUT_RDWR)
        else:
            self.say(closing)

    def answer(self, verb: str, name: str) -> None:
        files = self.server.files
        if verb == "EPSV":
            self.say(f"229 Passive (|||{self.open_port(self.server.epsv_port)}|)")
        elif verb == "PASV":
            self.say("227 Passive (127,0,0,1,%d,%d)" % divmod(self.open_port("open"), 256))
        elif verb == "MLSD":
            self.send(*self.server.listing("".join(
                f"type=file;size={len(body)}; {key}\r\n" for key, body in files.items()).encode()))
        elif verb in ("SIZE", "RETR") and name not in files:
            self.say("550 No such file")
        elif verb == "RETR":
            self.send(files[name], "226 Done")
        else:
            self.say({"USER": "230 Welcome", "PWD": '257 "/"', "CWD": "250 Yes", "TYPE": "200 Yes",
                      "SIZE": f"213 {len(files.get(name, b''))}", "REST": "350 Yes"}
                     .get(verb, "500 Unknown"))

    def handle(self) -> None:
        with contextlib.suppress(OSError), contextlib.ExitStack() as self.sockets:
            self.say("220 Ready")
            for line in self.rfile:
                verb, _, name = line.decode().strip().partition(" ")
                self.server.verbs.append(verb)
                self.answer(verb, name.rpartition("/")[2])


class FtpImitation(socketserver.ThreadingTCPServer):
    """Every folder holds the `files`.

    `listing` turns the honest lines into those that are sent and the closing reply, which is None
    to hang up. `epsv_port` is "open", "refused" or "dropped".
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__(("127.0.0.1", 0), Session)
        self.files = files
        self.listing: Listing = lambda lines: (lines, "226 Done")
        self.epsv_port = "open"
        self.verbs: list[str] = []

    def url(self, path: str) -> str:
        return f"ftp://127.0.0.1:{self.server_address[1]}/{path}"

    def __enter__(self) -> "FtpImitation":
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()
