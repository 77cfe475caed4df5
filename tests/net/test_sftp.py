"""Files and trees over SFTP, against OpenSSH's server, and an imitation for faults."""

import os
import random
import shutil
import signal
import sys
import time
import unittest
from pathlib import Path

from command import CommandTest, read_tree, wait_until
from handlers import content
from real_servers import plant
from sshd import Sshd

ODD = ["a b.nc", "100%.csv", "%41.nc", "a#b+c.nc", "été & hiver.nc", "-oProxyCommand=x", "~/a",
       "$(id);'x'.nc", "a@b/c/d.nc", "[1].nc"]
TREE = {**{f"t/{name}": content(name, 70000) for name in ODD}, "t/empty": b"",
        **{f"t/many/{n}.nc": content(n, 100) for n in range(130)}}
LARGE = content("large", 12 << 20)
LONG_AGO = (1e9, 1e9)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@unittest.skipUnless(Sshd.is_usable, "OpenSSH or nss_wrapper is not installed")
class Sftp(CommandTest):
    def serve_files(self, files, settings=""):
        self.sshd = self.enterContext(Sshd(self.scratch / "sshd", settings))
        self.environment.update(self.sshd.client_environment)
        self.root = self.sshd.root
        plant(self.root, files)
        for name in files:
            os.utime(self.root / name, LONG_AGO)

    def start_slowly(self, *options):
        self.serve_files({"large.bin": LARGE})
        run = self.start(self.sshd.url("large.bin"), "--limit-rate", "1M", "--split", 1, *options)
        self.wait_for_part(run, "large.bin", 200000)
        return run

    def test_a_tree_arrives_over_one_connection_and_is_updated_from_its_record(self):
        self.serve_files(TREE)
        self.sshd.configure_client("User nobody")
        self.weir("-r", self.sshd.url("t", "ann@"), "-j", 32)
        self.assert_files(TREE)
        self.assertEqual(len(self.sshd.connections()), 1)
        self.assertEqual((self.folder / "t/a b.nc").stat().st_mtime, LONG_AGO[1])

        later = {"t/a b.nc": TREE["t/a b.nc"][::-1], "t/new/n.nc": b"new"}
        plant(self.root, later)
        (self.root / "t/many/7.nc").unlink()
        shutil.rmtree(self.home / ".local")
        run = self.weir("--update")
        self.assertIn(f"1 new, 1 changed, 1 gone, {len(TREE) - 2} unchanged", run.stderr)
        self.assertEqual(len(run.urls("Downloading")), 2)
        self.assert_files({**TREE, **later})

    def test_a_second_change_within_one_second_is_found(self):
        self.serve_files({"t/a.nc": b"first"})
        second = int(time.time()) + 1
        os.utime(self.root / "t/a.nc", (second, second))
        self.weir("-r", self.sshd.url("t/"))
        if time.time() >= second + 2:
            self.skipTest("the machine is too slow to fetch a file while it is new")
        plant(self.root, {"t/a.nc": b"other"})
        os.utime(self.root / "t/a.nc", (second, second))
        self.weir("--update")
        self.assert_files({"t/a.nc": b"other"})

    def test_names_that_cannot_be_saved_as_they_are(self):
        names = ["a\nb", "a?b", "a\\b", "*", " ", "...", os.fsdecode(b"caf\xe9"), "\x1b[2J"]
        self.serve_files({f"t/{name}": content(n) for n, name in enumerate(names)})
        run = self.weir("-r", f"sftp://127.0.0.1:{self.sshd.port}{self.root}/t/")
        self.assertCountEqual(self.files().values(), map(content, range(len(names))))
        self.assertNotIn("\x1b", run.stdout + run.stderr)

    def test_links_are_followed_and_loops_are_not(self):
        self.serve_files({"t/a/1": b"1", "t/b/2": b"2", "outside/3": b"3"})
        for link, target in {"a/to-b": "../b", "b/to-a": "../a", "a/up": "..", "self": ".",
                             "out": "../outside", "file": "a/1", "dangling": "nothing",
                             "knot": "knot", "b/root": "/"}.items():
            (self.root / "t" / link).symlink_to(target)
        os.mkfifo(self.root / "t/b/pipe")
        self.weir("-r", self.sshd.url("t/"))
        self.assert_files({"t/a/1": b"1", "t/b/2": b"2", "t/a/to-b/2": b"2", "t/b/to-a/1": b"1",
                           "t/out/3": b"3", "t/file": b"1"})

    def test_a_folder_that_cannot_be_read_fails_and_its_files_are_not_gone(self):
        files = {"t/a": b"a", "t/shut/b": b"b", "t/no-entry/c": b"c"}
        self.serve_files({**files, "hidden/d": b"d"})
        (self.root / "t/link").symlink_to("../hidden/d")
        self.weir("-r", self.sshd.url("t/"))
        for name, mode in ("t/shut", 0), ("t/no-entry", 0o444), ("hidden", 0):
            (self.root / name).chmod(mode)
            run = self.weir("-r", self.sshd.url("t/"), "--update", "--json", status=1)
            (self.root / name).chmod(0o755)
            summary = run.events("summary")[0]
            self.assertEqual((summary["complete"], summary["gone"]), (False, 0), name)
        self.assert_files({**files, "t/link": b"d"})

    def test_what_is_no_file_fails_with_its_reason_and_holds_up_nothing(self):
        self.serve_files({"a.nc": b"a", "d/b.nc": b"b", "secret.nc": b"s"})
        (self.root / "secret.nc").chmod(0)
        os.mkfifo(self.root / "pipe")
        reasons = {"pipe": "a pipe", "none.nc": "No such file", "secret.nc": "Permission denied",
                   "d": "a folder", "q?x": "%3F"}
        run = self.weir(*map(self.sshd.url, [*reasons, "a.nc"]), status=1)
        os.close(os.open(self.root / "pipe", os.O_RDWR))
        for name, reason in reasons.items():
            self.assertIn(reason, run.reasons("Failed")[self.sshd.url(name)])
        self.assert_files({"a.nc": b"a"})
        self.assertIn("whose files -r", self.weir(self.sshd.url("d/"), status=None).stderr)
        self.weir("-r", self.sshd.url("d/b.nc"))
        self.assert_files({"a.nc": b"a", "b.nc": b"b"})

    def test_it_resumes_and_leaves_no_ssh_behind(self):
        run = self.start_slowly()
        run.process.send_signal(signal.SIGINT)
        run.wait(130)
        summary = self.weir(self.sshd.url("large.bin"), "--json").events("summary")[0]
        self.assertLess(summary["bytes"], len(LARGE) - 190000)
        self.assert_files({"large.bin": LARGE})
        wait_until(lambda: not any(map(is_running, self.sshd.connections())), "ssh to end")

    def test_but_not_a_file_that_has_changed(self):
        self.start_slowly().kill()
        plant(self.root, {"large.bin": LARGE[::-1]})
        self.weir(self.sshd.url("large.bin"))
        self.assert_files({"large.bin": LARGE[::-1]})

    def test_a_file_that_is_rewritten_while_it_is_read_is_fetched_again(self):
        self.serve_files({"large.bin": LARGE})
        run = self.start(self.sshd.url("large.bin"), "--limit-rate", "10M", "--split", 1)
        self.wait_for_part(run, "large.bin", 1)
        run.process.send_signal(signal.SIGSTOP)
        plant(self.root, {"large.bin": LARGE[::-1]})
        run.process.send_signal(signal.SIGCONT)
        run.wait()
        self.assert_files({"large.bin": LARGE[::-1]})

    def test_a_lost_connection_is_made_again(self):
        self.serve_files({"large.bin": LARGE})
        run = self.start(self.sshd.url("large.bin"), "--limit-rate", "10M", "--split", 1)
        self.wait_for_part(run, "large.bin", 1)
        os.kill(self.sshd.connections()[0], signal.SIGKILL)
        self.assertEqual(len(run.wait().log("Retrying")), 1)
        self.assert_files({"large.bin": LARGE})

    def test_large_files_get_connections_of_their_own_up_to_a_limit(self):
        files = {f"t/{n}.bin": LARGE[n:5 << 20] for n in range(12)}
        self.serve_files(files)
        run = self.weir("-r", self.sshd.url("t/"), "-j", 12)
        self.assert_files(files)
        self.assertEqual(run.log("Retrying"), [])
        self.assertIn(len(self.sshd.connections()), range(2, 9))

    def test_a_server_that_allows_one_connection_serves_all_files(self):
        files = {f"t/{n}.bin": LARGE[n:5 << 20] for n in range(4)}
        self.serve_files(files)
        ssh = self.sshd.folder / "bin/ssh"
        ssh.write_text(ssh.read_text().replace("exec", "mkdir ../once || exit 255\nexec"))
        self.weir("-r", self.sshd.url("t/"), "-j", 4, "--retries", 0)
        self.assert_files(files)

    def test_a_slow_file_is_split(self):
        self.serve_files({"large.bin": LARGE * 2})
        slow = self.write("slow.py", "import os, time\n"
                                     "while data := os.read(0, 32768):\n"
                                     "    os.write(1, data), time.sleep(0.008)\n")
        ssh = self.sshd.folder / "bin/ssh"
        ssh.write_text(ssh.read_text().replace('"$@"\n', f'"$@" | {sys.executable} {slow}\n'))
        self.weir(self.sshd.url("large.bin"), "-j", 4)
        self.assert_files({"large.bin": LARGE * 2})
        self.assertGreater(len(self.sshd.connections()), 1)

    def test_kills_spoil_nothing(self):
        files = {**TREE, **{f"t/{n}.bin": LARGE[n:2 << 20] for n in range(4)}}
        self.serve_files(files)
        draw = random.Random(1)
        for _ in range(int(os.environ.get("WEIR_STORM_KILLS", 24)) // 4):
            run = self.start("-r", self.sshd.url("t/"), "--limit-rate", "4M")
            wait_until(lambda: run.urls("Downloading") or run.status is not None, "a download")
            time.sleep(draw.uniform(0, 0.2))
            run.dispose()
            for name, body in self.files().items():
                self.assertTrue(name.endswith(".part") or body == files[name], name)
        self.weir("-r", self.sshd.url("t/"), "--jobs", "auto")
        self.assert_files(files)
        wait_until(lambda: not any(map(is_running, self.sshd.connections())), "ssh to end")

    def test_a_server_that_is_down_is_waited_for(self):
        sshd = Sshd(self.scratch / "sshd")
        plant(sshd.root, {"a.nc": b"a"})
        run = self.start("-i", self.write("mail", f"Fetch <{sshd.url('a.nc')}>, as we agreed.\n"),
                         env=sshd.client_environment)
        run.wait_for(lambda: run.log("Retrying"))
        self.assertIn("Connection refused", run.log("Retrying")[0].reason)
        with sshd:
            run.wait()
        self.assert_files({"a.nc": b"a"})


class Imitated(CommandTest):
    FILES = {"t/a.nc": content("a", 100000), "t/d/b.nc": b"b"}

    def fetch(self, fault, *options, **settings):
        shutil.rmtree(self.folder)
        shutil.rmtree(self.home / ".local", ignore_errors=True)
        self.folder.mkdir()
        plant(self.scratch / "root", self.FILES)
        program = Path(__file__).parents[1].resolve() / "support/sftp_imitation.py"
        self.write("ssh", f"#!/bin/sh\nexec {sys.executable} -IS '{program}'\n").chmod(0o755)
        return self.weir("-r", f"sftp://127.0.0.1{self.scratch}/root/t/", "--patience", 0, *options,
                         env={"PATH": str(self.scratch), "SFTP_FAULT": fault}, **settings)

    def test_servers_that_are_only_unusual(self):
        for fault in "short reads", "no sizes", "no fstat":
            with self.subTest(fault):
                self.fetch(fault, "--retries", 0)
                self.assert_files(self.FILES)

    def test_entries_without_attributes_are_looked_up_a_few_at_a_time(self):
        plant(self.scratch / "root/t", {f"{n}.many": b"x" for n in range(1000)})
        run = self.fetch("no attributes", "--retries", 0, "--dry-run")
        self.assertEqual(sum(".many" in line for line in run.stdout.splitlines()), 1000)

    def test_a_connection_that_hangs_is_replaced(self):
        self.fetch("hangs once", "--timeout", 1)
        self.assert_files(self.FILES)

    def test_faults_fail_and_save_no_wrong_file(self):
        for fault, reason in {"listing is cut": "closed the connection", "greeting": "start-up",
                              "listing fails": "SFTP error 3", "name climbs": "not a list",
                              "name has NUL": "does not say", "long reads": "does not allow",
                              "early end": "changed"}.items():
            with self.subTest(fault):
                run = self.fetch(fault, "--retries", 0, status=1)
                self.assertIn(reason, run.stdout + run.stderr)
                self.assertNotIn("\x1b", run.stdout + run.stderr)
                self.assertNotIn("t/a.nc", read_tree(self.folder))

    def test_without_ssh_it_says_so(self):
        run = self.weir("sftp://127.0.0.1/a.nc", env={"PATH": str(self.home)}, status=1)
        self.assertIn("needs OpenSSH", run.stdout)
