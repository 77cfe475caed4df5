"""Fresh links, moved folders and files that are there already never make second copies."""

import hashlib
import shutil
import time

from command import CommandTest
from handlers import File, content, in_turn, redirect, status

SIGNATURES = (
    "X-Amz-Algorithm=A&X-Amz-Credential=c{n}&X-Amz-Date={iso}&X-Amz-Expires=60&X-Amz-Signature={n}",
    "X-Goog-Date={iso}&X-Goog-Expires=60&X-Goog-Signature={n}",
    "AWSAccessKeyId=k{n}&Expires={end}&Signature={n}",
    "Expires={end}&Signature={n}&Key-Pair-Id=K",
    "sv=2022-11-02&se={azure}&sr=b&sp=r&sig={n}",
    "token={n}&expires={end}",
    "md5={n}&expires={end}",
)


def sign(form, number, age=0):
    then = time.time() - age
    return form.format(n=number, iso=time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(then)),
                       azure=time.strftime("%Y-%m-%dT%H%%3A%M%%3A%SZ", time.gmtime(then + 60)),
                       end=int(then + 60))


class Links(CommandTest):
    def test_a_fresh_list_finishes_the_job(self):
        for kind, form in enumerate(SIGNATURES):
            done, cut, late = (File(content(f"{kind}{name}")) for name in "abc")
            urls = [self.server.route(f"/{kind}a.nc", done),
                    self.server.route(f"/{kind}b.nc", in_turn(cut.cut(1000), status(403), cut)),
                    self.server.route(f"/{kind}c.nc", in_turn(status(403), late))]
            run = self.weir("--json", *(f"{url}?v=1&{sign(form, 1, 99)}" for url in urls), status=1)
            self.assertEqual([event["cause"] for event in run.events("failed")], ["expired"] * 2)
            self.assertIn("2 links have expired", run.stderr)

            self.server.requests.clear()
            self.weir("-j", 1, *(f"{url}?v=1&{sign(form, 2)}" for url in urls))
            self.assertEqual([(asked.path[2], asked.status) for asked in self.server.requests],
                             [("b", 206), ("c", 200)])
        self.assert_files({f"{kind}{name}.nc": content(f"{kind}{name}")
                           for kind in range(len(SIGNATURES)) for name in "abc"})

    def test_any_other_difference_is_another_file(self):
        self.server.fallback = lambda request: request.reply(200, request.target.encode())
        targets = ["/a.nc?v=1&token=x", "/a.nc?v=2&token=y", "/get?token=1", "/get?token=2"]
        self.weir(*map(self.server.url, targets))
        self.assertCountEqual(self.files().values(), [target.encode() for target in targets])

    def test_the_queue_does_not_grow(self):
        urls, sizes = self.publish(300)[0], []
        for number in range(6):
            self.weir("--queue", self.scratch / "q", "-i",
                      self.write_list(f"{url}?token={str(number) * 400}" for url in urls))
            sizes.append((self.scratch / "q").stat().st_size)
        self.assertEqual(len(self.server.requests), 300)
        self.assertLess(sizes[-1], sizes[0] * 1.2)

    def test_shards_keep_their_files(self):
        urls, _ = self.publish(30)
        for token in 1, 2:
            self.weir("--shard", "1/2", *(f"{url}?sig={token}" for url in urls))
        self.assertEqual(len(self.server.requests), len(self.files()))

    def test_a_short_lived_target_is_resolved_again(self):
        old, new = (f"/t?{sign(SIGNATURES[0], 1, age)}" for age in (99, 0))
        self.server.route(old, status(403))
        self.server.add(new, b"data")
        self.weir(self.server.route("/a.nc", in_turn(redirect(old), redirect(new))))
        self.assert_files({"a.nc": b"data"})


class Folders(CommandTest):
    def test_a_moved_folder_is_recognised(self):
        urls, files = self.publish(20)
        half = File(content("half"))
        urls.append(self.server.route("/half.bin", in_turn(half.cut(1000), half)))
        old = self.scratch / "old"
        self.weir("--retries", 0, "-d", old, "-i", self.write_list(urls), status=1)
        self.folder.rmdir()
        old.rename(self.folder)
        old.mkdir()
        self.server.requests.clear()
        self.weir(*urls)
        self.assertEqual([request.status for request in self.server.requests], [206])
        self.assert_files({**files, "half.bin": half.body})

    def test_a_copy_leaves_the_original_its_queue(self):
        urls, files = self.publish(5)
        self.weir(*urls)
        copy = shutil.copytree(self.folder, self.scratch / "copy")
        self.weir("-d", copy, *urls)
        self.assertEqual(sorted(path.name for path in copy.iterdir()), sorted(files))
        self.assertEqual(self.weir(*urls).urls("Downloading"), [])

    def test_the_same_bytes_are_adopted(self):
        urls, files = self.publish(4)
        mine = {"file0.bin": files["file0.bin"], "file1.bin": content("other"),
                "file2.bin": files["file2.bin"][:500]}
        for name, body in mine.items():
            (self.folder / name).write_bytes(body)
        expected = {**files, **mine, "file1 (2).bin": files["file1.bin"],
                    "file2 (3).bin": files["file2.bin"]}
        self.assertIn("unfinished copy", self.weir(*urls).stderr)
        self.assert_files(expected)
        self.assertEqual(self.weir(*urls).urls("Downloading"), [])
        self.weir("--queue", self.scratch / "another", *urls)
        self.assert_files(expected)

    def test_a_matching_checksum_saves_the_request(self):
        urls, files = self.publish(2)
        (self.folder / "file0.bin").write_bytes(files["file0.bin"])
        (self.folder / "file1.bin").write_bytes(b"mine")
        sums = "".join(f"{hashlib.md5(body).hexdigest()}  {name}\n" for name, body in files.items())
        run = self.weir("--json", "--checksums", self.write("sums", sums), *urls)
        self.assertEqual([request.path for request in self.server.requests], ["/file1.bin"])
        self.assertEqual(run.events("skipped")[0]["checked"], "checksum")
        self.assert_files({**files, "file1.bin": b"mine", "file1 (2).bin": files["file1.bin"]})
