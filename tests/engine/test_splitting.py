"""Large files over several connections."""

import hashlib
import itertools
import threading
import time
from email.utils import formatdate

from command import CommandTest
from handlers import File, Pace, content, paced, requested_range, status

MIB = 2 ** 20
BODY = content("large", 6 * MIB)
OTHER = content("other", 6 * MIB)
SHA256 = hashlib.sha256(BODY).hexdigest()
NO_VALIDATOR = {"ETag": None, "Last-Modified": None}
SLOW = 2 * MIB


def slowly(file, rate=SLOW):
    return paced(file, lambda request: Pace(rate))


def pieces(server):
    return [request for request in server.requests if requested_range(request)]


class SplitTest(CommandTest):
    def offer(self, for_pieces=None, file=None, server=None):
        """The first connection is served slowly and rightly, and pieces by `for_pieces`."""
        whole = slowly(file or File(BODY))
        return (server or self.server).route("/a.bin", lambda request: (
            for_pieces if for_pieces and requested_range(request) else whole)(request))

    def fetch(self, *arguments):
        run = self.weir(*arguments)
        self.assert_files({"a.bin": BODY})
        return run

    def with_checksum(self, *urls):
        return ["-i", self.write("list", "\t".join(urls) + f"\n checksum=sha-256={SHA256}\n")]


class Splitting(SplitTest):
    def test_free_slots_help_with_exact_ranges_and_one_line_each_way(self):
        run = self.fetch("-j", 4, self.offer())
        self.assertEqual([line.verb for line in run.log()], ["Downloading", "Completed"])
        self.assertIsNone(requested_range(self.server.requests[0]))
        self.assertGreaterEqual(len(pieces(self.server)), 3)
        for request in pieces(self.server):
            self.assertIsNotNone(requested_range(request)[1])
            self.assertEqual(request.headers["If-Range"], File(BODY).headers["ETag"])
        self.assertIn("1 intact", str(self.weir("--verify")))

    def test_pieces_count_against_each_limit(self):
        for number, limit in enumerate((("-j", 3), ("--per-host", 3), ("--split", 3))):
            with self.subTest(limit):
                server, gate = self.serve(), threading.Event()
                file = File(BODY * 4)
                run = self.start(*limit, "-d", number,
                                 server.route("/a.bin", slowly(file, MIB / 2)))
                server.wait_for(lambda: server.active >= 3)
                gate.wait(1)
                self.assertEqual(server.peak, 3)
                run.kill()

    def test_what_is_never_split(self):
        for name, file, options in (("asked not to", File(BODY), ["--split", 1]),
                                    ("one slot", File(BODY), ["-j", 1]),
                                    ("no validator", File(BODY, NO_VALIDATOR), []),
                                    ("no ranges", File(BODY, {"Accept-Ranges": "none"}), []),
                                    ("small", File(BODY[:MIB]), [])):
            with self.subTest(name):
                server = self.serve()
                self.weir(*options, "-d", name,
                          server.route("/a.bin", slowly(file, len(file.body) / 1.5)))
                self.assertEqual((self.folder / name / "a.bin").read_bytes(), file.body)
                self.assertEqual(len(server.requests), 1)

    def test_a_checksum_stands_in_for_a_validator(self):
        run = self.fetch("--json", *self.with_checksum(self.offer(file=File(BODY, NO_VALIDATOR))))
        self.assertEqual(run.events("completed")[0]["checked"], "checksum")
        self.assertTrue(pieces(self.server))

    def test_a_full_link_gets_no_more_than_a_trial(self):
        link = Pace(3 * MIB)
        self.fetch("-j", 16, self.server.route("/a.bin", paced(File(BODY), lambda request: link)))
        self.assertLess(link.sent, 1.15 * len(BODY))

    def test_a_piece_that_stands_still_is_fetched_by_another(self):
        file, turns = File(BODY), itertools.count()
        run = self.fetch("--timeout", 600, self.offer(lambda request: (
            file.stalled(1000) if next(turns) == 0 else slowly(file))(request)))
        self.assertEqual(run.log("Retrying"), [])

    def test_a_piece_that_is_slow_to_begin_is_no_sign_of_a_limit(self):
        file, turns = File(BODY * 8), itertools.count()

        def answer(request):
            rest = file.begin(request, 0)
            time.sleep(0.3 if next(turns) == 1 else 0)
            Pace(MIB).send(request, rest)

        self.start("-j", 16, self.server.route("/a.bin", answer))
        self.server.wait_for(lambda: self.server.active == 16, 30)

    def test_a_file_that_comes_later_gets_a_slot_back(self):
        large = self.server.route("/large.bin", slowly(File(BODY * 4), MIB / 16))
        turns = itertools.count()
        late = self.serve().route("/a.bin", lambda request: (
            status(503, {"Retry-After": 2}) if next(turns) == 0 else File(BODY))(request))
        run = self.start("-j", 3, large, late)
        self.server.wait_for(lambda: self.server.active == 3)
        run.wait_for(lambda: run.urls("Completed") == [late])


