"""Each gap that a crash can fall into, set up exactly, where the storm finds them by chance."""

import contextlib
import os
import sqlite3

from command import CommandTest
from handlers import File

BODY = bytes(range(256)) * 40
WAITING, TAKEN, LANDING = 0, 1, 2


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    return crc ^ 0xFFFFFFFF


class Recovery(CommandTest):
    def setUp(self):
        super().setUp()
        self.queue = self.scratch / "queue"
        self.url = self.server.route("/a.bin", File(BODY))
        self.file = self.folder / "a.bin"
        self.part = self.folder / "a.bin.part"
        self.weir("--queue", self.queue, self.url)

    def rewind(self, state, flushed=0, written=len(BODY), power_cut=False):
        ranges = " ".join(f"{kind}{start}-{end}:{crc32c(BODY[start:end]):08x}"
                          for kind, start, end in (("f", 0, flushed), ("w", flushed, written))
                          if start < end)
        with contextlib.closing(sqlite3.connect(self.queue)) as queue, queue:
            queue.execute("UPDATE files SET state = ?, part_ranges = ?, part_claimed = 1, "
                          "part_validator = ?, part_length = ?",
                          (state, ranges or None, File(BODY).headers["ETag"], len(BODY)))
            if power_cut:
                queue.execute("UPDATE facts SET value = value / 2 WHERE name = 'boot'")

    def overwrite_keeping_time(self, data):
        time = self.file.stat().st_mtime
        self.file.write_bytes(data)
        os.utime(self.file, (time, time))

    def rerun(self, files=None):
        """The Range header of each request that the rerun makes."""
        before = len(self.server.requests)
        self.weir("--queue", self.queue, self.url)
        self.assert_files(files or {"a.bin": BODY})
        return [request.headers.get("range") for request in self.server.requests[before:]]

    def test_killed_after_the_rename(self):
        self.rewind(LANDING)
        self.assertEqual(self.rerun(), [])

    def test_killed_between_link_and_unlink(self):
        os.link(self.file, self.part)
        self.rewind(LANDING)
        self.assertEqual(self.rerun(), [])

    def test_killed_before_the_rename(self):
        self.file.rename(self.part)
        self.rewind(LANDING)
        self.assertEqual(self.rerun(), [f"bytes={len(BODY) - 1}-"])

    def test_a_lookalike_is_not_taken_for_the_file(self):
        self.part.write_bytes(BODY)
        twin = bytes(len(BODY))
        self.overwrite_keeping_time(twin)
        self.rewind(LANDING)
        self.rerun({"a.bin": twin, "a (1).bin": BODY})

    def test_a_small_file_is_killed_at_each_point_of_its_one_step(self):
        """The row is committing, with no ranges, before its part file is made."""
        self.rewind(LANDING, written=0)
        self.assertEqual(self.rerun(), [])
        for part in (None, b"", BODY[:4096], BODY):
            for power_cut in (False, True):
                with self.subTest(part=part and len(part), power_cut=power_cut):
                    self.file.unlink()
                    if part is not None:
                        self.part.write_bytes(part)
                    self.rewind(LANDING, written=0, power_cut=power_cut)
                    self.assertEqual(self.rerun(), [None])

    def test_a_lookalike_is_not_taken_for_a_small_file_that_was_never_written(self):
        twin = bytes(len(BODY))
        self.overwrite_keeping_time(twin)
        self.rewind(LANDING, written=0)
        self.rerun({"a.bin": twin, "a (1).bin": BODY})

    def test_an_empty_file_is_not_taken_for_a_small_file_that_was_never_written(self):
        self.file.write_bytes(b"")
        self.rewind(LANDING, written=0)
        self.rerun({"a.bin": b"", "a (1).bin": BODY})

    def test_a_small_file_gets_the_same_row_in_one_step_as_in_several(self):
        """Under --existing replace, every file takes the ordinary steps."""
        def read_row():
            with contextlib.closing(sqlite3.connect(self.queue)) as queue:
                queue.row_factory = sqlite3.Row
                row = dict(queue.execute("SELECT * FROM files").fetchone())
            return row | {"elapsed": None, "fetched_at": row["fetched_at"] > 0}

        in_one_step = read_row()
        self.file.unlink()
        self.queue.unlink()
        self.weir("--queue", self.queue, "--existing", "replace", self.url)
        self.assertEqual(read_row(), in_one_step)

    def test_killed_after_reserving_the_name(self):
        self.file.unlink()
        self.rewind(TAKEN, written=0)
        self.assertEqual(self.rerun(), [None])

    def test_killed_in_the_body(self):
        self.file.unlink()
        self.part.write_bytes(BODY[:3500])
        self.rewind(TAKEN, written=3000)
        self.assertEqual(self.rerun(), ["bytes=3000-"])

    def test_power_cut_leaves_a_file_without_its_bytes(self):
        for data in (b"", bytes(100), bytes(len(BODY))):
            with self.subTest(size=len(data)):
                self.overwrite_keeping_time(data)
                self.rewind(LANDING, power_cut=True)
                self.assertEqual(self.rerun(), [None])

    def test_power_cut_trusts_only_the_bytes_that_were_flushed(self):
        for state in (TAKEN, WAITING):
            with self.subTest(state=state):
                self.file.unlink()
                self.part.write_bytes(BODY[:1000] + bytes(2000))
                self.rewind(state, flushed=1000, written=3000, power_cut=True)
                self.assertEqual(self.rerun(), ["bytes=1000-"])

    def test_power_cut_spares_a_file_that_the_user_put_there(self):
        self.file.write_bytes(b"mine")
        os.utime(self.file, (1000, 1000))
        self.rewind(LANDING, power_cut=True)
        self.rerun({"a.bin": b"mine", "a (1).bin": BODY})

    def forget_claim(self):
        """A power cut has undone every commit since the row was taken."""
        self.rewind(TAKEN, written=0, power_cut=True)
        with contextlib.closing(sqlite3.connect(self.queue)) as queue, queue:
            queue.execute("UPDATE files SET name = NULL, folder = NULL, part_claimed = 0, "
                          "saved_size = 0, saved_fingerprint = -1")
            queue.execute("UPDATE facts SET value = 1 WHERE name = 'opened'")

    def test_power_cut_undoes_the_claim_to_a_file(self):
        for data in (b"", BODY[:5000], bytes(4096) + BODY[4096:], BODY):
            with self.subTest(size=len(data)):
                self.file.write_bytes(data)
                self.forget_claim()
                self.rerun()

    def test_power_cut_undoes_the_claim_to_a_part_file(self):
        self.file.rename(self.part)
        self.forget_claim()
        self.rerun()

    def test_a_forgotten_claim_gives_no_right_to_other_bytes(self):
        self.file.write_bytes(b"mine")
        self.forget_claim()
        self.rerun({"a.bin": b"mine", "a (1).bin": BODY})

    def test_power_cut_spares_a_file_that_has_its_bytes(self):
        self.rewind(LANDING, power_cut=True)
        self.assertEqual(self.rerun(), [])

    def test_folder_moved_with_its_queue(self):
        self.folder = self.folder.rename(self.scratch / "moved")
        self.assertEqual(self.rerun(), [])
