"""The forms that indexes take, and the evidence that a listing is whole.

Each style is written after the layout of the product that its comment names.
"""

import hashlib
import json
import os
import unittest
from html import escape
from urllib.parse import parse_qs, quote, unquote

from command import CommandTest
from handlers import File, content, redirect
from nginx import NGINX, Nginx
from real_servers import RealServer, find, plant
from services import children, send, send_page, under
from test_sources import PythonServer, Real

TREE = {name: content(name, 700 + len(name)) for name in (
    "a.bin", "README", "100% b.nc", "2020/c.nc", "2020/LICENSE", "2020/v1.2/d e.nc", "2021/01/f")}
WHEN = "2024-01-02 03:04"


def table(rows, title="Files"):
    cells = "".join(f"<tr>\n<td>{link}</td>\n<td>{size}</td>\n<td>{WHEN}</td>\n</tr>"
                    for link, size in rows)
    return (f'<html><head><title>{title}</title></head><body><a href="/about">About</a> '
            f'<a href="/logout">Log out</a> <a href="/brochure.pdf">Our brochure</a>'
            f"<table>{cells}</table></body></html>")


def anchor(target, text):
    return f'<a href="{escape(target)}">{escape(text)}</a>'


class Site(CommandTest):
    """Serves TREE as the folder "set". A subclass says how a request maps to it."""

    def setUp(self):
        super().setUp()
        self.server.fallback = self.answer

    def answer(self, request):
        self.serve_path(request, unquote(request.path),
                        {k: v[0] for k, v in parse_qs(request.query, True).items()})

    def serve_path(self, request, path, query):
        request.reply(404)

    def reply_with(self, request, name, render):
        folder = name.rstrip("/") + "/" if name.strip("/") else ""
        if name in TREE:
            File(TREE[name])(request)
        elif children(TREE, folder):
            send_page(request, render(folder, children(TREE, folder)))
        else:
            request.reply(404)

    def assert_tree(self, address):
        self.weir("-r", self.server.url(address))
        self.assert_files(under("set/", TREE))
        self.assertEqual([r.target for r in self.server.requests if "logout" in r.target
                          or "delete" in r.target or "about" in r.target], [])
        self.assertEqual(self.weir("--update", "--json").events("summary")[0]["unchanged"],
                         len(TREE))

    def assert_incomplete(self, url, words, *options):
        run = self.weir("-r", url, "--json", "--retries", 0, *options, status=1)
        failure, = run.events("failed")
        self.assertEqual(failure["cause"], "incomplete-listing")
        self.assertIn(words, json.dumps(failure, ensure_ascii=False))
        self.assertFalse(run.events("summary")[0]["complete"])

    def page(self, path, html, headers=None):
        return self.server.route(path, lambda request: send_page(request, html, headers))


