"""A bucket on a real S3 server. ./dev test --minio installs one."""

import os
import tempfile
import unittest
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import minio_bucket
from command import CommandTest, read_tree
from handlers import Pace, content
from real_servers import Minio, find
from zips import make_zip


@unittest.skipUnless(find("minio"), "MinIO is not installed")
class Bucket(CommandTest):
    def test_every_key_arrives_and_an_update_fetches_only_what_changed(self):
        files = {f"set/{n % 7} +é/{n}%#+ x.nc": content(n, n) for n in range(1, 2101)}
        server = self.enterContext(Minio(self.scratch / "minio"))
        minio_bucket.make(server)
        minio_bucket.fill(server, files)
        self.environment["AWS_ENDPOINT_URL"] = server.url()
        self.assertEqual(len(self.weir("-r", "s3://data/set", "--json").events("listed")), 3)
        self.assert_files(files)

        changed = {name: b"changed" for name in list(files)[::500]}
        minio_bucket.fill(server, changed)
        run = self.weir("-r", "s3://data/set", "--update")
        self.assertEqual(len(run.urls("Downloading")), len(changed))
        self.assert_files({**files, **changed})


@unittest.skipUnless(find("minio"), "MinIO is not installed")
class PrivateBucket(CommandTest):
    ODD = (" lead", "a b+c", "é雪", "100%", "%20", "a&b=c", "(1),;:@$!'*", "~[x]{y}^`", "q?#")
    KEYS = {"AWS_ACCESS_KEY_ID": Minio.key, "AWS_SECRET_ACCESS_KEY": Minio.key}

    @classmethod
    def setUpClass(cls):
        class Regional(Minio):
            """Without a region of its own, MinIO takes a signature for any."""

            environment = {**Minio.environment, "MINIO_SITE_REGION": "us-east-1"}

        scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.minio = cls.enterClassContext(Regional(scratch / "minio"))
        minio_bucket.make(cls.minio, is_public=False)

    def fill(self, files):
        minio_bucket.fill(self.minio, files)
        return files

    def use_environment(self, **changes):
        self.environment.update({**self.KEYS, "AWS_ENDPOINT_URL": self.minio.url(), **changes})

    def test_members_of_zips_arrive(self):
        self.fill({"zips/a.zip": make_zip({"a.csv": b"a", "b.bin": content("b", 400_000)})})
        self.use_environment()
        self.weir("-r", "--zip-members", "--include", "*.csv", "s3://data/zips/")
        self.weir("-r", "--zip-members", "--include", "*.bin", "s3://data/zips/a.zip")
        self.assert_files({"zips/a/a.csv": b"a", "a/b.bin": content("b", 400_000)})

    def test_odd_keys_arrive_and_the_folder_alone_updates(self):
        files = self.fill({f"odd +/x{name}x/{name.strip()}.nc": content(name) for name in self.ODD})
        # The profile's region is wrong, and the server corrects it.
        self.environment["AWS_CONFIG_FILE"] = str(self.write("config", f"""[profile lab]
            endpoint_url = {self.minio.url()}
            region = eu-west-1
            aws_access_key_id = {Minio.key}
            aws_secret_access_key = {Minio.key}"""))
        self.environment["https_proxy"] = self.server.url("")
        runs = [self.weir("-v", "-r", "s3://data/odd +", "--aws-profile", "lab",
                          "--report", self.home / "report")]
        self.assert_files(files)

        changed = self.fill({next(iter(files)): b"changed", "odd +/new.nc": b"new"})
        runs.append(self.weir("-d", self.folder, "--update", cwd=self.home, env={
            "AWS_PROFILE": "lab", "XDG_STATE_HOME": str(self.home / "elsewhere")}))
        self.assertEqual(len(runs[1].urls("Downloading")), len(changed))
        self.assert_files({**files, **changed})
        self.assertEqual(self.server.requests, [])

        kept = [*read_tree(self.home).values(), *read_tree(self.folder / ".weir").values(),
                *((run.stdout + run.stderr).encode() for run in runs)]
        self.assertNotRegex(b"".join(kept), f"{Minio.key}|Signature=".encode())

    def test_links_in_any_spelling(self):
        self.fill({"links/(a)+=~ é.nc": b"one", "links/b c.nc": b"two"})
        self.use_environment()
        self.weir(self.minio.url("data/links/(a)+=%7e%20%c3%a9.nc"), "s3://data/links/b c.nc")
        self.assert_files({"(a)+=~ é.nc": b"one", "b c.nc": b"two"})

    def test_a_large_file_is_split_and_resumed_after_kills(self):
        def pass_on_slowly(request):
            with closing(HTTPConnection("127.0.0.1", self.minio.port)) as minio:
                minio.request(request.method, request.target, headers=dict(request.headers))
                reply = minio.getresponse()
                request.head(reply.status, dict(reply.getheaders()))
                pace = Pace(3 << 20)
                while data := reply.read(1 << 16):
                    pace.send(request, data)

        def count_pieces():
            return sum(request.status == 206 for request in list(self.server.requests))

        files = self.fill({"large/file.bin": os.urandom(32 << 20)})
        self.server.fallback = pass_on_slowly
        self.use_environment(AWS_ENDPOINT_URL=self.server.url(""))
        for pieces in 2, 5:
            run = self.start("-r", "s3://data/large/")
            run.wait_for(lambda: count_pieces() >= pieces)
            run.kill()
        run = self.weir("-v", "-r", "s3://data/large/")
        self.assert_files(files)
        self.assertRegex(run.stderr, r"GET from byte [1-9]\d*, signed")
        self.assertNotIn("file.bin: GET from byte 0, signed", run.stderr)

    def test_wrong_keys_are_explained(self):
        self.fill({"wrong/a.nc": b"a"})
        for changes, words in (({"AWS_ACCESS_KEY_ID": ""}, "needs keys"),
                               ({"AWS_ACCESS_KEY_ID": "other"}, "does not know the access key"),
                               ({"AWS_SECRET_ACCESS_KEY": "other"}, "secret key is wrong"),
                               ({"AWS_SESSION_TOKEN": "other"}, "session token is not valid")):
            self.use_environment(**changes)
            self.assertIn(words, self.weir("-r", "s3://data/wrong", status=1).stdout)

    def test_a_web_address_is_found_to_be_a_bucket(self):
        self.environment.update(self.KEYS)
        for folder in "web", "web/":
            run = self.weir("-r", self.minio.url(f"data/{folder}"), status=1)
            self.assertRegex(run.stdout, "list-type=2.*keys were withheld")

        files = self.fill({"web/a.nc": b"a", "web/b/c.nc": b"c", "marked/d.nc": b"d"})
        self.fill({"marked/": b"", "lone.nc": b"lone"})
        self.environment["AWS_CONFIG_FILE"] = str(
            self.write("config", f"[default]\nendpoint_url = {self.minio.url()}\n"))
        self.environment["https_proxy"] = self.server.url("")
        self.weir("-r", self.minio.url("data/web"), self.minio.url("data/marked/"))
        self.weir("s3://data/lone.nc")
        self.assert_files({**files, "lone.nc": b"lone"})
