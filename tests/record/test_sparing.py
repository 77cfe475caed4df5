"""An update costs its listing. The real servers' logs show which files were asked about."""

import os
import re
import shutil
import time
import unittest
import urllib.request

from command import CommandTest, read_tree, wait_until
from handlers import content
from nginx import Nginx
from real_servers import Apache, Vsftpd, find, plant

DAY = 24 * 3600
# vsftpd shows a minute for the first two ages, and only a day for the last.
AGES = {"set/a.nc": 3 * DAY, "set/sub/b.nc": 30 * DAY, "set/sub/c.nc": 400 * DAY}


class Sparing:
    """Each kind of server has these tests."""

    def publish_file(self, name, body, changed):
        self.served[name] = body
        plant(self.real.root, {name: body})
        os.utime(self.real.root / name, (changed, changed))

    def setUp(self):
        super().setUp()
        self.real = self.enterContext(self.make_server())
        self.served = {}
        self.minute = time.time() // 60 * 60
        for name, age in AGES.items():
            self.publish_file(name, content(name, 5000), self.minute - age)

    def asked_by_update(self, folder=None, *options):
        before = len(self.read_log())
        self.weir("--update", "-d", folder or self.folder, *options)
        self.assertEqual(read_tree(folder or self.folder), self.served)
        return set(re.findall(r"set/[\w/]+\.nc", self.read_log()[before:]))

    def test_only_a_changed_file_is_asked_for(self):
        self.weir("-r", self.real.url("set/"))
        self.assertEqual(self.asked_by_update(), set())
        self.publish_file("set/a.nc", content("new", 5000), self.minute - 3 * DAY + 60)
        self.assertEqual(self.asked_by_update(), {"set/a.nc"})
        self.assertEqual(self.asked_by_update(), set())

    def test_the_record_is_enough(self):
        self.weir("-r", self.real.url("set/"))
        copy = shutil.copytree(self.folder, self.scratch / "copy", copy_function=shutil.copy)
        self.assertEqual(self.asked_by_update(copy, "--queue", self.scratch / "other"), set())

    def test_a_change_within_the_minute_is_found(self):
        changed = time.time() // 1 - 5
        self.publish_file("set/a.nc", content("first", 5000), changed)
        self.weir("-r", self.real.url("set/"))
        self.publish_file("set/a.nc", content("second", 5000),
                          changed + 1 if changed % 60 == 0 else changed - 1)
        self.assertEqual(self.asked_by_update(), {"set/a.nc"})

    def test_a_folder_that_was_taken_over_is_asked_about_once(self):
        shutil.copytree(self.real.root / "set", self.folder / "set")
        self.weir("-r", self.real.url("set/"))
        self.asked_by_update()
        copy = shutil.copytree(self.folder, self.scratch / "copy")
        self.assertEqual(self.asked_by_update(copy, "--queue", self.scratch / "other"), set())


class WebSparing(Sparing):
    def read_log(self):
        """A server logs a request after its reply, so a last request marks the log's end."""
        mark = f"mark-{time.monotonic_ns()}"
        with self.assertRaises(OSError):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.real.url(mark))
        wait_until(lambda: mark in (self.scratch / "log").read_text())
        return (self.scratch / "log").read_text()


@unittest.skipUnless(find("nginx"), "nginx is not installed")
class WithNginx(WebSparing, CommandTest):
    def make_server(self):
        return Nginx(self.scratch / "nginx",
                     settings=f"autoindex on; access_log {self.scratch}/log;")

    def test_a_stored_index_is_no_evidence(self):
        date = time.strftime("%d-%b-%Y %H:%M", time.gmtime(self.minute - AGES["set/a.nc"]))
        (self.real.root / "set/index.html").write_text(
            f'<html><title>Index of /set/</title><pre><a href="a.nc">a.nc</a> {date} 5000\n'
            "</pre></html>")
        self.served = {}
        self.weir("-r", self.real.url("set/"))
        self.publish_file("set/a.nc", content("new", 5000), self.minute)
        self.assertEqual(self.asked_by_update(), {"set/a.nc"})


@unittest.skipUnless(find("apache2"), "Apache is not installed")
class WithApacheInNepal(WebSparing, CommandTest):
    def make_server(self):
        server = Apache(self.scratch / "apache",
                        f'IndexOptions FancyIndexing HTMLTable\nCustomLog {self.scratch}/log "%r"')
        server.environment = {"TZ": "NPT-5:45"}
        return server


@unittest.skipUnless(find("vsftpd"), "vsftpd is not installed")
class WithVsftpd(Sparing, CommandTest):
    def make_server(self):
        return Vsftpd(self.scratch / "ftp")

    def read_log(self):
        return self.real.log()

    def test_weirs_own_clock_is_no_evidence(self):
        """To Weir, this is a server whose clock is three days slow."""
        changed = self.minute - AGES["set/a.nc"]
        for folder in "", "set", "set/sub":
            os.utime(self.real.root / folder, (changed, changed))
        self.weir("-r", self.real.url("set/"))
        self.publish_file("set/a.nc", content("new", 5000), changed + 30)
        self.assertEqual(self.asked_by_update(), {"set/a.nc"})


class WithAnImitationOfThredds(CommandTest):
    def publish_file(self, body, minute):
        self.server.add("/thredds/fileServer/a.nc", body,
                        {"Last-Modified": f"Tue, 02 Jan 2024 03:{minute}:05 GMT"})
        catalog = ('<?xml version="1.0"?><catalog><service serviceType="HTTPServer" '
                   'base="/thredds/fileServer/"/><dataset name="a.nc" urlPath="a.nc">'
                   f'<date type="modified">2024-01-02T03:{minute}:05.250Z</date>'
                   '<date type="created">2024-01-02T03:10:05Z</date></dataset></catalog>')
        return self.server.route("/thredds/catalog/set/catalog.xml", lambda request: request.reply(
            200, catalog.encode(), {"Content-Type": "application/xml"}))

    def test_only_a_changed_file_is_asked_for(self):
        self.weir("-r", self.publish_file(content("old"), 10))
        self.weir("--update", "-d", self.folder)
        self.assertEqual(len(self.server.requests_for("/thredds/fileServer/a.nc")), 1)
        self.publish_file(content("new"), 11)
        self.weir("--update", "-d", self.folder)
        self.assert_files({"set/a.nc": content("new")})
