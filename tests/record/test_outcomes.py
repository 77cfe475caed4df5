"""Every file has one outcome in an update, and exit status 0 means that the folder is right."""

import itertools
import os
import shutil
import tempfile
import threading
import time
import unittest
from email.utils import formatdate
from pathlib import Path

import services
from command import read_tree
from handlers import File, content, held, in_turn, redirect, status
from mirror import TREE, MirrorTest
from nginx import NGINX, Nginx
from real_servers import plant

NEW = content("new", 2100)
NEWER = content("newer", 2200)


class Counting(MirrorTest):
    def test_each_outcome(self):
        self.change({"f.nc": b"f", "g.nc": b"g"})
        self.fetch()
        self.change({"a.nc": NEW, "b.nc": NEW, "f.nc": None, "new.nc": b"new"})
        self.server.route("/pub/set/g.nc", status(500))
        for name in "b.nc", "c.txt":
            (self.folder / "set" / name).write_bytes(b"mine")
        (self.folder / "set/d/e.nc").unlink()
        self.assertEqual(self.update(status=1), {
            "new": 1, "changed": 1, "gone": 1, "unchanged": 1, "edited": 1, "conflicts": 1,
            "missing": 1, "unchecked": 1})

    def test_a_listing_that_may_be_incomplete_removes_nothing(self):
        def unframed(request):
            page = services.iis_index("/pub/set/d/", {"e.nc": 2000})
            request.raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"
                        + page[:page.index("</pre>")].encode())

        self.fetch()
        for handler, unchecked in ((status(500), 2), (unframed, 1), (
                lambda request: services.send_page(request, "<html>Back soon</html>"), 2)):
            self.server.route("/pub/set/d/", handler)
            self.assertEqual(self.update("--remove-gone", status=1)["unchecked"], unchecked)
            self.assertLessEqual(services.under("set/", TREE).items(), self.files().items())

    def test_a_maintenance_page_that_stays_removes_nothing(self):
        self.fetch()
        self.server.route("/pub/set/", lambda request: services.send_page(
            request, '<html>Back soon <a href="status.html">status</a></html>'))
        self.server.add("/pub/set/status.html", b"<html>Soon</html>")
        for _ in range(3):
            self.assertEqual(self.update("--remove-gone", status=1)["unchecked"], 5)
            self.assertIn("may be incomplete", self.last.stderr)
            self.lose_queues()

    def test_a_web_page_that_loses_files_one_by_one_is_believed(self):
        for first in range(4):
            links = "".join(f'<a href="/pub/set/{name}">x</a>' for name in sorted(TREE)[first:])
            self.server.add("/page.html", f"<html>{links}</html>".encode(),
                            {"Content-Type": "text/html"})
            self.assertEqual(self.update("-r", self.server.url("/page.html")).get("gone", 0), first)

    def test_an_index_without_its_end(self):
        page = services.iis_index("/pub/set/d/", {"e.nc": 2000}).removesuffix("</body></html>")
        self.server.route("/pub/set/d/", lambda request: request.raw(
            b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page.encode()))
        self.assertIn("cut short", self.fetch(status=1).stdout)
        self.server.route("/pub/set/d/", self.server.fallback)
        self.fetch()
        self.server.route("/pub/set/d/", lambda request: services.send_page(request, page))
        self.fetch()
        self.assertEqual(self.update("--remove-gone", status=1)["unchecked"], 1)

    def test_an_update_lists_anew_after_a_stop(self):
        self.fetch()
        gate = threading.Event()
        self.server.route("/pub/set/d/", held(gate, self.server.fallback))
        run = self.start("--update")
        run.wait_for(lambda: len(run.urls("Skipped")) == 3)
        run.kill()
        gate.set()
        self.change({"a.nc": NEW, "new.nc": b"new"})
        self.assertEqual(self.update(), {"new": 1, "changed": 1, "unchanged": 4})


