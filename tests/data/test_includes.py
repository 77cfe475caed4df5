"""Arrows between the modules of src/ run one way. A module is a .c file with its header."""

import re
import unittest
from collections import Counter, defaultdict

from project import SOURCE_DIR

SOURCES = sorted((SOURCE_DIR / "src").rglob("weir-*.[ch]"))


def largest_cycle(arrows):
    def reach(start):
        seen, stack = {start}, [start]
        while stack:
            new = arrows.get(stack.pop(), set()) - seen
            seen |= new
            stack += new
        return seen

    reached = {module: reach(module) for module in arrows}
    return max(({other for other in reached[module] if module in reached.get(other, ())}
                for module in arrows), key=len)


class Includes(unittest.TestCase):
    def test_a_cycle_is_found(self):
        self.assertEqual(largest_cycle({"a": {"b"}, "b": {"c", "a"}, "c": {"d"}}), {"a", "b"})

    def test_no_cycle_has_more_than_three_modules(self):
        arrows = defaultdict(set)
        for path in SOURCES:
            arrows[path.stem] |= set(re.findall(r'#include "(weir-.*)\.h"', path.read_text()))
        cycle = largest_cycle(arrows)
        self.assertLessEqual(len(cycle), 3, cycle)

    def test_no_folder_has_more_than_20_modules(self):
        modules = Counter(folder for folder, _ in {(path.parent, path.stem) for path in SOURCES})
        self.assertEqual([folder.name for folder, count in modules.items() if count > 20], [])

    def test_no_two_files_share_a_name(self):
        self.assertEqual(Counter(path.name for path in SOURCES).most_common(1)[0][1], 1)

    def test_no_two_types_share_a_name(self):
        names = Counter(name for path in SOURCES if path.suffix == ".h"
                        for name in re.findall(r"^\} (Weir\w+);", path.read_text(), re.MULTILINE))
        self.assertGreater(len(names), 100)
        self.assertEqual([name for name, count in names.items() if count > 1], [])

    def test_libsoup_stays_in_the_http_transport_and_the_demo_server(self):
        users = {path.parent.name for path in SOURCES
                 if re.search(r"<libsoup/|\bSoup[A-Z]", path.read_text())}
        self.assertEqual(users, {"http", "demo"})