class WrongPieces(SplitTest):
    def check(self, for_pieces):
        run = self.fetch(self.offer(for_pieces))
        self.assertEqual([line.verb for line in run.log()], ["Downloading", "Completed"])
        self.assertIn(len(pieces(self.server)), range(1, 7))

    def check_altered(self, alter):
        def answer(request):
            first, last = requested_range(request)
            code, body, headers = File(OTHER, File(BODY).headers).part(first, last)
            request.reply(*alter(code, body, headers, first, last))

        self.check(answer)

    def test_ranges_are_ignored(self):
        self.check(lambda request: request.reply(200, BODY, File(BODY).headers))

    def test_a_second_connection_is_refused(self):
        self.check(status(503))

    def test_the_link_works_once(self):
        self.check(status(410))

    def test_no_answer(self):
        self.check(lambda request: request.stall())

    def test_a_reset(self):
        self.check(lambda request: request.reset())

    def test_another_version_although_if_range_was_sent(self):
        self.check(lambda request: request.reply(*File(OTHER).part(*requested_range(request))))

    def test_a_file_that_is_rewritten_in_place_is_not_spliced(self):
        long_ago = formatdate(1e9, usegmt=True)
        versions = {"/now.bin": lambda: File(OTHER, {"Last-Modified": formatdate(usegmt=True)}),
                    "/old.bin": lambda: File(OTHER, {"Last-Modified": long_ago}),
                    "/longer.bin": lambda: File(OTHER + b"more")}

        def answer(request):
            if len(self.server.requests_for(request.path)) > 1:
                versions[request.path]()(request)
            else:
                File(BODY).begin(request, 0)
                Pace(SLOW).send(request, BODY[:MIB] + OTHER[MIB:])

        for path in versions:
            self.weir(self.server.route(path, answer))
        self.assert_files({path[1:]: version().body for path, version in versions.items()})

    def test_a_file_that_is_rewritten_after_its_last_piece_began_is_not_spliced(self):
        for name, headers in (("dated", {"Last-Modified": formatdate(1e9, usegmt=True)}),
                              ("tagged", {"Last-Modified": None})):
            files = [File(BODY, {} if name == "dated" else headers), File(OTHER, headers)]

            def answer(request, files=files):
                """The file is rewritten when a connection is about to send its last bytes."""
                rest = files[0].begin(request, 0)
                start = (requested_range(request) or [0])[0]
                Pace(SLOW).send(request, rest[:-1000])
                if start + len(rest) == len(BODY) and len(files) > 1:
                    del files[0]
                request.finish(files[0].body[start:start + len(rest)][-1000:])

            self.weir("--split", 2, self.server.route(f"/{name}.bin", answer))
        self.assert_files({"dated.bin": OTHER, "tagged.bin": OTHER})

    def test_a_page_says_that_the_link_is_spent(self):
        self.check(File(b"<html>Used</html>", {"Content-Type": "text/html",
                                               "Last-Modified": formatdate(1e9, usegmt=True)}))

    def test_a_file_that_is_new_each_time_comes_over_one_connection(self):
        tags = itertools.count()
        self.fetch(self.server.route("/a.bin", lambda request: slowly(File(BODY, {
            "ETag": f'"{next(tags)}"', "Last-Modified": formatdate(usegmt=True)}))(request)))

    def test_no_validator_in_the_piece(self):
        self.check_altered(lambda code, body, headers, *_: (code, body, headers | NO_VALIDATOR))

    def test_status_200(self):
        self.check_altered(lambda code, body, headers, *_: (200, body, headers))

    def test_another_start(self):
        self.check_altered(lambda code, body, headers, first, last: (
            code, body[1:], headers | {"Content-Range": f"bytes {first + 1}-{last}/{len(BODY)}"}))

    def test_another_end(self):
        self.check_altered(lambda code, body, headers, first, last: (
            code, body[1:], headers | {"Content-Range": f"bytes {first}-{last - 1}/{len(BODY)}"}))

    def test_another_length(self):
        self.check_altered(lambda code, body, headers, first, last: (
            code, body, headers | {"Content-Range": f"bytes {first}-{last}/{len(BODY) + 1}"}))

    def test_pieces_that_break_off_leave_no_hole(self):
        self.fetch(self.offer(File(BODY).cut(100_000)))


