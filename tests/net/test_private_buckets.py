"""What only Amazon does, and what MinIO cannot be made to do, on an imitation of S3.

The imitation checks no signature. tests/sources/test_minio.py has a real server do that.
"""

import json
import re
import threading
import time
from email.utils import formatdate

import services
from command import CommandTest, read_tree
from handlers import content, held, redirect
from services import under

FILES = {f"{n}.nc": content(n) for n in range(6)}
SECRET, TOKEN = "secret-0123456789abcdef", "token-0123456789abcdef"
KEYS = {"AWS_ACCESS_KEY_ID": "AKIAGOOD", "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_SESSION_TOKEN": TOKEN}
PAYS = "<Message>Anonymous users cannot invoke requests against Requester Pays buckets.</Message>"


def refuse(request, code, more="", status=403, headers=None):
    request.reply(status, f"<Error><Code>{code}</Code>{more}</Error>".encode(),
                  {"Content-Type": "application/xml", "x-amz-request-id": "1", **(headers or {})})


def signer(request):
    """The key and the region of a request's signature."""
    match = re.search(r"Credential=(\w+)/\d+/([\w-]+)/s3/", request.headers["Authorization"] or "")
    return match.groups() if match else (None, None)


class BucketTest(CommandTest):
    def setUp(self):
        super().setUp()
        hosts = services.Hosts(self.scratch, self.serve)
        self.amazon = hosts.server
        self.environment.update(hosts.environment)
        self.options = ("--ca-certificate", hosts.certificate)
        services.s3(self.amazon, FILES)
        self.answer = self.amazon.fallback
        self.guard(lambda request: self.answer(request))

    def guard(self, handler):
        self.amazon.fallback = lambda request: (
            handler(request) if signer(request)[0] else refuse(request, "AccessDenied"))

    def fetch(self, *options, address="s3://bucket/set", **settings):
        return self.weir("-r", address, *self.options, *options, **settings)

    def reason(self, *options, **settings):
        return self.fetch(*options, status=1, **settings).log("Failed")[0].reason

    def keys_seen(self):
        return [signer(request)[0] for request in self.amazon.requests]

    def write_aws(self, name, text):
        (self.home / ".aws").mkdir(exist_ok=True)
        (self.home / ".aws" / name).write_text(text)

    def use_process(self, script):
        path = self.write("process.sh", f"echo >> {self.scratch}/runs\n{script}")
        self.write_aws("config", f"[default]\ncredential_process = sh '{path}' {SECRET}\n")

    def count_runs(self):
        return len((self.scratch / "runs").read_text())


class Signing(BucketTest):
    def test_a_public_bucket_sees_no_keys_and_runs_no_process(self):
        self.amazon.fallback = self.answer
        self.use_process("exit 1")
        self.fetch()
        self.fetch("--update", "--requester-pays", env=KEYS)
        self.assertEqual(set(self.keys_seen()), {None})
        self.assertFalse((self.scratch / "runs").exists())

    def test_only_the_first_request_goes_unsigned(self):
        self.fetch(env=KEYS)
        self.assert_files(under("set/", FILES))
        self.assertEqual(self.keys_seen().count(None), 1)
        last = self.amazon.requests[-1].headers
        self.assertEqual((last["X-Amz-Security-Token"], last["X-Amz-Request-Payer"]), (TOKEN, None))

    def test_a_named_profile_signs_at_once(self):
        self.write_aws("credentials", "[lab]\naws_access_key_id=LAB\naws_secret_access_key=s\n")
        self.fetch("--aws-profile", "lab", env=KEYS)
        self.assertEqual(set(self.keys_seen()), {"LAB"})
        self.assertIn("no AWS profile “typo”", self.fetch("--aws-profile", "typo", status=2).stderr)

    def test_presigned_links_and_other_servers_get_no_keys(self):
        self.server.fallback = lambda request: refuse(request, "AccessDenied")
        self.weir("https://bucket.s3.amazonaws.com/set/0.nc?X-Amz-Signature=1", *self.options,
                  env=KEYS, status=1)
        self.assertEqual(set(self.keys_seen()), {None})

        self.guard(redirect(self.server.url("/bucket/a.nc")))
        run = self.weir("s3://bucket/a.nc", *self.options, env=KEYS, status=1)
        self.assertIn("keys were withheld", run.stdout)
        self.assertNotRegex(b"".join(r.received for r in self.server.requests), b"(?i)amz|aws4")

    def test_a_bucket_that_only_a_server_names_gets_no_keys(self):
        link = "https://bucket.s3.amazonaws.com/set/0.nc"
        for address in (self.server.route("/a.nc", redirect(link)), self.server.add(
                "/page.html", f'<html><a href="{link}">0.nc</a></html>'.encode(),
                {"Content-Type": "text/html"})):
            self.assertIn("keys were withheld",
                          self.reason("--requester-pays", address=address, env=KEYS))
        self.assertEqual(set(self.keys_seen()), {None})

    def test_the_region_is_learnt_once(self):
        self.guard(lambda request: self.answer(request) if signer(request)[1] == "eu-west-1" else
                   refuse(request, "AuthorizationHeaderMalformed", "<Region>eu-west-1</Region>",
                          400))
        self.fetch(env=KEYS)
        self.assertEqual([signer(r)[1] for r in self.amazon.requests].count("us-east-1"), 1)

    def test_a_region_with_a_host_of_its_own(self):
        self.guard(lambda request: self.answer(request) if signer(request)[1] == "af-south-1" else
                   refuse(request, "AccessDenied"))
        there = self.amazon.fallback
        self.amazon.fallback = lambda request: (
            there(request) if "af-south-1" in request.headers["Host"] else
            refuse(request, "IllegalLocationConstraintException", "", 400,
                   {"x-amz-bucket-region": "af-south-1"}))
        self.fetch(env=KEYS)
        self.assert_files(under("set/", FILES))

    def test_the_requester_pays_only_when_told_to(self):
        def bill(request):
            if "x-amz-request-payer" in (request.headers["Authorization"] or ""):
                self.answer(request)
            else:
                refuse(request, "AccessDenied", "" if signer(request)[0] else PAYS)

        self.amazon.fallback = bill
        self.assertIn("--requester-pays", self.reason(env=KEYS, address="s3://bucket/set/"))
        self.assertFalse(any(r.headers["X-Amz-Request-Payer"] for r in self.amazon.requests))
        self.fetch("--requester-pays", env=KEYS, address="s3://bucket/set/")
        self.assert_files(under("set/", FILES))

    def test_each_refusal_is_explained_and_quotes_no_secret(self):
        self.assertIn("needs keys", self.reason())
        late = {"Date": formatdate(time.time() + 7230, usegmt=True)}
        for code, status, headers, words in (
                ("InvalidAccessKeyId", 403, {}, "does not know the access key"),
                ("SignatureDoesNotMatch", 403, {}, "secret key is wrong"),
                ("InvalidToken", 400, {}, "session token is not valid"),
                ("ExpiredToken", 400, {}, "the keys have expired"),
                ("RequestTimeTooSkewed", 403, late, "clock differs from the server’s by 2"),
                ("AccessDenied", 403, {}, "may not read this")):
            self.guard(lambda request: refuse(request, code, f"<Message>{TOKEN}</Message>", status,
                                              headers))
            run = self.fetch("-v", "--report", self.home / "report", env=KEYS, status=1)
            self.assertIn(words, run.log("Failed")[0].reason)
            written = b"".join(read_tree(self.home).values()) + (run.stdout + run.stderr).encode()
            self.assertNotRegex(written, b"0123456789abcdef")


