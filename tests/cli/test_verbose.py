"""--verbose tells what happened and why, and no secret."""

import base64

from command import CommandTest
from handlers import File, in_turn, redirect, status


class Verbose(CommandTest):
    def test_requests_replies_redirects_and_decisions(self):
        moved = self.server.route("/b.bin", in_turn(status(503), status(404)))
        url = self.server.route("/a.bin", redirect(moved))
        told = self.weir("--verbose", url, status=1).stderr
        for words in (f"{url}: GET", moved, "302", "503", "the failure is temporary", "404",
                      "the failure is permanent"):
            self.assertIn(words, told)

    def test_is_off_by_default_and_leaves_standard_output_alone(self):
        self.assertNotIn("GET", self.weir(self.server.add("/a.bin", b"a")).stderr)
        run = self.weir("-v", "--json", self.server.add("/b.bin", b"b"))
        self.assertEqual(len(run.events("completed")), 1)

    def test_has_no_secrets(self):
        signed = self.server.route("/b.bin?X-Amz-Signature=SECRET1", File(b"b"))
        url = self.server.route("/a.bin", redirect(signed, 302, {"Set-Cookie": "id=SECRET2"}))
        told = self.weir("-v", "--header", "X-Key: SECRET3",
                         url.replace("//", "//ann:SECRET4@") + "?token=SECRET5").stderr
        self.assertIn("/b.bin", told)
        self.assertNotIn("SECRET", told)
        self.assertNotIn(base64.b64encode(b"ann:SECRET4").decode(), told)

    def test_a_servers_text_cannot_steer_the_terminal(self):
        url = self.server.add("/a.bin", b"\0", {"Content-Type": "a/b\x1b[2J"})
        self.assertNotIn("\x1b", self.weir("-v", url).stderr)