class FoldersInTheQuery(Site):
    key = "dir"

    def serve_path(self, request, path, query):
        if path in ("/set/", "/set/index.php"):
            self.reply_with(request, query.get(self.key, "").lstrip("./") + query.get("file", ""),
                            self.render)
        else:
            self.reply_with(request, path.removeprefix("/set/"), None)

    def test_files_by_their_paths(self):
        """Directory Lister."""
        def render(folder, names):
            return "<title>Lister</title>" + anchor("?dir=", "Home") + "".join(
                f'<a href="{"?dir=" * name.endswith("/")}{quote(folder + name.rstrip("/"))}">\n'
                f'<div>{name.rstrip("/")}</div>\n<div>{"—" if "/" in name else f"{size}B"}</div>\n'
                f"<div>{WHEN}</div></a>\n" for name, size in names.items()) + anchor("?zip=.", "")

        self.render = render
        self.assert_tree("/set/")

    def test_files_in_the_query_too(self):
        """AutoIndex PHP Script."""
        def link(folder, name):
            here = f"index.php?dir={quote(folder)}"
            return (anchor(here + ("" if "/" in name else "&file=") + quote(name), name.rstrip("/"))
                    + anchor(f"{here}&md5={quote(name)}", "get md5sum")
                    + anchor(f"{here}{quote(name)}&action=delete", name.rstrip("/")))

        self.render = lambda folder, names: table(
            [(anchor(f"index.php?dir={folder}&sort=size", "Size"), "")]
            + [(link(folder, name), f"{size} B") for name, size in names.items()])
        self.assert_tree("/set/index.php")

    def test_a_key_of_any_name(self):
        self.key = "kansio"
        self.render = lambda folder, names: table(
            (anchor("?kansio=" * name.endswith("/") + quote("./" + folder + name.rstrip("/")),
                    name.rstrip("/")), size) for name, size in names.items())
        self.assert_tree("/set/")

    def test_bare_links(self):
        self.render = lambda folder, names: "".join(
            anchor(("?dir=" if "/" in name else "/set/") + quote(folder + name.rstrip("/")),
                   name.rstrip("/")) for name in names)
        self.assert_tree("/set/")

    def test_a_subfolder_s_address_does_not_climb(self):
        self.render = lambda folder, names: table(
            [(anchor("?dir=", ".."), "-"), (anchor("?dir=2020/../2021", "2021"), "-")]
            + [(anchor("?dir=" * ("/" in name) + quote(folder + name), name), size)
               for name, size in names.items()])
        self.weir("-r", self.server.url("/set/?dir=2020"))
        self.assert_files({name: body for name, body in TREE.items() if name.startswith("2020/")})


class FoldersWithoutSlash(Site):
    def serve_path(self, request, path, query):
        name = path.removeprefix("/set").lstrip("/")
        is_bare_folder = not path.endswith("/") and name not in TREE
        if is_bare_folder and self.bare == "redirects":
            redirect(request.path + "/")(request)
        elif is_bare_folder and self.bare == "fails":
            request.reply(404)
        else:
            self.reply_with(request, name, self.render)

    def check(self, row):
        parent = anchor("..", "..") + "\n"
        self.render = lambda folder, names: "<pre>" + parent * (not folder) + "".join(
            row(name.rstrip("/"), name.endswith("/"), size) + "\n"
            for name, size in names.items()) + "</pre>"
        for self.bare in ("redirects", "fails", "answers"):
            with self.subTest(self.bare):
                lines = self.weir("-r", self.server.url("/set"), "--dry-run").stdout.splitlines()
                self.assertCountEqual([line.split("\t")[1] for line in lines], under("set/", TREE))
        self.assert_tree("/set/")

    def test_a_slash_after_the_link(self):
        """darkhttpd."""
        self.check(lambda name, is_folder, size:
                   anchor(quote(name), name) + ("/" if is_folder else f"   {size}"))

    def test_sizes_of_blocks(self):
        """mini_httpd."""
        self.check(lambda name, is_folder, size: anchor(quote(name), name)
                   + f" 02Jan2024 03:04 {4096 if is_folder else size}")

    def test_names_alone(self):
        self.check(lambda name, is_folder, size: anchor(quote(name), name))


