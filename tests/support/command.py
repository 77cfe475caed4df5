"""Runs weir-cli for tests, in a scratch home and a clean environment.

    class Example(CommandTest):
        def test_saves(self):
            run = self.weir(self.server.add("/a.bin", b"content"))
            self.assertEqual(run.urls("Completed"), [self.server.url("/a.bin")])
            self.assert_files({"a.bin": b"content"})
"""

import json
import os
import re
import signal
import ssl
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from handlers import content, echo_content
from server import PATIENCE, Server

BUILD_DIR = Path(os.environ.get("WEIR_BUILD_DIR", Path(__file__).parents[2] / "build")).resolve()
WEIR_CLI = BUILD_DIR / "src/cli/weir-cli"

INHERITED = ("PATH", "LD_LIBRARY_PATH", "GIO_MODULE_DIR", "MALLOC_PERTURB_",
             "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS")
COMPLAINT = re.compile(r"(WARNING|CRITICAL|ERROR) \*\*|Sanitizer|runtime error:|Bail out!")
LOG_LINE = re.compile(
    r"(\d\d:\d\d:\d\d\.\d{3}) - (Downloading|Completed|Retrying|Failed|Timed out|Cancelled|Skipped)"
    r" (.+?)(?:: (.*))?"
)

Argument = str | int | float | Path


class LogLine(NamedTuple):
    time: str
    verb: str
    url: str
    reason: str | None


def clean_environment(home: Path) -> dict[str, str]:
    """An environment with no proxy, session bus or files of the person who runs the tests."""
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        "HOME": str(home),
        "TMPDIR": str(home),
        "XDG_CACHE_HOME": str(home / ".cache"),
        "XDG_CONFIG_HOME": str(home / ".config"),
        "XDG_DATA_HOME": str(home / ".local/share"),
        "XDG_STATE_HOME": str(home / ".local/state"),
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        "G_DEBUG": "fatal-warnings",
        "G_SLICE": "always-malloc",
        "GIO_USE_VFS": "local",
        "GSETTINGS_BACKEND": "memory",
        "LC_ALL": "C.UTF-8",
    }


def wait_until(condition: Callable[[], object], what: str = "a condition") -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited in vain for {what}")
        time.sleep(0.02)


def flip_a_bit(path: Path) -> None:
    """Changes a file, but neither its size nor its time."""
    before, body = path.stat(), path.read_bytes()
    path.write_bytes(bytes([body[0] ^ 1]) + body[1:])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def list_downloads(folder: Path) -> list[str]:
    """The names in a folder, apart from its record."""
    return [name for name in os.listdir(folder) if name != ".weir"]


def read_tree(folder: Path) -> dict[str, bytes]:
    """Every regular file below a folder, by relative path, apart from the folder's record."""
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()
             and ".weir" not in path.relative_to(folder).parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