class Conflicts(MirrorTest):
    def setUp(self):
        super().setUp()
        self.fetch()
        self.mine = self.folder / "set/a.nc"
        self.mine.write_bytes(b"mine")
        self.change({"a.nc": NEW})
        self.assertEqual(self.update(status=1), {"conflicts": 1, "unchanged": 4})
        self.servers = next(self.folder.glob("set/a (*).nc"))

    def test_both_are_kept_until_it_is_settled(self):
        self.assertEqual(self.last.events("failed")[0]["cause"], "conflict")
        for body in NEW, NEW, NEWER:
            self.change({"a.nc": body})
            self.assertEqual(self.update(status=1), {"conflicts": 1, "unchanged": 4})
            self.assert_tree({"a.nc": b"mine", self.servers.name: body})
            self.lose_queues()
        self.fetch(status=1)
        self.assertIn("1 conflict", self.weir("--status", status=1).stdout)

    def test_replace_sets_mine_aside(self):
        self.update("--existing", "replace")
        self.assert_tree({"a.nc.mismatch": b"mine"})
        self.lose_queues()
        self.assertEqual(self.update(), {"unchanged": 5})

    def test_skip_holds_until_the_server_changes_again(self):
        for options in ["--existing", "skip"], [], []:
            self.assertEqual(self.update(*options), {"edited": 1, "unchanged": 4})
            self.assert_tree({"a.nc": b"mine"})
            self.lose_queues()
        self.change({"a.nc": NEWER})
        self.assertEqual(self.update(status=1), {"conflicts": 1, "unchanged": 4})

    def test_a_rule_settles_a_new_conflict_at_once(self):
        self.change({"b.nc": NEW})
        (self.folder / "set/b.nc").write_bytes(b"b")
        self.assertEqual(self.update("--existing", "skip"), {"edited": 2, "unchanged": 3})
        self.change({"b.nc": NEWER})
        self.assertEqual(self.update("--existing", "replace"),
                         {"edited": 1, "changed": 1, "unchanged": 3})
        self.assert_tree({"a.nc": b"mine", "b.nc.mismatch": b"b"})

    def test_deleting_mine_settles_it(self):
        self.mine.unlink()
        self.update()
        self.assert_tree()

    def test_moving_the_servers_over_mine_settles_it(self):
        self.servers.rename(self.mine)
        self.assertEqual(self.update(), {"unchanged": 5})
        self.assert_tree()

    def test_a_file_of_mine_at_a_new_path_is_a_conflict(self):
        (self.folder / "set/f.nc").write_bytes(b"f")
        self.change({"f.nc": NEW})
        self.assertEqual(self.update(status=1)["conflicts"], 2)
        (self.folder / "set/g.nc").write_bytes(b"g")
        self.change({"g.nc": NEW})
        self.update("--existing", "replace")
        self.assert_tree({"a.nc.mismatch": b"mine", "f.nc.mismatch": b"f", "g.nc.mismatch": b"g"})


class Evidence(MirrorTest):
    def bucket(self, tag, seconds=1551789045):
        stamp = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(seconds))
        self.server.route("/bucket/?list-type=2&encoding-type=url&prefix=set%2F", File((
            "<ListBucketResult><Contents><Key>set/a.nc</Key><Size>3</Size>"
            f"<LastModified>{stamp}</LastModified>{f'<ETag>{tag}</ETag>' if tag else ''}"
            "</Contents></ListBucketResult>").encode()))
        self.environment["AWS_ENDPOINT_URL"] = self.server.url("")
        self.address = "s3://bucket/set/"

    def test_an_older_date_is_a_change(self):
        def dated(body, date):
            def answer(request):
                if request.headers["If-Modified-Since"]:
                    return request.reply(304)
                return File(body, {"ETag": None, "Last-Modified": formatdate(date, usegmt=True)})(
                    request)
            return self.server.route("/a.nc", answer)

        url = dated(b"one", 2000)
        self.weir(url)
        self.bodies()
        self.assertEqual(self.update(url), {"unchanged": 1})
        self.assertEqual(self.bodies(), [])
        dated(b"older", 1000)
        self.assertEqual(self.update(url), {"changed": 1})

    def test_a_listed_etag_shows_a_rewrite_at_the_same_size_and_time(self):
        for body in b"one", b"two":
            self.server.add("/bucket/set/a.nc", body)
            self.bucket(File(body).headers["ETag"])
            self.update("-r", self.address)
            self.assert_files({"set/a.nc": body})

    def test_a_time_is_no_evidence_in_its_own_second(self):
        self.bucket(None, time.time() + 5)
        for body in b"one", b"two":
            self.server.add("/bucket/set/a.nc", body)
            self.update("-r", self.address)
            self.assert_files({"set/a.nc": body})

    def test_a_cache_that_serves_the_old_body_once(self):
        self.bucket(None)
        self.server.add("/bucket/set/a.nc", b"one")
        self.fetch()
        self.bucket(None, 1600000000)
        self.update()
        self.server.add("/bucket/set/a.nc", b"two")
        self.lose_queues()
        self.assertEqual(self.update(), {"changed": 1})

    def test_mirrors_with_their_own_etags(self):
        def offer(body, date):
            for number in range(3):
                self.server.add(f"/{number}/a.nc", body, {
                    "ETag": f'"{number}{date}"', "Last-Modified": formatdate(date, usegmt=True)})

        mirrors = itertools.cycle(range(3))
        url = self.server.route("/a.nc", lambda r: redirect(f"/{next(mirrors)}/a.nc")(r))
        offer(b"one", 1000)
        self.weir(url)
        self.bodies()
        for _ in range(4):
            self.update(url)
        self.assertEqual(self.bodies(), [])
        offer(b"two", 2000)
        self.assertEqual(self.update(url), {"changed": 1})

    def test_any_expired_link_is_renewed(self):
        half = File(content("half"))
        for name, query in ("a.nc", "x-oss-signature={0}&x-oss-expires={0}"), ("b.nc", "h={0}"):
            old, new = (f"/{name}?{query.format(n)}&expires={n}500000000" for n in (1, 9))
            self.server.route(old, in_turn(half.cut(1000), status(403)))
            self.server.route(new, half)
            self.weir("--retries", 1, self.server.url(old), status=1)
            self.weir(self.server.url(new))
            self.assertEqual(self.server.requests[-1].status, 206)
        self.assert_files({"a.nc": half.body, "b.nc": half.body})