class FilesElsewhere(Site):
    def test_a_repository_browser(self):
        """Nexus 3."""
        def serve_path(request, path, query):
            self.reply_with(request, path.partition("/set/")[2], lambda folder, names: table(
                [(anchor("../", "Parent Directory"), "")]
                + [(anchor(("" if "/" in name else self.server.url("/repository/set/" + folder))
                           + quote(name), name.rstrip("/")), size) for name, size in names.items()],
                f"Index of /{folder}"))

        self.serve_path = serve_path
        self.assert_tree("/service/rest/repository/browse/set/")

    def test_a_row_that_cannot_be_followed(self):
        self.server.add("/t/a.bin", b"a")
        for row in (anchor("/show?id=7", "Spring 2020"), anchor("/other/2020/", "2020"),
                    anchor("../up.bin", "up.bin"), anchor("?folder=MjAyMA==", "")):
            url = self.page("/t/", table([(anchor("a.bin", "a.bin"), 1), (row, "2 MB")]))
            self.assert_incomplete(url, "cannot follow, such as " + self.server.url("/"))
            self.assert_files({"t/a.bin": b"a"})
        self.assertEqual({request.target for request in self.server.requests}, {"/t/", "/t/a.bin"})

    def test_a_row_without_a_date_that_cannot_be_followed(self):
        self.server.add("/t/a.bin", b"a")
        for row in (anchor("javascript:go(7)", "2020/"), '<a onclick="go(7)">b.bin</a>',
                    anchor("s3://b/c.bin", "c.bin"), anchor("?d=upload", "upload/"),
                    anchor("?id=7", "2020/"), anchor("/show/7", "Spring 2020")):
            for first in (anchor("a.bin", "a.bin"), anchor("../", "../")):
                url = self.page("/t/", f"<title>Index of /t</title><ul><li>{first}<li>{row}</ul>")
                if "Spring" not in row or "a.bin" in first:
                    self.assert_incomplete(url, "cannot follow")

    def test_files_behind_a_script(self):
        self.serve_path = lambda request, path, query: request.reply(200, request.target.encode())
        rows = [(anchor("get.php?id=1", "a.nc"), 1), (anchor("store/b.nc", "b.nc"), 1),
                (anchor("d/", "d/"), "-"), (anchor("d/c.nc", "c.nc"), 1),
                (anchor("get.php?id=2", "a.nc"), 1)]
        self.weir("-r", self.page("/t/", table(rows)), "--depth", 1)
        self.assertCountEqual(self.files().values(),
                              [b"/t/get.php?id=1", b"/t/get.php?id=2", b"/t/store/b.nc"])
        self.assertLess({"t/a.nc", "t/b.nc"}, set(self.files()))

    def test_a_colon_that_is_not_escaped(self):
        """webfs."""
        self.server.add("/t/run:1", b"1")
        self.server.add("/t/d:1/a.nc", b"a")
        self.page("/t/d:1/", table([(anchor("a.nc", "a.nc"), 1)]))
        self.weir("-r", self.page("/t/", table((anchor(n, n), 1) for n in ("run:1", "d:1/"))))
        self.assert_files({"t/run:1": b"1", "t/d:1/a.nc": b"a"})

    def test_a_folder_called_login(self):
        self.server.add("/login/a.nc", b"a")
        self.page("/login/", table([(anchor("a.nc", "a.nc"), 1)], "Index of /login"))
        self.weir("-r", self.server.route("/login", redirect("/login/")))
        self.assert_files({"login/a.nc": b"a"})

    def test_a_title_does_not_make_a_page_an_empty_folder(self):
        self.server.add("/files/a.zip", b"a")
        self.weir("-r", self.page("/t/", "<title>Index of /t</title>"
                                  + anchor("/files/a.zip", "Download")))
        self.assert_files({"t/a.zip": b"a"})

    def test_an_article_is_no_index(self):
        self.server.add("/files/a.zip", b"a")
        self.weir("-r", self.page("/blog/post/", "<title>Sea ice</title><ul><li>"
                                  + anchor("/names/", "Index of names") + "</ul><p>"
                                  + anchor("/files/a.zip", "The data")))
        self.assert_files({"post/a.zip": b"a"})

    def test_a_checksum_in_the_link(self):
        digest = hashlib.sha256(b"right").hexdigest()
        self.server.add("/p/a.whl", b"right")
        self.server.add("/p/b.whl", b"wrong")
        self.server.add("/q/tool", b"wrong")
        self.weir("-r", self.page("/q/", anchor(f"tool#sha256={digest}", "tool")), "--dry-run",
                  "--verbose")
        self.assertEqual([request.target for request in self.server.requests], ["/q/"])
        for path in ("/p/", "/simple/x/"):
            url = self.page(path, "".join(anchor(f"/p/{n}.whl#sha256={digest}", n) for n in "ab"))
            run = self.weir("-r", url, "--json", "--retries", 0, status=1)
            self.assertEqual([event["checked"] for event in run.events("completed")], ["checksum"])
            self.assertEqual({event["cause"] for event in run.events("failed")}, {"checksum"})

    def test_verbose_gives_each_verdict(self):
        url = self.page("/t/", table([(anchor("a.bin", "a.bin"), 1), (anchor("d/", "d/"), "-")]))
        log = self.weir("-r", url, "--dry-run", "--depth", 1, "--verbose").stderr
        for end in ("a.bin: this link is a file", "d/: this link is a folder",
                    "about: this link is navigation", "logout: this link is an action"):
            self.assertIn(end, log)

    def test_a_file_may_be_named_like_an_action(self):
        files = {"delete": b"1", "logout.php": b"2", "next": b"3"}
        for name, body in files.items():
            self.server.add("/t/" + name, body)
        self.weir("-r", self.page("/t/", table((anchor(name, name), 1) for name in files)))
        self.assert_files(under("t/", files))