class Run:
    """One process. Its output goes to files, and can be read while it runs."""

    def __init__(self, command: Sequence[Argument], scratch: Path, **popen: Any) -> None:
        self._output = Path(tempfile.mkdtemp(dir=scratch, prefix="run-"))
        with open(self._output / "out", "wb") as out, open(self._output / "err", "wb") as err:
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
            self.process = subprocess.Popen(list(map(str, command)), **{**streams, **popen})

    def __str__(self) -> str:
        return f"\n--- stdout\n{self.stdout[-3000:]}--- stderr\n{self.stderr[-6000:]}"

    @property
    def status(self) -> int | None:
        return self.process.poll()

    @property
    def stdout(self) -> str:
        return (self._output / "out").read_bytes().decode(errors="backslashreplace")

    @property
    def stderr(self) -> str:
        return (self._output / "err").read_bytes().decode(errors="backslashreplace")

    def log(self, verb: str | None = None) -> list[LogLine]:
        """The log lines about downloads so far: all, or those with this verb."""
        matches = map(LOG_LINE.fullmatch, self._whole_lines())
        return [LogLine(*match.groups()) for match in matches if match and verb in (None, match[2])]

    def urls(self, verb: str) -> list[str]:
        return [line.url for line in self.log(verb)]

    def reasons(self, verb: str) -> dict[str, str]:
        """The last reason given with this verb, by URL."""
        return {line.url: line.reason or "" for line in self.log(verb)}

    def events(self, kind: str | None = None) -> list[dict[str, Any]]:
        """The events of --json so far: all, or those of this kind."""
        events = map(json.loads, self._whole_lines())
        return [event for event in events if kind in (None, event["event"])]

    def wait_for(self, condition: Callable[[], object]) -> None:
        """Wait for something that must happen before the process ends."""
        wait_until(lambda: self.status is not None or condition(), "the command")
        if not condition():
            raise AssertionError(f"The command ended too early, with {self.status}{self}")

    def wait(self, status: int | None = 0, timeout: float = PATIENCE) -> "Run":
        """Wait for the end, and check the exit status unless it is None."""
        try:
            self.process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"The command did not end{self}") from None
        if COMPLAINT.search(self.stderr):
            raise AssertionError(f"GLib or a sanitizer complained{self}")
        if self.status != status and (status is not None or self.process.returncode < 0):
            raise AssertionError(f"Exit status {self.status}, not {status}{self}")
        return self

    def peak_memory(self) -> int:
        with open(f"/proc/{self.process.pid}/status") as lines:
            return next(int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM"))

    def kill(self) -> "Run":
        self.process.kill()
        return self.wait(-signal.SIGKILL)

    def dispose(self) -> None:
        self.process.kill()
        self.process.wait()

    def _whole_lines(self) -> list[str]:
        return self.stdout.split("\n")[:-1]


class CommandTest(unittest.TestCase):
    """Gives each test a `server`, a `home`, and a `folder` in which the command runs."""

    maxDiff = 2000

    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weir-")))
        self.home = self.scratch / "home"
        self.folder = self.scratch / "files"
        self.home.mkdir()
        self.folder.mkdir()
        self.environment = clean_environment(self.home)
        self.server = self.serve()
        self.add_sanitizer_option("fast_unwind_on_malloc=1")

    def add_sanitizer_option(self, option: str) -> None:
        self.environment["ASAN_OPTIONS"] = f"{self.environment.get('ASAN_OPTIONS', '')}:{option}"

    def record_whole_stacks(self) -> None:
        """To trace a leak, or to match leaks.supp. It makes a run many times slower."""
        self.add_sanitizer_option("fast_unwind_on_malloc=0")

    def serve(self, address: str = "127.0.0.1", tls: ssl.SSLContext | None = None) -> Server:
        """Another server, which stops with the test."""
        return self.enterContext(Server(address, tls))

    def write(self, name: str, data: str | bytes) -> Path:
        """Write a file outside the download folder."""
        path = self.scratch / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def write_list(self, urls: Iterable[str], name: str = "list.txt") -> Path:
        return self.write(name, "".join(f"{url}\n" for url in urls))

    def publish(
        self, count: int, prefix: str = "file", server: Server | None = None
    ) -> tuple[list[str], dict[str, bytes]]:
        """Have a server answer for this many files. Returns their URLs, and the files by name.

        The server's `fallback` answers, so that a test can wrap it, or route some files elsewhere.
        """
        server = server or self.server
        server.fallback = echo_content
        names = [f"{prefix}{number}.bin" for number in range(count)]
        urls = [server.url(f"/{name}") for name in names]
        return urls, {name: content(f"/{name}") for name in names}

    def spawn(
        self, command: Sequence[Argument], env: Mapping[str, str] | None = None, **popen: Any
    ) -> Run:
        """Start any program as the command would be started; `env` adds to the environment."""
        settings = {"cwd": self.folder, "env": {**self.environment, **(env or {})}, **popen}
        run = Run(command, self.scratch, **settings)
        self.addCleanup(run.dispose)
        return run

    def start(self, *arguments: Argument, **settings: Any) -> Run:
        """Start weir-cli and leave it running."""
        return self.spawn([WEIR_CLI, *arguments], **settings)

    def weir(
        self,
        *arguments: Argument,
        status: int | None = 0,
        stdin: str | bytes = b"",
        **settings: Any,
    ) -> Run:
        """Run weir-cli to its end, and check its exit status unless that is None."""
        with open(self.write("stdin", stdin), "rb") as stream:
            return self.start(*arguments, stdin=stream, **settings).wait(status)

    def wait_for_part(self, run: Run, name: str, size: int) -> None:
        part = self.folder / f"{name}.part"
        run.wait_for(lambda: part.exists() and part.stat().st_size >= size)

    def files(self) -> dict[str, bytes]:
        return read_tree(self.folder)

    def assert_files(self, expected: Mapping[str, bytes]) -> None:
        """The download folder holds exactly these files, with these bytes."""
        found = self.files()
        self.assertEqual(sorted(found), sorted(expected))
        for name, body in expected.items():
            if found[name] != body:
                offset = len(os.path.commonprefix([found[name], body]))
                self.fail(f"{name} has {len(found[name])} of {len(body)} bytes, and is wrong from "
                          f"byte {offset}: {found[name][offset:offset + 40]!r}")