class Paths(MirrorTest):
    def test_a_server_that_has_moved(self):
        self.fetch()
        for address in "127.0.0.2", "127.0.0.3":
            server = self.serve(address)
            self.change({"a.nc": content(address)}, server)
            self.assertEqual(self.update("-r", server.url("/pub/set/")),
                             {"changed": 1, "unchanged": 4})
            self.assertEqual(self.bodies(server), ["/pub/set/a.nc"])
            self.assert_tree()
            self.lose_queues()
        self.server.fallback = status(500)
        self.assertEqual(self.update(), {"unchanged": 5})

    @unittest.skipUnless(NGINX, "nginx is not installed")
    def test_a_twin_folder_on_the_same_server_is_not_taken_for_a_move(self):
        nginx = self.enterContext(Nginx(self.scratch / "nginx", settings="autoindex on;"))
        for top in "run1", "run2":
            plant(nginx.root / top / "t", {"a.nc": top.encode()})
            os.utime(nginx.root / top / "t/a.nc", (1e9, 1e9))
        self.weir("-r", nginx.url("run1/t/"), "--update")
        self.assertIn("in “t (run2)”", self.weir("-r", nginx.url("run2/t/"), "--update").stdout)
        self.assert_files({"t/a.nc": b"run1", "t (run2)/a.nc": b"run2"})

    def test_a_new_password(self):
        for password in "old", "new":
            self.update("-r", self.address.replace("//", f"//ann:{password}@"))
        self.assertEqual(len(self.bodies()), len(TREE))
        self.assert_tree()

    def test_a_subfolder_and_then_the_whole_tree(self):
        self.weir("-r", self.address + "d/")
        self.fetch()
        self.assert_files({**services.under("set/", TREE),
                           **{name: body for name, body in TREE.items() if "/" in name}})
        self.assertEqual(self.update(), {"unchanged": 7})

    def test_two_sources_with_one_name(self):
        self.tree = {}
        self.change({f"{year}/data/a.nc": content(year) for year in (2023, 2024, 2025)})
        first, second, third = (f"{self.address}{year}/data/" for year in (2023, 2024, 2025))
        gate = threading.Event()
        self.server.route("/pub/set/2023/data/", held(gate, self.server.fallback))
        run = self.start("-r", first, second)
        run.wait_for(lambda: run.urls("Completed"))
        gate.set()
        run.wait()
        self.lose_queues()
        self.assertEqual(self.update("-r", third, second, first), {"new": 1, "unchanged": 2})
        self.assert_files({"data/a.nc": content(2023), "data (2024)/a.nc": content(2024),
                           "data (2025)/a.nc": content(2025)})

    def test_another_server_with_other_files_is_another_source(self):
        self.fetch()
        other = self.serve("127.0.0.2")
        services.index(other, {"a.nc": NEW, "x.nc": b"x", "y.nc": b"y"})
        self.update("-r", other.url("/pub/set/"), "--remove-gone")
        self.assertEqual(read_tree(self.folder / "set"), TREE)

    def test_a_subfolder_that_has_become_a_link(self):
        self.fetch()
        (self.folder / "set/d").rename(self.scratch / "d")
        (self.folder / "set/d").symlink_to(self.scratch / "d")
        self.assertEqual(self.update(), {"unchanged": 5})
        self.change({"d/e.nc": NEW, "d/new.nc": NEW})
        self.update(status=1)
        for event in self.last.events("failed"):
            self.assertIn("“set/d” is a symbolic link", event["error"])
        self.assertEqual(sorted(self.files()), ["set/a.nc", "set/b.nc", "set/c.txt"])