class Pages(Site):
    def check(self, address_of, pager, headers=lambda number: None):
        files = {f"{number}.nc": content(str(number), 50) for number in (1, 2, 3)}

        def serve_path(request, path, query):
            for number, name in enumerate(files, 1):
                if path == "/t/" + name:
                    return File(files[name])(request)
                if request.target == address_of(number) or (request.target, number) == ("/t/", 1):
                    return send_page(request, table([(anchor("/t/" + name, name), 50)])
                                     + pager(number), headers(number))
            request.reply(404)

        self.serve_path = serve_path
        self.weir("-r", self.server.url("/t/"))
        self.assert_files(under("t/", files))

    def test_a_relation(self):
        self.check("/t/?after={}".format,
                   lambda n: f'<a rel="next" href="?after={n + 1}">Go on</a>' * (n < 3))

    def test_a_header(self):
        self.check("/t/?c={}".format, lambda n: "",
                   lambda n: {"Link": f'<?c={n + 1}>; rel="next"'} if n < 3 else None)

    def test_a_word_and_a_path(self):
        self.check("/t/page/{}/".format, lambda n: "<p>" + "".join(
            anchor(f"/t/page/{m}/", str(m)) for m in (1, 2, 3))
            + anchor(f"/t/page/{n + 1}/", "Next »") * (n < 3))

    def test_numbers(self):
        self.check("/t/?page={}".format, lambda n: "<ul>" + "".join(
            "<li>" + anchor(f"?page={m}", str(m)) for m in (3, 2, 1)) + "</ul>")

    def test_numbers_beside_the_current_one(self):
        self.check("/t/?offset={}0".format, lambda n: f"<p><b>{n}</b>"
                   + anchor(f"?offset={n + 1}0", str(n + 1)) * (n < 3) + f"<p>Page {n} of 3")

    def test_a_page_that_says_that_there_is_more(self):
        self.server.add("/t/a.nc", b"a")
        rows = table([(anchor("a.nc", "a.nc"), 1)])
        for words in ("Listing truncated.", "Showing 1-50 of 70 entries", "Page 1 of 3"):
            self.assert_incomplete(self.page("/t/", f"{rows}<p>{words}"), words)
        for words in ("Showing 51 to 70 of 70", "Page 3 of 3", "The series are truncated."):
            self.weir("-r", self.page("/t/", f"{rows}<p>{words}"))

    def test_pages_that_go_round(self):
        self.serve_path = lambda request, path, query: send_page(
            request, f'<title>Index of /t</title><link rel="next" '
            f'href="?n={int(query.get("n", 0)) % 2 + 1}">')
        self.assert_incomplete(self.server.url("/t/"), "same next page twice")


