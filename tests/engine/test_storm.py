"""Kills the command again and again while its servers misbehave.

WEIR_STORM_KILLS sets the number of kills and WEIR_STORM_SEED the seed. The seed fixes the files,
the faults that each meets and the points of the kills, though not how threads interleave.
"""

import os
import random
import re
import shutil
import signal
import time

from command import CommandTest, wait_until
from handlers import File, Pace, content

KILLS = int(os.environ.get("WEIR_STORM_KILLS", 24))
SEED = os.environ.get("WEIR_STORM_SEED", "1")
KILLS_PER_ROUND = 24
FILES = 300
HOSTS = 6
MOST_FAULTS = 3


class StormyFile:
    """Meets a few requests with faults, and may change between any two of them."""

    def __init__(self, number, seed, is_large):
        self.number = number
        self.draw = random.Random(f"{seed}/{number}")
        self.is_large = is_large
        self.size = 4 << 20 if self.is_large else int(2 ** self.draw.uniform(6, 20))
        self.validators = self.draw.choice([{}, {}, {}, {"ETag": None, "Last-Modified": None}])
        self.obeys_if_range = self.draw.random() < 0.8 or self.validators
        self.faults = 0
        self.versions = []
        self.change()

    def change(self):
        stamp = b"%d:" % self.number
        self.versions.append(stamp + content(self.draw.random(), self.size))
        self.file = File(self.versions[-1], self.validators)

    def __call__(self, request):
        if not self.obeys_if_range:
            del request.headers["If-Range"]
        if self.draw.random() < (0.02 if self.is_large else 0.3):
            self.change()
        if self.faults < MOST_FAULTS and self.draw.random() < 0.4:
            self.faults += 1
            self.misbehave(request)
        elif self.is_large:
            Pace(2 << 20).send(request, self.file.begin(request, 0))
        else:
            rest = self.begin(request)
            time.sleep(self.draw.uniform(0, 0.03))
            request.finish(rest)

    def begin(self, request):
        return self.file.begin(request, self.draw.randrange(self.size))

    def misbehave(self, request):
        fault = self.draw.choices(["close", "reset", "stall", 500, 429], [10, 10, 2, 4, 1])[0]
        if isinstance(fault, int):
            request.reply(fault, b"Not now", {"Retry-After": 1})
        else:
            self.begin(request)
            getattr(request, fault)()


class Storm(CommandTest):
    def setUp(self):
        super().setUp()
        self.servers = [self.serve(f"127.0.0.{number + 1}") for number in range(HOSTS)]

    files_in_round = FILES
    saw_pieces = False

    def test_split_files(self):
        """Only large files, so that slots are free and the kills meet pieces."""
        self.files_in_round = 3
        for number in range(max(KILLS // 8, 1)):
            self.run_round(f"{SEED}/split/{number}", 4)
        self.assertTrue(self.saw_pieces)

    def test_nothing_is_lost_or_spoiled(self):
        kills = rounds = 0
        while kills < KILLS:
            rounds += 1
            kills += self.run_round(f"{SEED}/{rounds}", min(KILLS_PER_ROUND, KILLS - kills))
        print(f"# {kills} kills in {rounds} rounds of {FILES} files, seed {SEED}")

    def run_round(self, seed, most_kills):
        """Takes a new list from start to end, and returns the number of kills that hit."""
        self.begin_round(seed)
        draw = random.Random(seed)
        kills = 0
        while kills < most_kills and self.run_and_kill(draw):
            kills += 1
            self.check_finished_files()
        self.start_command().wait()
        self.check_finished_files()
        self.assertEqual(len(self.finished), self.files_in_round)
        self.assertEqual(sorted(self.files()), sorted(self.finished))
        return kills

    def begin_round(self, seed):
        shutil.rmtree(self.folder)
        shutil.rmtree(self.home / ".local", ignore_errors=True)
        self.folder.mkdir()
        self.finished = {}
        self.sources = [StormyFile(number, seed, self.files_in_round < FILES)
                        for number in range(self.files_in_round)]
        # Every name is wanted by two URLs.
        self.urls = [self.servers[number % HOSTS].route(f"/{number}/d{number // 2}.bin", source)
                     for number, source in enumerate(self.sources)]
        for server in self.servers:
            server.requests.clear()

    def start_command(self):
        return self.start("-j", 8, "--timeout", 1, "--retries", 10,
                          "-i", self.write_list(self.urls))

    def requests(self):
        return sum(len(server.requests) for server in self.servers)

    def run_and_kill(self, draw):
        """Kills during start-up or after some requests. False if the command had finished."""
        goal = self.requests() + draw.choice(
            [0, 1, 5, 10, 20, 30] if self.files_in_round == FILES else [4, 6])
        run = self.start_command()
        wait_until(lambda: self.requests() >= goal or run.status is not None, "requests")
        time.sleep(draw.uniform(0, 0.05 if self.files_in_round == FILES else 0.6))
        run.dispose()
        self.saw_pieces |= any(re.search(r"-\d", request.headers.get("Range", ""))
                               for server in self.servers for request in server.requests)
        run.wait(0 if run.status == 0 else -signal.SIGKILL)
        self.assertLessEqual({self.urls.index(url) for url in run.urls("Completed")},
                             set(map(number_of, self.final_files().values())), run)
        return run.status != 0

    def final_files(self):
        return {name: body for name, body in self.files().items() if not name.endswith(".part")}

    def check_finished_files(self):
        found = self.final_files()
        for name, body in found.items():
            self.assertTrue(body in self.sources[number_of(body)].versions, f"{name} is spoiled")
        self.assertEqual(len(set(map(number_of, found.values()))), len(found), "a second copy")
        self.assertLessEqual(set(self.finished), set(found), "a finished file has gone")
        self.finished = found


def number_of(body):
    """Which source a file claims to be from. One without a stamp matches no version of any."""
    stamp = re.match(rb"(\d+):", body)
    return int(stamp[1]) if stamp else 0
