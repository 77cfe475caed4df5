"""OpenSSH's server on loopback, and a client that reads none of the tester's own files.

The server never runs as root. nss_wrapper gives it one user, ann, whose home is `root`. ssh finds
its files by the system's user database and not by HOME, so a script on PATH names others.
"""

import os
import shutil
import subprocess
from pathlib import Path

from real_servers import RealServer, find

PASSWORD = "p@ss wörd\x15"
NSS_WRAPPER = next((path for pattern in ("lib*/libnss_wrapper.so", "lib/*/libnss_wrapper.so")
                    for path in Path("/usr").glob(pattern)), None)


def make_key(path: Path, passphrase: str = "", kind: str = "ed25519") -> str:
    """Returns the public key."""
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", passphrase, "-C", "", "-f", path],
                   check=True)
    return Path(f"{path}.pub").read_text().strip()


class Sshd(RealServer):
    """The client knows the host key and has a key that is let in, until a test changes that."""

    program, scheme = "setpriv", "sftp"
    is_usable = all((find("sshd"), find("ssh"), NSS_WRAPPER))

    def __init__(self, folder: Path, settings: str = "", passphrase: str = "") -> None:
        super().__init__(folder, settings)
        self.host_key = make_key(folder / "host")
        os.chown(folder / "host", self.user.pw_uid, -1)
        (folder / "authorized").write_text(make_key(folder / "key", passphrase))
        self.known_hosts = folder / "known_hosts"
        self.trust(self.host_key)

        hashed = subprocess.check_output(["openssl", "passwd", "-6", PASSWORD], text=True).strip()
        (folder / "passwd").write_text(
            f"ann:{hashed}:{self.user.pw_uid}:{self.user.pw_gid}::{self.root}:/bin/sh\n")
        (folder / "group").write_text(f"ann:x:{self.user.pw_gid}:\n")
        self.environment = {"LD_PRELOAD": str(NSS_WRAPPER),
                            "NSS_WRAPPER_PASSWD": str(folder / "passwd"),
                            "NSS_WRAPPER_GROUP": str(folder / "group")}

        self.configure_client()
        (folder / "bin").mkdir()
        (folder / "bin/ssh").write_text(
            f'#!/bin/sh\n{{ echo "$$ $*"; env; }} >>{folder}/starts\n'
            f'exec {find("ssh")} -F {folder}/client "$@"\n')
        (folder / "bin/ssh").chmod(0o755)
        (folder / "starts").touch()
        self.client_environment = {"PATH": f"{folder}/bin:{os.environ['PATH']}"}

    def trust(self, key: str) -> None:
        self.known_hosts.write_text(f"[127.0.0.1]:{self.port} {key}\n" if key else "")

    def configure_client(self, text: str = "") -> None:
        (self.folder / "client").write_text(f"""{text}
            Host *
            User ann
            IdentityFile {self.folder}/key
            IdentitiesOnly yes
            IdentityAgent none
            KexAlgorithms curve25519-sha256
            UserKnownHostsFile {self.known_hosts}
            GlobalKnownHostsFile /dev/null
            """)

    def url(self, path: str = "", login: str = "") -> str:
        return f"sftp://{login}127.0.0.1:{self.port}/~/{path}"

    def arguments(self) -> list[str]:
        # The server's user may be unable to reach the checkout.
        program = shutil.copy(find("sshd") or "sshd", self.folder)
        user = [f"--reuid={self.user.pw_uid}", f"--regid={self.user.pw_gid}", "--clear-groups"]
        subsystem = "" if "Subsystem" in self.settings else "Subsystem sftp internal-sftp"
        return [*(user if os.getuid() == 0 else []), program, "-D", "-e", "-f",
                self.write_config(f"""
                    ListenAddress 127.0.0.1:{self.port}
                    HostKey {self.folder}/host
                    AuthorizedKeysFile {self.folder}/authorized
                    PidFile none
                    StrictModes no
                    {subsystem}""")]

    def log(self) -> str:
        return (self.folder / "output").read_text(errors="replace")

    def starts(self) -> str:
        """The process id, the arguments and the environment of each ssh so far."""
        return (self.folder / "starts").read_text(errors="replace")

    def connections(self) -> list[int]:
        """The process id of each ssh so far that was to connect."""
        return [int(line.split()[0]) for line in self.starts().splitlines()
                if line.endswith(" sftp") and " -G " not in line]