class NoIndex(Site):
    def test_a_subfolder_that_is_not_listed(self):
        self.server.add("/t/a.bin", b"a")
        for title in ("Index of /t", "Files"):
            url = self.page("/t/", table([(anchor("a.bin", "a.bin"), 1), (anchor("d/", "d"), "-")],
                                         title))
            for body in ("", "<html><h1>Down for maintenance</h1></html>",
                         '<html><title>d</title><a href="fig.png">A figure</a></html>'):
                self.page("/t/d/", body)
                self.assert_incomplete(url, "not a folder’s index")
            self.server.route("/t/d/", lambda request: send(request, {"error": "later"}))
            self.assert_incomplete(url, "not a folder’s index")
            self.assert_files({"t/a.bin": b"a"})

    def test_a_page_that_a_script_draws(self):
        for body in ('<title>Index of /t</title><div id="app"></div><script src="a.js"></script>',
                     '<a href="..">Parent Directory</a><script>rows = [{"name": "a.nc"}]</script>',
                     table([("a.nc", "1 MB"), ("b.nc", "2 MB")], "Index of /t")):
            self.assert_incomplete(self.page("/t/", body), "script")

    def test_an_error_in_the_frame_of_an_index(self):
        for words in ("Error: storage is offline.", "Warning: opendir(): Permission denied"):
            self.assert_incomplete(self.page(
                "/t/", f'<h1>Index of /t</h1><p>{words}</p><a href="../">Parent Directory</a>'),
                words)

    def test_a_plainly_empty_folder(self):
        for body in ("<html><title>Index of /t/d denied</title><pre></pre></html>", "[]",
                     '<a href="../">Parent Directory</a><script>sort()</script>'):
            self.server.add("/t/a.bin", b"a")
            self.page("/t/d/", body)
            self.weir("-r", self.page("/t/", "<title>Index of /t</title>" + anchor("a.bin", "a.bin")
                                      + anchor("d/", "d/")))

    def test_a_page_that_ends_in_its_list(self):
        whole = table((anchor(f"{n}.nc", f"{n}.nc"), 1) for n in range(6))
        cut = whole[:whole.index("3.nc")]
        self.serve_path = lambda request, path, query: request.reply(200, b"1")
        self.assert_incomplete(self.page("/t/", cut), "cut short")
        self.assertEqual(len(self.files()), 3)
        bare = "<pre>" + "".join(anchor(f"{n}.nc", f"{n}.nc") + "\n" for n in range(3))
        self.assert_incomplete(self.server.route("/u/", lambda request: request.raw(
            b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + bare.encode())), "cut short",
            "--retries", 2)


class Data(Site):
    def test_caddy_s_json(self):
        """Caddy's modules/caddyhttp/fileserver/browsetplcontext.go."""
        def serve_path(request, path, query):
            name = path.removeprefix("/set/")
            if name in TREE:
                return File(TREE[name])(request)
            send(request, [{"name": child, "size": size, "url": "./" + quote(child), "mode": 420,
                            "mod_time": "2024-01-02T03:04:05.5+01:00", "is_dir": "/" in child,
                            "is_symlink": False} for child, size in children(TREE, name).items()])

        self.serve_path = serve_path
        self.assert_tree("/set/")

    def test_other_json_is_a_file_or_a_failure(self):
        for path in ("/rows.json", "/rows", "/t/"):
            self.server.route(path, lambda request: send(request, [{"name": "Ann"}]))
        self.weir("-r", self.server.url("/rows.json"), self.server.url("/rows"))
        self.assertEqual(len(self.files()), 2)
        self.assert_incomplete(self.server.url("/t/"), "not a folder’s index")


