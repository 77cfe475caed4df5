"""A bucket on a real S3 server. ./dev test --minio installs one."""

import unittest

import minio_bucket
from command import CommandTest
from handlers import content
from real_servers import Minio, find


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
