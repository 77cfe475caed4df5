"""One list spread over several processes that share a folder."""

import shutil
import unittest

from command import WEIR_CLI, CommandTest
from handlers import content, echo_content


class Shards(CommandTest):
    def share(self, shard, urls):
        run = self.weir("--dry-run", "--shard", shard, "-i", self.write_list(urls))
        return [line.split("\t")[0] for line in run.stdout.splitlines()]

    def test_shares_are_even_and_depend_on_the_url_alone(self):
        urls, _ = self.publish(1000)
        shares = [self.share(f"{number}/4", urls) for number in (1, 2, 3, 4)]
        self.assertCountEqual(sum(shares, []), urls)
        self.assertGreater(min(map(len, shares)), 150)
        self.assertCountEqual(self.share("2/4", urls[:300:-1]), set(shares[1]) & set(urls[301:]))

    def test_empty_share_is_no_failure(self):
        url = self.server.add("/a.bin", b"a")
        for shard in ("1/2", "2/2"):
            self.weir("--shard", shard, url)
        self.assertEqual(len(self.server.requests), 1)

    @unittest.skipUnless(shutil.which("parallel"), "GNU parallel is not installed")
    def test_gnu_parallel_fetches_each_url_once_though_names_collide(self):
        targets = [f"/{folder}/{name}.nc" for name in range(10) for folder in range(20)]
        self.server.fallback = echo_content
        urls = self.write_list(map(self.server.url, targets))
        for policy in ("rename", "rename", "skip"):
            self.spawn(["parallel", "--will-cite", "--quote", "-j4", WEIR_CLI, "--shard", "{}/4",
                        "--existing", policy, "-i", urls, ":::", 1, 2, 3, 4]).wait()
            self.assertCountEqual([request.target for request in self.server.requests], targets)
            self.assertEqual(sorted(self.files().values()), sorted(map(content, targets)))