class Thredds(Site):
    """The catalogs follow the fixtures of Unidata's Siphon."""

    service = '<service name="http" serviceType="HTTPServer" base="/thredds/fileServer/"/>'
    extra = ""
    end = "</dataset></catalog>"

    def serve_path(self, request, path, query):
        if (name := path.removeprefix("/thredds/fileServer/set/")) in TREE:
            return File(TREE[name])(request)
        folder = path.partition("/set/")[2].removesuffix("catalog.xml")
        rows = (f'<catalogRef xlink:href="{name}catalog.xml" xlink:title="A title" name=""/>'
                if "/" in name else
                f'<dataset name="{name}" urlPath="set/{folder}{name}"><dataSize units="Kbytes">'
                f"{size / 1000}</dataSize></dataset>"
                for name, size in children(TREE, folder).items())
        request.reply(200, (
            '<?xml version="1.0"?><catalog xmlns:xlink="http://www.w3.org/1999/xlink" '
            'xmlns="http://www.unidata.ucar.edu/namespaces/thredds/InvCatalog/v1.0">'
            '<service name="all" serviceType="Compound" base=""><service name="dap" '
            f'serviceType="OPENDAP" base="/thredds/dodsC/"/>{self.service}</service>'
            '<dataset name="set"><dataset name="Latest" urlPath="latest.xml"/>'
            f'{"".join(rows)}{self.extra * (not folder)}{self.end}').encode(),
            {"Content-Type": "application/xml"})

    def test_the_web_page_s_address(self):
        self.assert_tree("/thredds/catalog/set/catalog.html")

    def test_a_catalog_under_any_path(self):
        self.assert_tree("/data/set/catalog.xml")

    def test_what_makes_a_catalog_incomplete(self):
        url = self.server.url("/thredds/catalog/set/")
        for words, change in (("leads elsewhere", {"extra": '<catalogRef xlink:href="../o.xml"/>'}),
                              ("elsewhere", {"extra": '<catalogRef xlink:href="%2e%2e/o.xml"/>'}),
                              ("cut short", {"extra": "", "end": "</data"}),
                              ("does not offer", {"end": Thredds.end, "service": ""})):
            vars(self).update(change)
            self.assert_incomplete(url, words, "--depth", 1)


class Loops(CommandTest):
    def setUp(self):
        super().setUp()
        self.real = self.enterContext(PythonServer(self.scratch / "python"))

    def test_links_to_folders_above_make_no_copies(self):
        plant(self.real.root, under("set/", TREE))
        for link, target in (("x", "."), ("y", "."), ("2020/v1.2/top", "../.."), ("2021/up", "..")):
            os.symlink(target, self.real.root / "set" / link)
        self.assertEqual(self.weir("-r", self.real.url("set/")).stdout.count("in a loop"), 4)
        self.assert_files(under("set/", TREE))

    def test_a_grid_of_like_named_folders_is_no_loop(self):
        folders = [""] + [f"{a}/" for a in "012"] + [f"{a}/{b}/" for a in "012" for b in "012"]
        files = {f"set/{folder}zarr.json": b"{}" for folder in folders}
        files.update({f"set/{folder}{c}/0": b"0" for folder in folders[4:] for c in "012"})
        plant(self.real.root, files)
        self.weir("-r", self.real.url("set/"))
        self.assert_files(files)


@unittest.skipUnless(NGINX, "nginx is not installed")
class NginxJson(Real, CommandTest):
    tree = {name: body for name, body in Real.tree.items() if name[0] != "."}
    form = "json"

    def make_server(self):
        return Nginx(self.scratch / "nginx",
                     settings=f"autoindex on; autoindex_format {self.form};")


class NginxXml(NginxJson):
    form = "xml"


class Rclone(RealServer):
    program, scheme = "rclone", "http"

    def arguments(self):
        return ["serve", "http", str(self.root), "--addr", f"127.0.0.1:{self.port}",
                "--dir-cache-time", "0s", "--config", os.devnull]


@unittest.skipUnless(find("rclone"), "rclone is not installed")
class RcloneIndex(Real, CommandTest):
    def make_server(self):
        return Rclone(self.scratch / "rclone")
