"""Continuing a part file, against servers that get ranges right and wrong."""

import gzip
from email.utils import formatdate

from command import CommandTest
from handlers import LAST_MODIFIED, File, content, in_turn, requested_range

SIZE = 900_000
CUT = 600_000
OLD = content("old", SIZE)
NEW = content("new", SIZE)
DATE_ONLY = {"ETag": None}
NO_VALIDATOR = {"ETag": None, "Last-Modified": None}


def on_range(answer, file):
    """Answers a range with answer(start), and anything else correctly."""

    def handler(request):
        wanted = requested_range(request)
        request.reply(*(answer(wanted[0]) if wanted else file.answer(request)))

    return handler


def ignoring_if_range(file):
    return on_range(file.part, file)


def with_content_range(file, value):
    """Claims this range, and sends bytes that would spoil the file."""
    headers = {**file.headers, "Content-Range": value}
    return on_range(lambda start: (206, bytes(SIZE - start), headers), file)


def traps():
    """By name: the file that is cut, what the server does after that, and the right result."""
    old, new = File(OLD), File(NEW)
    same_tag = {"ETag": old.headers["ETag"]}
    later = {"ETag": None, "Last-Modified": "Wed, 06 Mar 2019 08:00:00 GMT"}
    weak = {"ETag": 'W/"same"', "Last-Modified": None}
    fresh = {"ETag": None, **dict.fromkeys(["Date", "Last-Modified"], formatdate(usegmt=True))}
    longer, shorter, tiny = NEW + b"more", NEW[:-1000], NEW[:10]

    def packed(start):
        code, body, headers = old.part(start)
        return code, gzip.compress(body, 1), {**headers, "Content-Encoding": "gzip"}

    return {
        "changed": (old, new, NEW),
        "range-ignored": (old, on_range(lambda start: (200, OLD, old.headers), old), OLD),
        "if-range-ignored": (old, ignoring_if_range(new), NEW),
        "if-range-date-ignored": (File(OLD, DATE_ONLY), ignoring_if_range(File(NEW, later)), NEW),
        "validator-gone": (old, ignoring_if_range(File(NEW, NO_VALIDATOR)), NEW),
        "same-tag-longer": (old, File(longer, same_tag), longer),
        "same-tag-shorter": (old, File(shorter, same_tag), shorter),
        "same-tag-416": (old, File(tiny, same_tag), tiny),
        "same-tag-ends-at-cut": (old, File(NEW[:CUT], same_tag), NEW[:CUT]),
        "always-416": (old, on_range(lambda start: old.part(SIZE), old), OLD),
        "from-zero": (old, on_range(lambda start: old.part(0), old), OLD),
        "too-early": (old, on_range(lambda start: old.part(start - 100), old), OLD),
        "too-late": (old, on_range(lambda start: old.part(start + 100), old), OLD),
        "ends-early": (old, on_range(lambda start: old.part(start, start + 199_999), old), OLD),
        "no-content-range": (old, with_content_range(old, None), OLD),
        "bad-content-range": (old, with_content_range(old, "bytes x-y/z"), OLD),
        "packed-range": (old, on_range(packed, old), OLD),
        "no-validator": (File(OLD, NO_VALIDATOR), File(NEW, NO_VALIDATOR), NEW),
        "weak-tag": (File(OLD, weak), ignoring_if_range(File(NEW, weak)), NEW),
        "fresh-date": (File(OLD, fresh), File(NEW, fresh), NEW),
    }


class Traps(CommandTest):
    def set_traps(self):
        cases = traps()
        urls = [self.server.route(f"/{name}.bin", in_turn(first.cut(CUT), then))
                for name, (first, then, _) in cases.items()]
        return urls, {f"{name}.bin": body for name, (_, _, body) in cases.items()}

    def test_across_a_retry(self):
        urls, files = self.set_traps()
        self.weir("--retries", 2, *urls)
        self.assert_files(files)

    def test_across_a_restart(self):
        urls, files = self.set_traps()
        self.assertEqual(self.weir("--retries", 0, *urls, status=1).urls("Completed"), [])
        self.weir("--retries", 2, *urls)
        self.assert_files(files)

    def test_part_that_nobody_asked_for_is_not_the_file(self):
        url = self.server.route("/a.bin", lambda request: request.reply(*File(OLD).part(100)))
        self.weir("--retries", 0, url, status=1)
        self.assertNotIn("a.bin", self.files())


class Resuming(CommandTest):
    def assert_resumed_with(self, file, validator):
        self.weir(self.server.route("/a.bin", in_turn(file.cut(CUT), file)))
        first, second = self.server.requests
        self.assertIsNone(first.headers["Range"])
        self.assertEqual(second.headers["Range"], f"bytes={CUT}-")
        self.assertEqual(second.headers["If-Range"], validator)
        self.assert_files({"a.bin": OLD})

    def test_with_an_etag(self):
        self.assert_resumed_with(File(OLD, {"ETag": '"v1"'}), '"v1"')

    def test_with_a_date(self):
        self.assert_resumed_with(File(OLD, DATE_ONLY), LAST_MODIFIED)

    def test_after_a_kill(self):
        file = File(OLD)
        url = self.server.route("/a.bin", in_turn(file.stalled(CUT), file))
        run = self.start(url)
        self.wait_for_part(run, "a.bin", 1)
        run.kill()
        self.assertEqual(list(self.files()), ["a.bin.part"])
        self.weir(url)
        self.assertEqual(self.server.requests[-1].status, 206)
        self.assert_files({"a.bin": OLD})

    def test_part_file_that_was_meddled_with(self):
        file = File(OLD)
        urls = [self.server.route(f"/{name}", in_turn(file.cut(CUT), file)) for name in "abcd"]
        self.weir("--retries", 0, *urls, status=1)
        (self.folder / "a.part").unlink()
        (self.folder / "b.part").write_bytes(OLD[:1000])
        (self.folder / "c.part").write_bytes(OLD)
        (self.folder / "d.part").write_bytes(OLD + b"too much")
        self.weir(*urls)
        self.assert_files(dict.fromkeys("abcd", OLD))

    def test_unpacked_body_starts_over(self):
        file = File(gzip.compress(OLD, 1), {"Content-Encoding": "gzip"})
        self.weir(self.server.route("/a.csv", in_turn(file.cut(CUT), file)))
        self.assertIsNone(self.server.requests[1].headers["Range"])
        self.assert_files({"a.csv": OLD})