class Renewing(BucketTest):
    def print_keys(self, expiry):
        keys = {"Version": 1, "AccessKeyId": "RUN%s", "SecretAccessKey": SECRET, "Expiration": "%s"}
        return f"""printf '{json.dumps(keys)}' $(wc -l < {self.scratch}/runs) \
                   $(date -u -d '{expiry}' +%FT%TZ)"""

    def test_a_process_runs_once_for_all_requests(self):
        self.use_process(self.print_keys("+1 hour"))
        self.weir(*(f"s3://bucket/set/{name}" for name in FILES), *self.options)
        self.assertEqual(self.count_runs(), 1)

    def test_keys_are_renewed_without_a_refusal(self):
        self.use_process(self.print_keys("+2 seconds"))
        self.fetch("--wait", 0.4)
        self.assertGreater(len(set(self.keys_seen()) - {None}), 1)

    def test_keys_that_expire_unannounced_are_read_again(self):
        def expire(request):
            if signer(request)[0] == "OLD" and "3.nc" in request.path:
                self.write_aws("credentials", text.replace("OLD", "NEW"))
                refuse(request, "ExpiredToken", status=400)
            else:
                self.answer(request)

        text = "[default]\naws_access_key_id=OLD\naws_secret_access_key=s\n"
        self.write_aws("credentials", text)
        self.guard(expire)
        self.assertEqual(self.fetch("-j", 1).log("Retrying"), [])
        self.assert_files(under("set/", FILES))

    def test_a_failing_process_is_named_but_not_quoted(self):
        self.use_process(f"echo {SECRET}; echo {SECRET} >&2; exit 1")
        run = self.fetch("-v", status=1)
        self.assertIn("credential_process gave no keys", run.log("Failed")[0].reason)
        self.assertNotIn(SECRET, run.stdout + run.stderr)
        self.assertEqual(self.count_runs(), 1)

    def test_a_slow_process_holds_up_no_other_download(self):
        self.use_process(f"until [ -e {self.folder}/other.nc ] || [ ! -d {self.folder} ]\n"
                         f"do sleep 0.05; done\n{self.print_keys('+1 hour')}")
        gate = threading.Event()
        other = self.server.route("/other.nc", held(gate, lambda r: r.reply(200, b"other")))
        run = self.start("s3://bucket/set/0.nc", other, *self.options)
        run.wait_for((self.scratch / "runs").exists)
        gate.set()
        run.wait()
        self.assert_files({"0.nc": FILES["0.nc"], "other.nc": b"other"})


class AnotherServer(BucketTest):
    def test_an_update_asks_the_server_that_the_folder_came_from(self):
        other = self.serve()
        services.s3(other, FILES, "/bucket/")
        self.fetch(env={"AWS_ENDPOINT_URL": other.url("")})
        services.s3(other, {**FILES, "new.nc": b"new"}, "/bucket/")
        for state in ("here", "on another machine"):
            self.weir("--update", *self.options, env={"XDG_STATE_HOME": str(self.scratch / state)})
        self.assert_files(under("set/", {**FILES, "new.nc": b"new"}))
        self.assertEqual(self.amazon.requests, [])

    def test_a_plain_run_does_not_pass_over_a_newer_version(self):
        self.amazon.fallback = self.answer
        self.fetch()
        self.fetch()
        services.s3(self.amazon, {**FILES, "0.nc": b"newer"})
        self.assertIn("--update", self.fetch(status=1).stderr)
        self.fetch("--update")
        self.assert_files(under("set/", {**FILES, "0.nc": b"newer"}))
