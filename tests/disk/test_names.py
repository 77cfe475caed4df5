"""Where files go, what they are called, and what happens when a name is taken."""

import threading
from email.utils import parsedate_to_datetime

from command import CommandTest, read_tree
from handlers import LAST_MODIFIED, File, content, echo_content, redirect, status


def disposition(parameters):
    return {"Content-Disposition": f"attachment; {parameters}"}


class Names(CommandTest):
    def test_from_the_url(self):
        names = {
            "/dir/plain.nc?token=1/2": "plain.nc",
            "/caf%C3%A9%20au+lait.txt": "café au+lait.txt",
            "/dir/": "index.html",
            "/a%2Fb%5Cc.txt": "a_b_c.txt",
            "/latin%E9.txt": "latin_.txt",
            "/line%0Abreak%00.txt": "line_break_.txt",
            "/%3C%3E%3A%22%7C%3F%2A.txt": "_______.txt",
            "/.bashrc": "bashrc",
            "/trailing.%20.": "trailing",
            "/con.txt": "_con.txt",
            "/100%.txt": "100%.txt",
            "/" + "x" * 300 + ".nc": "x" * 247 + ".nc",
            "/" + "%C3%A9" * 200 + ".nc": "é" * 123 + ".nc",
        }
        self.server.fallback = echo_content
        self.weir(*map(self.server.url, names))
        self.assert_files({name: content(target) for target, name in names.items()})

    def test_from_content_disposition(self):
        names = {
            "filename=bare.csv": "bare.csv",
            'FILENAME="semi; colon.csv"': "semi; colon.csv",
            "filename=\"plain.csv\"; filename*=UTF-8''%E2%82%AC%20rates.csv": "€ rates.csv",
            "filename*=iso-8859-1'en'%A3.csv; filename=other.csv": "£.csv",
            'filename="日本.csv"'.encode().decode("latin-1"): "日本.csv",
            'filename=""': "get5",
            "size=5": "get6",
        }
        self.weir(*(self.server.add(f"/get{number}", name.encode(), disposition(parameters))
                    for number, (parameters, name) in enumerate(names.items())))
        self.assert_files({name: name.encode() for name in names.values()})

    def test_no_name_leaves_the_folder_or_breaks_a_file_system(self):
        names = ["../up", "../../up", f"{self.home}/absolute", "..\\\\up", "..", ".", "...", " ",
                 ".hidden", "a\tb", "\xff\xfe", "NUL", "C:stream", "y" * 5000, "a." + "z" * 400]
        headers = [disposition(f'filename="{name}"') for name in names]
        headers += [disposition(f"filename*=UTF-8''{name}") for name in ("..%2Fup", "a%0Ab", "%FF")]
        self.weir("-d", "inner", *(self.server.add(f"/{number}", b"%d" % number, header)
                                   for number, header in enumerate(headers)))
        saved = read_tree(self.folder / "inner")
        self.assertCountEqual(map(int, saved.values()), range(len(headers)))
        for name in saved:
            self.assertNotRegex(name, r'^\.|[. ]$|[\x00-\x1f<>:"|?*/\\]|^NUL$')
            self.assertLessEqual(len(name.encode()), 250)

    def test_after_a_redirect(self):
        self.weir(self.server.route("/latest", redirect(self.server.add("/v2.zip", b"1"))),
                  self.server.route("/mine.nc", redirect(self.server.add("/blob.tmp", b"2"))))
        self.assert_files({"v2.zip": b"1", "mine.nc": b"2"})

    def test_time_comes_from_last_modified(self):
        self.weir(self.server.route("/a.bin", File(b"a")),
                  self.server.add("/b.bin", b"b", {"Last-Modified": "never"}))
        expected = parsedate_to_datetime(LAST_MODIFIED).timestamp()
        self.assertEqual((self.folder / "a.bin").stat().st_mtime, expected)
        self.assertGreater((self.folder / "b.bin").stat().st_mtime, expected)

    def test_permissions_follow_the_umask(self):
        self.weir(self.server.add("/a.bin", b"a"), umask=0o002)
        self.assertEqual((self.folder / "a.bin").stat().st_mode & 0o777, 0o664)


class Collisions(CommandTest):
    def assert_all_kept(self, targets, *options):
        self.server.fallback = echo_content
        self.weir(*options, "-i", self.write_list(map(self.server.url, targets)))
        self.assertEqual(sorted(self.files().values()), sorted(map(content, targets)))
        self.assertEqual(len({name.casefold() for name in self.files()}), len(targets))

    def test_row_number_is_added(self):
        self.assert_all_kept(["/2020/d.nc", "/2021/d.nc", "/2022/D.NC"], "-j", 1)
        self.assertEqual(sorted(self.files()), ["D (3).NC", "d (2).nc", "d.nc"])

    def test_names_that_meet_in_other_ways(self):
        self.assert_all_kept(["/d%20(3).nc", "/1/d.nc", "/2/d.nc",
                              "/a.bin", "/a.bin.part", "/b.bin.part", "/b.bin",
                              "/%C3%A9", "/%C3%89", "/" + "x" * 300, "/" + "x" * 301], "-j", 16)

    def test_a_thousand_of_one_name(self):
        self.assert_all_kept([f"/get?id={number}" for number in range(1000)], "-j", 16)

    def test_replace_never_lets_two_urls_share_a_file(self):
        self.assert_all_kept(["/1/d.nc", "/2/d.nc"], "--existing", "replace")

    def test_skip_never_lets_two_urls_share_a_file(self):
        self.assert_all_kept(["/1/d.nc", "/2/d.nc"], "-j", 1, "--existing", "skip")

    def test_keep_paths_with_a_file_and_a_folder_of_one_name(self):
        self.assert_all_kept(["/a", "/a/b", "/c/d", "/c"], "-j", 1, "--keep-paths")

    def test_names_hold_across_reruns_in_another_order(self):
        targets = [f"/{year}/d.nc" for year in range(2000, 2010)]
        self.assert_all_kept(targets)
        before = self.files()
        for name in before:
            (self.folder / name).unlink()
        self.assert_all_kept(targets[::-1])
        self.assert_files(before)