class Mirrors(SplitTest):
    def test_they_serve_side_by_side_only_under_a_checksum(self):
        mirror = self.serve()
        urls = self.offer(), self.offer(file=File(BODY, {"ETag": '"theirs"'}), server=mirror)
        self.fetch("-i", self.write("plain", "\t".join(urls) + "\n out=a.bin\n"))
        self.assertEqual(mirror.requests, [])
        (self.folder / "a.bin").unlink()
        self.fetch("--per-host", 1, "--header", "X-Token: secret", *self.with_checksum(*urls))
        self.assertTrue(pieces(mirror))
        self.assertEqual({request.headers["X-Token"] for request in mirror.requests}, {None})

    def test_a_wrong_one_does_not_fail_the_file(self):
        mirror = self.serve()
        self.fetch("--per-host", 1, *self.with_checksum(
            self.offer(), mirror.route("/a.bin", File(OTHER))))
        self.assertTrue(pieces(mirror))

    def test_a_dead_one_is_asked_no_more(self):
        mirror = self.serve()
        self.fetch("--per-host", 1, *self.with_checksum(self.offer(), mirror.url("/a.bin")))
        self.assertEqual(len(mirror.requests), 1)


class Resuming(SplitTest):
    def kill_midway(self, *arguments):
        """Four connections bring about half of the file, and then stand still."""
        file, gate, link = File(BODY), threading.Event(), Pace(1e12)

        def answer(request):
            rest = file.begin(request, 0)
            for start in range(0, len(rest), 32768):
                if link.sent >= len(BODY) / 2:
                    gate.set()
                    request.stall()
                    return
                time.sleep(0.03)
                link.send(request, rest[start:start + 32768])

        url = self.server.route("/a.bin", answer)
        run = self.start("-j", 4, *(arguments or [url]))
        run.wait_for(gate.is_set)
        time.sleep(1.5)
        run.kill()
        self.assertGreater((self.folder / "a.bin.part").stat().st_size, 0.6 * len(BODY))
        return url

    def resume(self, *arguments):
        link = Pace(50 * MIB)
        self.server.route("/a.bin", paced(File(BODY), lambda request: link))
        self.fetch(*arguments)
        return link.sent

    def test_the_gaps_are_filled_and_the_checksum_holds(self):
        arguments = self.with_checksum(self.server.url("/a.bin"))
        self.kill_midway(*arguments)
        self.server.requests.clear()
        self.resume("--split", 1, *arguments)
        self.assertEqual(pieces(self.server), self.server.requests)

    def test_measuring_counts_every_piece(self):
        url = self.kill_midway()
        [summary] = self.weir("--measure", "--json", url).events("summary")
        self.assertLess(summary["size"], 0.6 * len(BODY))

    def test_what_a_power_cut_has_lost_is_fetched_again(self):
        url = self.kill_midway()
        part = self.folder / "a.bin.part"
        with open(part, "r+b") as stream:
            stream.seek(part.stat().st_size - 5000)
            stream.write(bytes(4096))
        self.resume(url)

    def test_a_new_version_replaces_all_pieces(self):
        url = self.kill_midway()
        self.server.route("/a.bin", File(OTHER))
        self.weir(url)
        self.assert_files({"a.bin": OTHER})
