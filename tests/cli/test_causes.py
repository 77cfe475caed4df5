"""A failure says why, in the server's words and by a cause. The services are imitated."""

import csv
import shutil
import subprocess
import unittest

from command import CommandTest
from handlers import redirect, status

S3 = b"<?xml version='1.0'?><Error><Code>AccessDenied</Code><Message>%s</Message></Error>"
XML, JSON = {"Content-Type": "application/xml"}, {"Content-Type": "application/json"}
GATED = {"X-Error-Message": "Access to model a/b is restricted."}

CASES = {
    "s3?a=1": (status(403, XML, S3 % b"Request has expired"), "expired", "fresh list"),
    "denied": (status(403, XML, S3 % b"Access Denied"), "forbidden", "“Access Denied”"),
    "gated": (status(403, GATED), "forbidden", "restricted.”; ask for access"),
    "bots": (status(403, {"cf-mitigated": "challenge"}), "sign-in", "cookies"),
    "waf": (status(202, {"x-amzn-waf-action": "challenge"}, b""), "sign-in", "cookies"),
    "json": (status(400, JSON, b'{"message": "No guestbook\x1b[2J"}'), "other", "No guestbook"),
    "gone": (status(404), "not-found", "404 Not Found"),
    "login": (status(401), "sign-in", ".netrc"),
    "busy": (status(429), "busy", "429"),
    "broken": (status(500), "server-error", "500"),
    "cut": (lambda request: request.close(), "network", "closed"),
    "page.nc": (status(200, {"Content-Type": "text/html"}, b"<html>"), "wrong-content", "page"),
}


class Causes(CommandTest):
    def test_in_the_json_and_the_report(self):
        urls = {self.serve().route(f"/{name}", case[0]): case for name, case in CASES.items()}
        report = self.scratch / "report.csv"
        run = self.weir("--json", "--retries", 0, "--report", report, *urls, status=1)
        rows = {row["url"]: row for row in csv.DictReader(report.read_text().splitlines())}
        self.assertEqual(len(run.events("failed")), len(CASES))
        for event in run.events("failed"):
            _, cause, words = urls[event["url"]]
            temporary = cause in ("busy", "server-error", "network")
            self.assertEqual((event["cause"], event["temporary"]), (cause, temporary))
            self.assertIn(words, event["error"])
            self.assertNotIn("\x1b", event["error"])
            row = rows[event["url"]]
            self.assertEqual((row["cause"], row["temporary"]), (cause, str(temporary).lower()))

    def test_an_error_page_is_read_only_so_far_and_so_long(self):
        def endless(request):
            request.head(404, {"Content-Type": "text/plain"})
            request.write(b"It has moved. " * (1 if request.path == "/slow" else 100_000))
            request.stall()

        self.server.fallback = endless
        run = self.weir(self.server.url("/slow"), self.server.url("/long"), status=1)
        for line in run.log("Failed"):
            self.assertRegex(line.reason, "^404 Not Found: “It has moved.{1,200}$")

    def test_a_token_that_was_withheld(self):
        other = self.serve("127.0.0.2")
        url = self.server.route("/a", redirect(other.route("/a", status(401))))
        run = self.weir("--header", "Authorization: Bearer x", url, status=1)
        self.assertIn(f"withheld from {other.url('')}", run.reasons("Failed")[url])

    @unittest.skipUnless(shutil.which("cc"), "there is no compiler")
    def test_a_queue_where_there_are_no_locks(self):
        source = self.write("nolocks.c", """
            #include <errno.h>
            #include <fcntl.h>
            #include <stdarg.h>
            #include <sys/syscall.h>
            long syscall (long, ...);
            int fcntl64 (int fd, int command, ...) {
              va_list rest;
              va_start (rest, command);
              if (command != F_SETLK && command != F_GETLK)
                return syscall (SYS_fcntl, fd, command, va_arg (rest, long));
              errno = ENOLCK;
              return -1;
            }
            int fcntl (int, int, ...) __attribute__ ((alias ("fcntl64")));""")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", f"{source}.so", source], check=True)
        run = self.weir(self.server.url("/a"), status=2, env={
            "LD_PRELOAD": f"{source}.so", "ASAN_OPTIONS": "verify_asan_link_order=0"})
        self.assertIn("local disk, with --queue", run.stderr)
