"""An nginx of one's own on loopback, for runs that need a real and fast server."""

import os
import shutil
import socket
import subprocess
from collections.abc import Sequence
from pathlib import Path

from certs import Authority
from command import wait_until

NGINX = shutil.which("nginx", path=os.environ.get("PATH", os.defpath) + ":/usr/sbin")

CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{ worker_connections 16384; }}
http {{
  access_log off;
  client_body_temp_path temp;
  fastcgi_temp_path temp;
  proxy_temp_path temp;
  scgi_temp_path temp;
  uwsgi_temp_path temp;
  default_type application/octet-stream;
  keepalive_requests 10000000;
  sendfile on;
  tcp_nopush on;
  {zones}
  server {{
    {listen}
    listen 127.0.0.1:{https_port} ssl backlog=4096;
    ssl_protocols TLSv1.2 TLSv1.3;
    ssl_certificate "{chain}";
    ssl_certificate_key "{key}";
    root "{root}";
    {settings}
  }}
}}
"""


class Nginx:
    """Serves `root` over http on each of `addresses`, and over https on 127.0.0.1."""

    def __init__(
        self,
        folder: Path,
        addresses: Sequence[str] = ("127.0.0.1",),
        settings: str = "",
        zones: str = "",
    ) -> None:
        self.root = folder / "root"
        self.root.mkdir(parents=True)
        authority = Authority(folder)
        self.ca_certificate = authority.certificate
        self._folder = folder
        self._reservations = {"http": _reserve_port(), "https": _reserve_port()}
        config = CONFIG.format(
            listen="".join(f"listen {address}:{self.port('http')} backlog=4096;\n"
                           for address in addresses),
            https_port=self.port("https"),
            root=self.root,
            settings=settings,
            zones=zones,
            **authority.issue()._asdict(),
        )
        (folder / "nginx.conf").write_text(config)

    def __enter__(self) -> "Nginx":
        self.start()
        return self

    def start(self) -> None:
        log = self._folder / "error.log"
        command = [NGINX or "nginx", "-p", str(self._folder), "-c", "nginx.conf", "-e", str(log)]
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        pid_file = self._folder / "nginx.pid"
        wait_until(lambda: pid_file.exists() or self._process.poll() is not None, "nginx")
        if not pid_file.exists():
            raise RuntimeError(f"nginx did not start: {log.read_text()}")

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        (self._folder / "nginx.pid").unlink(missing_ok=True)

    def __exit__(self, *exception: object) -> None:
        self.stop()
        for reservation in self._reservations.values():
            reservation.close()

    def port(self, scheme: str) -> int:
        return self._reservations[scheme].getsockname()[1]

    def url(self, name: str, scheme: str = "http", address: str = "127.0.0.1") -> str:
        return f"{scheme}://{address}:{self.port(scheme)}/{name}"


def _reserve_port() -> socket.socket:
    """Bound but not listening: nginx can share the port, and the kernel hands it to nobody else."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation
