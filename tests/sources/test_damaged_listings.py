"""Each reply of each imitated source is damaged in turn. No run may succeed with files missing."""

import itertools
import json
import re
import shutil

import services
import share_services
from command import CommandTest
from handlers import content

TREE = {name: content(name, 100 + len(name)) for name in (
    *(f"a{number:02}.nc" for number in range(9)), "b/c.nc", "b/d.nc")}

OTHER_SHAPES = (b"{}", b'{"error": "try later"}', b'["a.nc"]',
                b'<?xml version="1.0"?><Error><Code>InternalError</Code></Error>',
                b"<html><title>Maintenance</title><p>Back soon</p></html>")
XML_ENTRY = re.compile(rb"<Contents>.*?</Contents>")
HTML_ENTRY = re.compile(rb'<tr class="file">.*?</tr>| 1/2/2024 .*?<br>|'
                        rb'<div class="flip-entry" .*?</div></div></div>')


def change_entries(body, change):
    """Returns the body with `change` applied to its list of entries, or None if it has none."""
    if body.startswith(b"<"):
        found = list((XML_ENTRY if body.startswith(b"<?xml") else HTML_ENTRY).finditer(body))
        entries = [match[0] for match in found]
        if not found:
            return None
        return body[:found[0].start()] + b"".join(change(entries)) + body[found[-1].end():]

    value = json.loads(body)
    holder = value["linkset"][0] if "linkset" in value else value
    entries = value if isinstance(value, list) else next(
        (holder[name] for name in ("items", "entries", "data", "files", "item", "assets")
         if isinstance(holder.get(name), list)), None)
    if not entries:
        return None
    entries[:] = change(list(entries))
    return json.dumps(value).encode()


class EveryKind:
    has_total = False
    has_pages = True
    tree = TREE

    def setUp(self):
        super().setUp()
        hosts = services.Hosts(self.scratch, self.serve)
        self.environment.update(hosts.environment)
        self.server, self.certificate = hosts.server, hosts.certificate
        self.address, top = type(self).service(self.server, self.tree)
        self.whole = services.under(f"{top}/", self.tree)
        self.honest = self.server.fallback

        self.replies = {}
        self.assertEqual(self.fetch(None, None).status, 0)
        self.assert_files(self.whole)

    def fetch(self, target, send):
        """Runs afresh. `send` answers for `target`, with the honest reply's body and headers."""
        def intercept(request):
            reply = request.reply

            def damage(status=200, body=b"", headers=None):
                request.reply = reply
                if status == 200 and "octet-stream" not in headers["Content-Type"]:
                    self.replies.setdefault(request.target, body)
                if request.target == target:
                    send(request, body, headers)
                else:
                    reply(status, body, headers)

            request.reply = damage
            self.honest(request)

        self.server.fallback = intercept
        for folder in (self.folder, self.home):
            shutil.rmtree(folder)
            folder.mkdir()
        return self.weir("-r", self.address, "--ca-certificate", self.certificate, "--json",
                         "--retries", 0, status=None)

    def check(self, target, send, causes=("incomplete-listing",)):
        run = self.fetch(target, send)
        if run.status == 0:
            self.assert_files(self.whole)
        else:
            self.assertEqual(run.status, 1, run)
            self.assertTrue({event["cause"] for event in run.events("failed")} & {*causes}, run)
        return run

    def check_body(self, target, body):
        return self.check(target, lambda request, _, headers: request.reply(200, body, headers),
                          ("incomplete-listing", "not-found"))

    def each_reply(self):
        return list(self.replies.items())

    def test_a_cut_page(self):
        def close_early(request, body, headers):
            request.head(200, headers)
            request.raw(body[:len(body) * 2 // 3])

        for target, body in self.each_reply():
            with self.subTest(target, cut="before the length was taken"):
                self.check_body(target, body[:len(body) * 2 // 3])
            with self.subTest(target, cut="with no length"):
                self.check(target, close_early)

    def test_an_empty_reply(self):
        for target, _ in self.each_reply():
            with self.subTest(target):
                self.check_body(target, b"")

    def test_a_page_of_the_wrong_shape(self):
        for (target, _), shape in itertools.product(self.each_reply(), OTHER_SHAPES):
            with self.subTest(target, shape=shape):
                self.check_body(target, shape)

    def test_an_entry_of_the_wrong_shape(self):
        def spoil(entries):
            if not isinstance(entries[-1], bytes):
                return [*entries[:-1], {"unknown": 1}]
            return [*entries[:-1], re.sub(rb"Key>|//drive", b"Name>", entries[-1])]

        self.check_entries(spoil)

    def test_overlapping_pages(self):
        """A list's last entry so far comes again. With pages or a total, it ousts another."""
        lists = {}

        def overlap(entries):
            before = lists.setdefault(self.target.partition("?")[0], [])
            repeated = before[-1] if before and self.has_pages else entries[-1]
            before.append(entries[-1])
            return [repeated, *entries[1 if self.has_pages or self.has_total else 0:]]

        self.check_entries(overlap)

    def test_a_wrong_total(self):
        """A source with no total of its own still states the length of its reply."""
        def overstate(request, body, headers):
            request.head(200, {**headers, "Content-Length": len(body) + 1})
            request.raw(body)

        self.assertEqual(self.check(self.each_reply()[-1][0], overstate).status, 1)
        if self.has_total:
            runs = self.check_entries(lambda entries: entries[:-1])
            self.assertEqual(runs[-1].status, 1)
            self.assertEqual(len(self.files()), len(self.tree) - 1)

    def check_entries(self, change):
        runs = []
        for target, body in self.each_reply():
            self.target = target
            if (changed := change_entries(body, change)) is not None:
                with self.subTest(target):
                    runs.append(self.check_body(target, changed))
        self.assertTrue(runs)
        return runs


class Iis(EveryKind, CommandTest):
    service, has_pages = services.index, False


class Caddy(EveryKind, CommandTest):
    service, has_pages = services.caddy, False


class S3(EveryKind, CommandTest):
    service, has_total = services.s3, True


class Gcs(EveryKind, CommandTest):
    service = services.gcs


class HuggingFace(EveryKind, CommandTest):
    service = services.hugging_face


class HuggingFaceBucket(EveryKind, CommandTest):
    service = services.hugging_face_bucket


class Zenodo(EveryKind, CommandTest):
    service, has_pages, has_total = services.zenodo, False, True


class Doi(Zenodo):
    service = services.doi


class Dataverse(EveryKind, CommandTest):
    service, has_pages, has_total = services.dataverse, False, True


class Figshare(EveryKind, CommandTest):
    has_total = True

    def service(server, files):
        return services.figshare(server, files, most=4)


class InternetArchive(EveryKind, CommandTest):
    service, has_pages, has_total = services.internet_archive, False, True


class Drive(EveryKind, CommandTest):
    service, has_pages = share_services.drive, False


class Osf(EveryKind, CommandTest):
    has_total = True
    tree = {name: TREE[name] for name in list(TREE)[:5]}
    service = share_services.osf


class GitHub(EveryKind, CommandTest):
    service, has_pages = share_services.github, False


class Ena(EveryKind, CommandTest):
    service, has_pages = share_services.ena, False
    tree = {name: body for name, body in TREE.items() if "/" not in name}


class Signposting(EveryKind, CommandTest):
    service, has_pages = services.signposting, False
    tree = {name: body for name, body in TREE.items() if "/" not in name}
