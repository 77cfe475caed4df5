"""Apache, three FTP servers and MinIO of one's own, on loopback. Each serves its `root`."""

import contextlib
import grp
import os
import pwd
import shutil
import signal
import socket
import subprocess
import threading
from collections.abc import Mapping
from pathlib import Path

from certs import Authority
from command import wait_until


def find(program: str) -> str | None:
    return shutil.which(program, path=os.environ.get("PATH", os.defpath) + ":/usr/sbin")


def plant(root: Path, files: Mapping[str, bytes]) -> None:
    for name, body in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(body)


class RealServer:
    program = scheme = ""
    environment: dict[str, str] = {}

    def __init__(self, folder: Path, settings: str = "") -> None:
        self.folder = folder
        self.root = folder / "root"
        self.root.mkdir(parents=True)
        self.settings = settings
        self.user = pwd.getpwuid(os.getuid() or 65534)
        self.group = grp.getgrgid(self.user.pw_gid).gr_name
        folder.parent.chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def arguments(self) -> list[str]:
        raise NotImplementedError

    def write_config(self, text: str) -> str:
        lines = (line.strip() for line in f"{text}\n{self.settings}".splitlines())
        (self.folder / "config").write_text("".join(f"{line}\n" for line in lines if line))
        return str(self.folder / "config")

    def url(self, path: str = "") -> str:
        return f"{self.scheme}://127.0.0.1:{self.port}/{path}"

    def _listens(self) -> bool:
        return f"0100007F:{self.port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text()

    def __enter__(self) -> "RealServer":
        with open(self.folder / "output", "wb") as output:
            self._process = subprocess.Popen(
                [find(self.program) or self.program, *self.arguments()], start_new_session=True,
                stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                env={**os.environ, **self.environment})
        wait_until(lambda: self._listens() or self._process.poll() is not None, self.program)
        if not self._listens():
            raise RuntimeError((self.folder / "output").read_text())
        return self

    def __exit__(self, *exception: object) -> None:
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


class Apache(RealServer):
    program, scheme = "apache2", "http"

    def arguments(self) -> list[str]:
        modules = Path(find("apache2") or "").parents[1] / "lib/apache2/modules"
        loads = (f"LoadModule {name}_module {modules}/mod_{name}.so"
                 for name in ("mpm_event", "authz_core", "dir", "autoindex"))
        return ["-X", "-f", self.write_config("\n".join(loads) + f"""
            ServerName localhost
            ServerRoot {self.folder}
            PidFile pid
            ErrorLog output
            User {self.user.pw_name}
            Group {self.group}
            Listen 127.0.0.1:{self.port}
            DocumentRoot {self.root}
            Options Indexes FollowSymLinks""")]


class Vsftpd(RealServer):
    """It knows no MLSD. Without a chroot, paths begin at the folder that a login starts in."""

    program, scheme = "vsftpd", "ftp"

    def require_tls(self, implicit: bool = False) -> Path:
        """Returns the CA certificate."""
        authority = Authority(self.folder)
        identity = authority.issue(kind="rsa:2048")
        self.settings += f"""
            ssl_enable=YES
            allow_anon_ssl=YES
            force_anon_logins_ssl=YES
            force_anon_data_ssl=YES
            implicit_ssl={"YES" if implicit else "NO"}
            rsa_cert_file={identity.chain}
            rsa_private_key_file={identity.key}"""
        return authority.certificate

    def arguments(self) -> list[str]:
        return [self.write_config(f"""
            listen=YES
            listen_address=127.0.0.1
            listen_port={self.port}
            run_as_launching_user=YES
            seccomp_sandbox=NO
            isolate=NO
            isolate_network=NO
            anonymous_enable=YES
            ftp_username={self.user.pw_name}
            anon_root={self.root}
            xferlog_enable=YES
            log_ftp_protocol=YES
            vsftpd_log_file={self.folder}/log""")]

    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")


class Proftpd(RealServer):
    """It lets in only ann, with the password "p@ss word"."""

    program, scheme = "proftpd", "ftp"

    def arguments(self) -> list[str]:
        hashed = subprocess.check_output(["openssl", "passwd", "-6", "p@ss word"], text=True)
        users = self.folder / "users"
        users.write_text(f"ann:{hashed.strip()}:{self.user.pw_uid}:{self.user.pw_gid}:"
                         f":{self.root}:/bin/sh\n")
        users.chmod(0o400)
        return ["--nodaemon", "--config", self.write_config(f"""
            DefaultAddress 127.0.0.1
            SocketBindTight on
            Port {self.port}
            UseIPv6 off
            UseReverseDNS off
            User {self.user.pw_name}
            Group {self.group}
            PidFile {self.folder}/pid
            ScoreboardFile {self.folder}/scoreboard
            DelayEngine off
            WtmpLog off
            AuthOrder mod_auth_file.c
            AuthUserFile {users}
            RequireValidShell off
            UseFtpUsers off
            ExtendedLog {self.folder}/log ALL""")]

    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")


class PureFtpd(RealServer):
    """It runs only as root. It lets in any name and password, and lists 10,000 names at most."""

    program, scheme = "pure-ftpd", "ftp"
    is_usable = find("pure-ftpd") is not None and os.geteuid() == 0

    def url(self, path: str = "") -> str:
        return super().url(path).replace("//", "//ann:secret@")

    def arguments(self) -> list[str]:
        return ["--bind", f"127.0.0.1,{self.port}", "--login", f"extauth:{self.folder}/logins",
                "--pidfile", f"{self.folder}/pid", "--syslogfacility", "none", "--dontresolve",
                "--noanonymous", "--chrooteveryone", *self.settings.split()]

    def _let_in(self) -> None:
        verdict = f"auth_ok:1\nuid:{self.user.pw_uid}\ngid:{self.user.pw_gid}\ndir:{self.root}\n"
        with contextlib.suppress(OSError):
            while True:
                with self._logins.accept()[0] as asker, asker.makefile() as lines:
                    while lines.readline() not in ("end\n", ""):
                        pass
                    asker.sendall(f"{verdict}end\n".encode())

    def __enter__(self) -> RealServer:
        self._logins = socket.create_server(str(self.folder / "logins"), family=socket.AF_UNIX)
        threading.Thread(target=self._let_in, daemon=True).start()
        return super().__enter__()

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self._logins.shutdown(socket.SHUT_RDWR)
        self._logins.close()


class Minio(RealServer):
    program, scheme = "minio", "http"
    key = "weir-test-key"
    environment = {"MINIO_ROOT_USER": key, "MINIO_ROOT_PASSWORD": key, "MINIO_UPDATE": "off",
                   "MINIO_BROWSER": "off", "MINIO_CI_CD": "on", "MINIO_API_ODIRECT": "off"}

    def arguments(self) -> list[str]:
        return ["server", "--certs-dir", str(self.folder / "certs"),
                "--address", f"127.0.0.1:{self.port}", str(self.root)]
