"""A folder knows where it came from, wherever it is and whatever has become of its record."""

import csv
import json
import os
import shutil
import subprocess
import unittest

import services
from command import flip_a_bit, read_tree
from handlers import File, content, status
from mirror import TREE, MirrorTest
from nginx import NGINX, Nginx
from real_servers import plant

NEW = content("new", 2100)


class Knowing(MirrorTest):
    def test_an_update_needs_no_address_and_keeps_every_choice(self):
        self.fetch("--include", "a.*")
        self.fetch("--include", "*.txt")
        self.change({"a.nc": NEW, "f.txt": b"f"})
        for _ in "queue", "record":
            self.update()
            self.assertEqual(sorted(self.files()), ["set/a.nc", "set/c.txt", "set/f.txt"])
            self.assertEqual(self.files()["set/a.nc"], NEW)
            self.lose_queues()

    def test_a_copy_stands_alone_even_without_its_times(self):
        self.fetch()
        original = self.folder.rename(self.scratch / "unplugged")
        shutil.copytree(original, self.folder, copy_function=shutil.copy)
        self.lose_queues()
        self.bodies()
        self.assertIn("5 intact", self.weir("--verify").stderr)
        self.weir("--manifest", self.scratch / "sums")
        subprocess.run(["sha256sum", "--quiet", "-c", self.scratch / "sums"], cwd=self.folder,
                       check=True)
        self.assertEqual(self.server.requests, [])

        self.change({"a.nc": NEW})
        self.assertEqual(self.update(), {"changed": 1, "unchanged": 4})
        self.assertEqual(self.bodies(), ["/pub/set/a.nc"])
        self.assert_tree()
        self.assertIn("5 intact", self.weir("--verify", "-d", original).stderr)

    def test_a_backup_that_is_put_back_is_brought_up_to_date(self):
        self.fetch()
        backup = shutil.copytree(self.folder, self.scratch / "backup")
        self.change({"a.nc": NEW, "f.nc": b"f"})
        self.update()
        shutil.rmtree(self.folder)
        backup.rename(self.folder)
        self.assertEqual(self.update(), {"changed": 1, "missing": 1, "unchanged": 4})
        self.assert_tree()

    def test_a_plain_list_is_updated_from_the_record(self):
        urls = [self.server.add(f"/{name}.nc", content(name)) for name in "ab"]
        self.weir("-i", self.write_list(urls))
        self.lose_queues()
        self.server.add("/a.nc", NEW)
        self.assertEqual(self.update(), {"changed": 1, "unchanged": 1})
        self.assert_files({"a.nc": NEW, "b.nc": content("b")})

    def test_the_status(self):
        self.fetch()
        self.assertIn(f"“set” follows {self.address}", self.weir("--status").stdout)
        (self.folder / "set/a.nc").write_bytes(b"mine")
        (self.folder / "set/c.txt").touch()
        self.weir("--status")
        (self.folder / "set/b.nc").unlink()
        self.lose_queues()
        self.server.requests.clear()
        run = self.weir("--status", "--json", status=1)
        self.assertCountEqual([event["event"] for event in run.events()],
                              ["edited", "missing", "source", "run", "summary"])
        self.assertEqual(run.events("summary")[0]["files"], 5)
        self.assertEqual(self.server.requests, [])

    def test_an_unknown_folder_is_left_alone(self):
        for task in "--status", "--update":
            for folder in self.folder, self.folder / "mistyped":
                self.assertIn("knows nothing", self.weir(task, "-d", folder, status=2).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_run_that_saves_nothing_leaves_it_alone(self):
        self.weir("-r", self.address + "d/")
        before = self.record()
        for options in ["--dry-run"], ["--update", "--dry-run"], ["--measure"], ["--no-record"]:
            self.fetch("-d", self.folder, *options)
            self.assertEqual(self.record(), before)

    def test_who_gets_a_record(self):
        self.weir(self.server.url("/above.nc"))
        self.fetch("--no-record")
        self.assertFalse((self.folder / ".weir").exists())
        self.fetch()
        self.weir(self.server.url("/pub/beside.nc"))
        self.assertEqual((self.folder / ".weir/.gitignore").read_text(), "*\n")
        self.lose_queues()
        self.assertIn("7 intact", self.weir("--verify").stderr)

    def test_it_does_not_grow_with_updates_that_find_nothing(self):
        bare = self.server.add("/bare.nc", b"bare", {"ETag": None, "Last-Modified": None})
        self.weir("-i", self.write_list([bare]))
        self.fetch()
        self.update()
        self.update()
        size = len(self.record())
        for _ in range(3):
            self.assertEqual(self.update(), {"unchanged": 6})
        self.assertEqual(len(self.record()), size)

    def test_the_report_serves_a_colleague(self):
        self.fetch("--report", self.scratch / "report.csv")
        with open(self.scratch / "report.csv") as report:
            rows = list(csv.DictReader(report))
        self.assertCountEqual([row["relative_path"] for row in rows], self.files())
        for row in rows:
            self.assertRegex(row["downloaded_at"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")


class Secrets(MirrorTest):
    def test_none_is_recorded_and_each_link_is_known_again(self):
        def links(secret):
            return self.write_list([
                self.server.url("/a.nc").replace("//", f"//ann:{secret}@"),
                self.server.url(f"/b.nc?X-Amz-Signature={secret}"),
                self.server.url("/get?key=hunter3")])

        self.server.fallback = File(b"data")
        self.weir("-i", links("hunter1"))
        self.assertNotIn(b"hunter", self.record())
        self.lose_queues()
        self.assertEqual(self.update(status=1), {"unchanged": 2, "unchecked": 1})
        self.assertIn("give the link again", self.last.events("failed")[0]["error"])
        self.bodies()
        self.assertEqual(self.update("-i", links("hunter2")), {"unchanged": 3})
        self.assertEqual(self.bodies(), [])

    def test_a_source_with_a_login_is_asked_for_again(self):
        serve = self.server.fallback
        self.server.fallback = lambda r: (serve if r.headers["Authorization"] else status(401))(r)
        self.weir("-r", self.address.replace("//", "//ann:hunter2@"))
        self.assertEqual(self.update(), {"unchanged": 5})
        self.lose_queues()
        self.assertEqual(self.update(status=1), {"unchecked": 5})
        self.assertIn("Give the address again", self.last.stderr)

    def test_a_source_with_a_query_is_asked_for_again(self):
        self.address += "?key=hunter2"
        self.fetch()
        self.assertEqual(self.update(), {"unchanged": 5})
        self.assertNotIn(b"hunter2", self.record())
        self.lose_queues()
        self.assertEqual(self.update(status=1), {"unchecked": 5})
        self.assertIn("Give the whole address again", self.last.stderr)
        self.assertEqual(self.update("-r", self.address), {"unchanged": 5})
        self.assertEqual(self.update(), {"unchanged": 5})


class Damage(MirrorTest):
    def own_file(self):
        return max((self.folder / ".weir").glob("*.jsonl"), key=lambda path: path.stat().st_size)

    def test_a_damaged_record_costs_only_time(self):
        self.fetch()
        for damage in (lambda text: text[:len(text) // 2], lambda text: bytes(len(text)),
                       lambda text: text.replace(b":", b";", 30), lambda text: b"{" * (3 << 20),
                       lambda text: text.replace(b'"format":1', b'"format":2')):
            self.own_file().write_bytes(damage(self.own_file().read_bytes()))
            self.lose_queues()
            self.assertEqual(self.update("-r", self.address), {"unchanged": 5})
            self.assert_tree()

    def test_a_lost_record_is_written_again_from_the_queue(self):
        self.fetch()
        shutil.rmtree(self.folder / ".weir")
        self.fetch()
        self.lose_queues()
        self.assertEqual(self.update(), {"unchanged": 5})

    def test_a_folder_that_takes_no_record_is_still_verified(self):
        (self.folder / ".weir").write_bytes(b"in the way")
        self.fetch()
        self.assertIn("5 intact", self.weir("--verify").stderr)

    def test_a_hostile_record_reaches_nothing_outside(self):
        self.fetch()
        outside = self.scratch / "outside"
        outside.mkdir()
        (outside / "a.nc").write_bytes(TREE["a.nc"])
        (outside / "a.nc.1of2.part").write_bytes(b"part")
        (self.folder / "set/link").symlink_to(outside)
        before = read_tree(outside)
        lines = [json.loads(line) for line in self.own_file().read_text().splitlines()]
        true = next(line for line in lines if line.get("path") == "set/a.nc")

        forged = []
        for number, path in enumerate(("../outside/a.nc", str(outside / "a.nc"), "set/link/a.nc",
                                       "set/../../outside/a.nc", ".weir/README")):
            url = self.server.add(f"/{number}.nc", NEW)
            forged += [{**true, "path": path}, {**true, "path": path, "url": url, "source": None},
                       {**true, "path": f"set/{number}.nc", "contested_path": path}]
        for lines in [forged[0::3], forged[1::3], forged[2::3]]:
            (self.folder / ".weir/forged.jsonl").write_text(
                "".join(f"{json.dumps(line)}\n" for line in lines))
            self.lose_queues()
            self.weir("--update", "--remove-gone", "--existing", "replace", status=None)
            self.assertEqual(read_tree(outside), before)
            self.assertIn("Weir keeps a record", (self.folder / ".weir/README").read_text())

    def test_nothing_is_written_through_a_record_that_is_a_link(self):
        outside = self.scratch / "outside"
        outside.mkdir()
        (self.folder / ".weir").symlink_to(outside)
        self.fetch()
        self.assertEqual(list(outside.iterdir()), [])

    def test_no_download_becomes_a_record(self):
        self.change({".weir/x.jsonl": b"{}"})
        self.fetch()
        self.assertIn("set/_.weir/x.jsonl", self.files())


class TakingOver(MirrorTest):
    def plant(self, files):
        plant(self.folder, files)
        for name in files:
            os.utime(self.folder / name, (0, 1551789045))

    def test_size_and_time_spare_the_body(self):
        self.plant(services.under("set/", TREE))
        self.assertIn("0 new", self.fetch("--update", "--dry-run").stderr)
        self.assertEqual(self.update("-r", self.address), {"unchanged": 5})
        self.assertEqual(self.bodies(), [])
        flip_a_bit(self.folder / "set/a.nc")
        self.assertIn("4 intact, 1 damaged", self.weir("--verify", status=1).stderr)

    def test_another_time_costs_the_body_and_makes_no_copy(self):
        plant(self.folder, services.under("set/", TREE))
        self.assertEqual(self.update("-r", self.address), {"unchanged": 5})
        self.assert_tree()

    def test_another_size_is_not_taken_for_the_file(self):
        self.plant({"a.nc": b"mine"})
        url = self.server.add("/a.nc", NEW)
        run = self.weir(url)
        self.assertRegex(run.stdout, r"Renamed \S+: saved as “a \(1\).nc”, because")
        self.assertIn("1 under a numbered name", run.stderr)
        self.assert_files({"a.nc": b"mine", "a (1).nc": NEW})

    def test_a_server_that_refuses_head(self):
        self.plant({"a.nc": NEW})
        self.weir(self.server.route(
            "/a.nc", lambda request: (status(403) if request.method == "HEAD" else File(NEW))(
                request)))
        self.assertEqual(self.bodies(), [])

    @unittest.skipUnless(NGINX and shutil.which("wget"), "nginx or wget is not installed")
    def test_what_wget_made(self):
        log = self.scratch / "access"
        server = self.enterContext(
            Nginx(self.scratch / "nginx", settings=f"autoindex on; access_log {log};"))
        plant(server.root / "set", TREE)
        self.spawn(["wget", "-q", "-r", "-np", "-nH", "-R", "index.html*",
                    server.url("set/")]).wait(None)
        log.write_text("")
        self.assertEqual(self.update("-r", server.url("set/")), {"unchanged": 5})
        self.assertNotRegex(log.read_text(), r"GET \S+\.(nc|txt)")
        self.assert_tree()
