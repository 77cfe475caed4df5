"""Many files from a real server."""

import random
import unittest

from command import CommandTest
from handlers import content
from nginx import NGINX, Nginx


@unittest.skipUnless(NGINX, "nginx is not installed")
class ThousandFiles(CommandTest):
    def assert_saved_intact(self, scheme):
        nginx = self.enterContext(Nginx(self.scratch / "nginx"))
        draw = random.Random(1)
        sizes = [0, 1, 262_144, 5_000_000, *(int(2 ** draw.uniform(0, 17)) for _ in range(996))]
        files = {f"f{number}.dat": content(number, size) for number, size in enumerate(sizes)}
        for name, body in files.items():
            (nginx.root / name).write_bytes(body)
        urls = [nginx.url(name, scheme) for name in files]
        run = self.weir("-j", 16, "--ca-certificate", nginx.ca_certificate,
                        "-i", self.write_list(urls))
        self.assertCountEqual(run.urls("Completed"), urls)
        self.assertEqual(run.log("Retrying"), [])
        self.assert_files(files)

    def test_http(self):
        self.assert_saved_intact("http")

    def test_https(self):
        self.assert_saved_intact("https")
