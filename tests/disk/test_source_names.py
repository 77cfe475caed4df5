"""A source's files keep the server's names wherever the file system takes them."""

import hashlib
import os
import shutil
import subprocess
from urllib.parse import quote

import services
from command import CommandTest, flip_a_bit, read_tree
from handlers import File, content
from mirror import MirrorTest

NAMES = ("wrfout_00:00:00", "a?.bin", "a_.bin", '*"<>|.nc', "12:00/b.nc")


def make_safe(name):
    return name.translate(str.maketrans(':?*"<>|', "_" * 7))


class SourceNames(CommandTest):
    def offer(self, files):
        for name, body in files.items():
            self.server.add(quote(f"/set/{name}"), body)
        for folder in {name[:name.rfind("/") + 1] for name in files}:
            links = {"".join(name[len(folder):].partition("/")[:2])
                     for name in files if name.startswith(folder)}
            page = "<title>Index of /</title>" + "".join(
                f'<a href="{quote(link)}">x</a>\n' for link in sorted(links))
            self.server.route(quote(f"/set/{folder}"),
                              lambda request, page=page: services.send_page(request, page))
        return self.server.url("/set/")

    def check_sums(self, name, folder):
        subprocess.run(["sha256sum", "--check", "--quiet", name], cwd=folder, check=True)

    def test_the_server_s_checksum_file_fits_the_folder(self):
        files = {name: content(name) for name in NAMES}
        files["SHA256SUMS"] = "".join(f"{hashlib.sha256(body).hexdigest()}  {name}\n"
                                      for name, body in files.items()).encode()
        self.weir("-r", self.offer(files))
        self.assert_files(services.under("set/", files))
        self.check_sums("SHA256SUMS", self.folder / "set")

    def test_the_record_the_manifest_and_verifying(self):
        url = self.offer({name: content(name) for name in NAMES})
        self.weir("-r", url)
        copy = shutil.copytree(self.folder, self.scratch / "copy")
        self.assertEqual(self.weir("-r", url, "-d", copy).urls("Downloading"), [])
        manifest = self.scratch / "manifest"
        self.weir("-d", copy, "--manifest", manifest)
        self.assertEqual(len(manifest.read_text().splitlines()), len(NAMES))
        self.check_sums(manifest, copy)
        self.weir("-d", copy, "--verify")
        flip_a_bit(copy / "set/a?.bin")
        self.assertIn("4 intact, 1 damaged", self.weir("-d", copy, "--verify", status=1).stderr)

    def test_files_under_the_old_names_keep_them(self):
        old = {"a_b.nc": b"old"}
        self.weir("-r", self.offer(old))
        for path in (self.folder / ".weir").rglob("*"):
            if path.is_file() and b"a_b.nc" in (lines := path.read_bytes()):
                path.write_bytes(lines.replace(b'/a_b.nc","source"',
                                               b'/a%3Ab.nc","listed_path":"set/a:b.nc","source"'))
        copy = shutil.copytree(self.folder, self.scratch / "copy")
        run = self.weir("-r", self.offer({"a:b.nc": b"old", "c:d.nc": b"new"}), "-d", copy)
        self.assertEqual(len(run.urls("Downloading")), 1)
        self.assertEqual(read_tree(copy), {"set/a_b.nc": b"old", "set/c:d.nc": b"new"})

    def test_a_plain_list_is_named_as_ever(self):
        self.weir(self.server.add("/a%3Ab%3F.nc", b"data"))
        self.assert_files({"a_b_.nc": b"data"})

    def mount_exfat(self, folder):
        image = self.scratch / "image"
        with open(image, "wb") as stream:
            stream.truncate(8 << 20)
        if not (shutil.which("mkfs.exfat") and shutil.which("mount.exfat-fuse")):
            self.skipTest("exfatprogs or exfat-fuse is not installed")
        subprocess.run(["mkfs.exfat", image], capture_output=True, check=True)
        device = subprocess.run(["losetup", "--find", "--show", image], capture_output=True,
                                text=True).stdout.strip()
        if not device:
            self.skipTest("a loop device needs root")
        self.addCleanup(subprocess.run, ["losetup", "--detach", device], check=True)
        subprocess.run(["mount.exfat-fuse", device, folder], capture_output=True, check=True)
        self.addCleanup(subprocess.run, ["umount", "-l", folder], check=True)

    def mount_fuse(self, prepare=lambda folder: None):
        """Hides a folder's file system behind FUSE, as the document portal does."""
        if not shutil.which("bindfs") or os.geteuid() != 0:
            self.skipTest("bindfs is not installed, or this is not root")
        behind = self.scratch / "behind"
        behind.mkdir()
        prepare(behind)
        subprocess.run(["bindfs", behind, self.folder], check=True)
        self.addCleanup(subprocess.run, ["umount", "-l", self.folder], check=True)

    def assert_names(self, rename):
        files = {name: content(name) for name in NAMES if name != "a_.bin"}
        url = self.offer(files)
        self.weir("-r", url)
        self.assert_files({f"set/{rename(name)}": body for name, body in files.items()})
        self.assertEqual(self.weir("-r", url).urls("Downloading"), [])

    def test_on_exfat_they_are_made_safe(self):
        self.mount_exfat(self.folder)
        self.assert_names(make_safe)

    def test_also_behind_fuse(self):
        self.mount_fuse(self.mount_exfat)
        self.assert_names(make_safe)

    def test_but_fuse_alone_changes_nothing(self):
        self.mount_fuse()
        self.assert_names(str)


class NamesOfPartFiles(MirrorTest):
    """A source has files with the names that Weir gives to part files."""

    NAMES = "x.csv", "x.csv.part", "x.csv.part.part", "y.part", "y"

    def test_each_file_has_its_own_name_through_updates(self):
        for jobs in 1, 8:
            self.change({name: content(name + str(jobs), 3000 + jobs) for name in self.NAMES})
            self.fetch("--update", "-j", jobs)
            self.assert_tree()
        for name in self.NAMES:
            self.change({name: content(name, 4000)})
            self.assertEqual(self.update()["changed"], 1)
            self.assert_tree()
            self.lose_queues()

    def test_such_a_name_appears_later(self):
        self.fetch()
        self.change({"a.nc": content("new", 3000), "a.nc.part": b"1", "b.nc.part": b"2"})
        self.update()
        self.assert_tree()

    def test_a_part_file_that_stands_aside_is_resumed(self):
        body = content("long", 100_000)
        self.change({"a.nc": body, "a.nc.part": b"mine"})
        for loses_queues in False, True:
            self.server.route("/pub/set/a.nc", File(body).cut(50_000))
            self.fetch("--retries", 0, "--patience", 0, status=1)
            self.assertEqual(self.files()["set/a.nc.0.part"], body[:50_000])
            if loses_queues:
                self.lose_queues()
            self.server.route("/pub/set/a.nc", File(body))
            self.server.requests.clear()
            self.fetch()
            self.assert_tree()
            self.assertIn("bytes=50000-", [r.headers["Range"] for r in self.server.requests])
            (self.folder / "set/a.nc").unlink()