class TrueMirror(MirrorTest):
    def setUp(self):
        super().setUp()
        self.fetch()

    def test_only_unedited_files_are_removed_and_only_if_asked(self):
        self.change({"a.nc": None, "b.nc": None, "d/e.nc": None, "d/é %.nc": None})
        (self.folder / "set/b.nc").write_bytes(b"mine")
        self.assertEqual(self.update(), {"gone": 4, "unchanged": 1})
        self.weir("--update", "--remove-gone", "--dry-run")
        self.assertEqual(len(self.files()), 5)
        self.assertEqual(self.update("--remove-gone"), {"gone": 4, "unchanged": 1})
        self.assert_tree({"b.nc": b"mine"})
        self.assertFalse((self.folder / "set/d").exists())
        self.lose_queues()
        self.assertEqual(self.update("--remove-gone"), {"gone": 1, "unchanged": 1})

    def test_a_file_that_becomes_a_folder(self):
        self.change({"a.nc": None, "a.nc/x/y.nc": NEW, "a.nc/z.nc": NEW})
        self.update("--remove-gone")
        self.assert_tree()
        self.assertFalse((self.folder / "set/a.nc_").exists())
        self.lose_queues()
        self.assertEqual(self.update(), {"unchanged": 6})

    def test_names_that_differ_only_in_letter_case(self):
        self.change({"A.nc": NEW, "D/e.nc": NEW})
        self.update()
        self.assert_tree()
        self.lose_queues()
        self.assertEqual(self.update(), {"unchanged": 7})
        shutil.rmtree(self.folder / ".weir")
        self.lose_queues()
        self.fetch()
        self.assert_tree()

    def test_a_change_of_letter_case_with_no_record(self):
        shutil.rmtree(self.folder / ".weir")
        self.change({"a.nc": None, "A.nc": NEW})
        self.update("-r", self.address, "--remove-gone", "--no-record")
        self.assert_tree()

    def test_a_change_of_letter_case(self):
        self.change({"a.nc": None, "A.nc": TREE["a.nc"], "d/e.nc": None, "D/e.nc": NEW})
        self.update("--remove-gone")
        self.assert_tree()
        self.lose_queues()
        self.assertEqual(self.update(), {"unchanged": 5})

    def test_what_a_choice_leaves_out_is_not_gone(self):
        self.assertEqual(self.update("-r", self.address, "--include", "*.txt", "--remove-gone"),
                         {"unchanged": 1})
        self.assert_tree()

    def test_a_backup_keeps_every_version(self):
        for parent in self.scratch, "/dev/shm":
            with self.subTest(parent), tempfile.TemporaryDirectory(dir=parent) as backup:
                self.change(TREE)
                self.update()
                for changes in {"a.nc": NEW, "d/e.nc": None}, {"a.nc": NEWER}:
                    self.change(changes)
                    self.update("--remove-gone", "--backup-dir", backup)
                self.assert_tree()
                self.assertEqual(read_tree(Path(backup) / "set"), {
                    "a.nc": TREE["a.nc"], "a (2).nc": NEW, "d/e.nc": TREE["d/e.nc"]})

    def test_nothing_is_lost_if_the_backup_fails(self):
        self.change({"a.nc": NEW, "b.nc": None})
        self.update("--remove-gone", "--backup-dir", self.write("file", "") / "old", status=1)
        self.assertEqual({name: self.files()[f"set/{name}"] for name in TREE}, TREE)