class Existing(CommandTest):
    def setUp(self):
        super().setUp()
        self.mine = self.folder / "a.bin"
        self.mine.write_bytes(b"mine")
        self.url = self.server.add("/a.bin", b"theirs")

    def test_rename_is_the_default_and_happens_once(self):
        for _ in range(2):
            self.weir(self.url)
            self.assert_files({"a.bin": b"mine", "a (1).bin": b"theirs"})

    def test_skip(self):
        self.assertEqual(self.weir("--existing", "skip", self.url).urls("Skipped"), [self.url])
        self.assert_files({"a.bin": b"mine"})

    def test_replace_waits_until_the_new_file_is_whole(self):
        file = File(content("a"))
        for failure in (status(404), file.cut(700)):
            self.weir("--existing=replace", "--retries=0", self.server.route("/a.bin", failure),
                      status=1)
            self.assertEqual(self.mine.read_bytes(), b"mine")
        self.weir("--existing=replace", self.server.route("/a.bin", file))
        self.assert_files({"a.bin": file.body})

    def test_file_that_appears_during_the_download_is_kept(self):
        self.mine.unlink()
        gate, file = threading.Event(), File(content("a"))
        run = self.start(self.server.route("/a.bin", file.held(1500, gate)))
        self.wait_for_part(run, "a.bin", 0)
        self.mine.write_bytes(b"mine")
        gate.set()
        run.wait()
        self.assert_files({"a.bin": b"mine", "a (1).bin": file.body})

    def test_part_file_of_another_program_is_kept(self):
        self.mine.rename(self.folder / "a.bin.part")
        self.weir(self.url)
        self.assertEqual(self.files()["a.bin.part"], b"mine")
        self.assertCountEqual(self.files().values(), [b"mine", b"theirs"])

    def test_folder_of_that_name_is_kept(self):
        (self.folder / "b.bin").mkdir()
        self.weir(self.server.add("/b.bin", b"b"))
        self.assert_files({"a.bin": b"mine", "b (1).bin": b"b"})


class Paths(CommandTest):
    def host_folder(self):
        self.weir("--keep-paths", self.server.add("/first", b"first"))
        (host,) = self.folder.iterdir()
        self.assertTrue(host.name.startswith("127.0.0.1"), host)
        return host

    def test_keep_paths(self):
        host = self.host_folder()
        names = {"/2020/d.nc": "2020/d.nc", "/2021//d.nc": "2021/d.nc",
                 "/a%20b/.git/": "a b/git/index.html"}
        self.server.fallback = echo_content
        self.weir("--keep-paths", *map(self.server.url, names))
        expected = {name: content(target) for target, name in names.items()}
        self.assertEqual(read_tree(host), {"first": b"first", **expected})

    def test_dot_segments_stay_inside(self):
        targets = ["/../../a", "/%2e%2e/%2e%2e/b", "/..%2f..%2fc/d"]
        self.server.fallback = echo_content
        self.weir("--keep-paths", "-d", "inner", *map(self.server.url, targets))
        self.assertEqual(len(read_tree(self.folder / "inner")), len(targets))

    def test_links_to_files_are_not_written_through(self):
        outside = self.write("outside", "untouched")
        for policy in ("rename", "skip", "replace"):
            with self.subTest(policy):
                folder = self.folder / policy
                folder.mkdir()
                (folder / "a").symlink_to(outside)
                (folder / "b.part").symlink_to(outside)
                (folder / "c").symlink_to(self.scratch / "absent")
                urls = [self.server.add(f"/{name}", b"data") for name in "abc"]
                self.weir("-d", folder, "--existing", policy, *urls)
                self.assertEqual(outside.read_text(), "untouched")
                self.assertFalse((self.scratch / "absent").exists())

    def test_links_to_folders_are_not_followed(self):
        outside = self.scratch / "outside"
        outside.mkdir()
        (self.host_folder() / "link").symlink_to(outside)
        run = self.weir("--keep-paths", self.server.add("/link/deep/a", b"a"),
                        self.server.add("/b", b"b"), "-j", 1, status=None)
        self.assertEqual(list(outside.iterdir()), [])
        self.assertIn(self.server.url("/b"), run.urls("Completed"))

    def test_download_folder_itself_may_be_a_link(self):
        link = self.scratch / "link"
        link.symlink_to(self.folder)
        for folder in (link, self.folder):
            self.weir("-d", folder, self.server.add("/a.bin", b"a"))
            self.assert_files({"a.bin": b"a"})
