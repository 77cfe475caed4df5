"""Several queues work in one folder, one after another or at once."""

import signal
import threading

from handlers import File, content, delayed, held, in_turn
from mirror import MirrorTest

LARGE = File(content("large", 300_000))


class Sharing(MirrorTest):
    def queue(self, name):
        return "--queue", self.scratch / f"{name}.queue"

    def test_what_one_began_another_finishes(self):
        for number, (ending, shard) in enumerate(((signal.SIGINT, ()), (signal.SIGKILL, ()),
                                                  (signal.SIGINT, ("--shard", "1/1")))):
            small = self.server.route(f"/small{number}.nc", File(b"small"))
            large = self.server.route(f"/large{number}.nc", in_turn(LARGE.stalled(100_000), LARGE))
            urls = self.write_list([small, large])
            run = self.start("-j", 1, "-i", urls, *shard, *self.queue("first"))
            run.wait_for(lambda: b'"part"' in self.record())
            run.process.send_signal(ending)
            run.process.wait()
            self.assertIn("Unfinished", self.weir("--status", status=1).stdout)
            self.bodies()

            self.weir("-i", urls, *self.queue("second"))
            self.assertEqual(self.server.requests[-1].status, 206)
            self.assertEqual(self.bodies(), [f"/large{number}.nc"])
            self.weir("-i", urls, *shard, *self.queue("first"))
            self.assertEqual(self.bodies(), [])
            self.assertEqual(len(self.files()), 2 * (number + 1))

    def test_a_part_file_that_no_one_knows_makes_no_copy_if_it_is_the_downloads(self):
        urls, files = self.publish(3)
        parts = {"file0.bin.part": b"", "file1.bin.part": files["file1.bin"][:700],
                 "file2.bin.part": b"another program's"}
        for name, body in parts.items():
            (self.folder / name).write_bytes(body)
        self.weir("-i", self.write_list(urls))
        self.assertEqual(sorted(self.files()),
                         ["file0.bin", "file1.bin", "file2 (3).bin", "file2.bin.part"])

    def test_at_once_each_file_is_fetched_once(self):
        self.change({f"many/{number}.nc": content(number) for number in range(300)})
        for options in [], ["--update"]:
            changed = self.tree if not options else {
                f"many/{number}.nc": content((number, 2), 2100) for number in range(0, 300, 3)}
            self.change(changed)
            self.server.fallback = delayed(0.01, self.server.fallback)
            runs = [self.start("-r", self.address, *options, *self.queue(name)) for name in "abc"]
            for run in runs:
                run.wait()
            self.assertEqual(len(self.bodies()), len(changed))
            self.assert_tree()

    def test_one_takes_over_when_the_other_is_killed(self):
        gate = threading.Event()
        urls, files = self.publish(3)
        self.server.fallback = held(gate, self.server.fallback)
        first = self.start("-i", self.write_list(urls))
        self.server.wait_for(lambda: self.server.active == 3)
        self.assertIn("still running", self.weir("--status", status=1).stdout)

        other = self.server.add("/other.nc", b"other")
        second = self.start(*urls, other, *self.queue("second"))
        second.wait_for(lambda: second.urls("Completed"))
        self.assertEqual(second.urls("Downloading"), [other])
        first.kill()
        gate.set()
        second.wait()
        self.assert_files({**files, "other.nc": b"other"})

    def test_shards_share_the_record(self):
        self.change({f"many/{number}.nc": content(number) for number in range(40)})
        for run in [self.start("-r", self.address, "--shard", f"{k}/3") for k in (1, 2, 3)]:
            run.wait()
        self.lose_queues()
        self.assertIn("45 intact", self.weir("--verify").stderr)
        self.assertIn("45 files", self.weir("--status").stdout)

        self.bodies()
        self.change({"a.nc": content("new", 2100), "b.nc": None})
        counts = [self.update("--shard", f"{k}/2", "--remove-gone") for k in (1, 2)]
        self.assertEqual(sum(sum(count.values()) for count in counts), 45)
        self.assertEqual(self.bodies(), ["/pub/set/a.nc"])
        self.assert_tree()
        self.assertIn("44 intact", self.weir("--verify").stderr)
