"""Files start while listing goes on, however deep they lie."""

import threading

import services
from command import CommandTest
from handlers import echo_content


class DeepTrees(CommandTest):
    def offer(self, widths, on_file=echo_content):
        """Serves a tree with these numbers of folders on each level, and files at the bottom."""
        def answer(request):
            if not request.target.endswith("/"):
                return on_file(request)
            level = request.target.count("/") - 2
            names = ([f"d{level}-{n}/" for n in range(widths[level])] if level < len(widths)
                     else ["f.nc"])
            return services.send_page(request, "<title>Index of /</title>" + "".join(
                f'<a href="{name}">{name}</a>\n' for name in names))

        self.server.fallback = answer
        return self.server.url("/t/")

    def count_listings(self):
        return sum(request.target.endswith("/") for request in list(self.server.requests))

    def test_the_first_file_comes_early(self):
        for number, widths in enumerate(((10, 200), (5000,), (100, 100, 100), (3,) * 9)):
            with self.subTest(widths):
                self.server = self.serve()
                run = self.start("-r", self.offer(widths), "-j", 4, "-d", number)
                run.wait_for(lambda: run.urls("Completed"))
                run.kill()
                targets = [request.target for request in self.server.requests]
                # Listing goes on while the queue flushes, which takes any time on a busy machine.
                self.assertLess([target[-1] for target in targets].index("c"), 600)

    def test_listing_ends_while_the_files_are_slow(self):
        gate = threading.Event()
        self.addCleanup(gate.set)
        url = self.offer((3, 150), lambda request: gate.wait() and echo_content(request))
        run = self.start("-r", url, "-j", 4)
        run.wait_for(lambda: self.count_listings() >= 400)
        gate.set()
        run.wait()
        self.assertEqual(len(self.files()), 450)
