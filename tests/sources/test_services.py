"""What is peculiar to each hosted service, against its imitation."""

import gzip
import shutil

import format_1
import services
from command import CommandTest
from handlers import File, content, redirect, status
from services import under

TREE = {name: content(name, 100 + len(name)) for name in ("a.nc", "b c.csv", "d/e.nc", "d/f.nc")}


def numbered(count, pattern):
    return {pattern.format(number): b"%d" % number for number in range(count)}


class ServiceTest(CommandTest):
    def setUp(self):
        super().setUp()
        hosts = services.Hosts(self.scratch, self.serve)
        self.server = hosts.server
        self.environment.update(hosts.environment)
        self.options = ("--ca-certificate", hosts.certificate, "--retries", 0)

    def fetch(self, address, *options, **settings):
        return self.weir("-r", address, *self.options, *options, **settings)

    def listed(self, address, *options, **settings):
        lines = self.fetch(address, "--dry-run", *options, **settings).stdout.splitlines()
        return sorted(line.split("\t")[1] for line in lines)

    def hosts(self, wanted=lambda request: True):
        return {request.headers["Host"] for request in self.server.requests if wanted(request)}

    def start_afresh(self):
        for folder in (self.folder, self.home):
            shutil.rmtree(folder)
            folder.mkdir()

    def assert_not_in_folder(self, secret):
        paths = [path for path in self.folder.rglob("*") if path.is_file()]
        self.assertTrue(any(".weir" in path.parts for path in paths))
        self.assertEqual([path for path in paths if secret.encode() in path.read_bytes()], [])


class Dataverse(ServiceTest):
    SERVER = "https://data.example.org"

    def test_names_that_repeat_in_many_folders(self):
        files = numbered(1100, "{}/same.nc")
        for counts in (True, False):
            address, _ = services.dataverse(self.server, files, counts)
            self.assertEqual(self.listed(address), sorted(under("SET/", files)))

    def test_a_draft_is_never_answered_with_the_published_files(self):
        address, _ = services.dataverse(self.server, TREE, draft={"new.nc": b"new"})
        self.fetch(address + "&version=DRAFT", status=1)
        self.assert_files({})
        self.fetch(address + "&version=DRAFT", "--header", "X-Dataverse-key: t0ken-4-preview")
        self.assert_files({"SET/new.nc": b"new"})

    def test_a_preview_link(self):
        draft = {"new.nc": b"new", "t.csv": b"table"}
        services.dataverse(self.server, TREE, draft=draft)
        self.fetch(f"{self.SERVER}/previewurl.xhtml?token=t0ken-4-preview")
        self.assert_files(under("SET/", draft))
        self.assert_not_in_folder("t0ken-4-preview")
        self.assertIn("leads to no dataset",
                      self.fetch(f"{self.SERVER}/privateurl.xhtml?token=old", status=1).stdout)

    def test_a_preview_s_token_does_not_follow_a_redirect(self):
        services.dataverse(self.server, TREE)
        self.server.route("/previewurl.xhtml", redirect(
            "https://other.example.org/dataset.xhtml?persistentId=doi:10.7910/DVN/SET"))
        self.fetch(f"{self.SERVER}/previewurl.xhtml?token=t0ken-4-preview")
        self.assertEqual(self.hosts(lambda r: b"t0ken" in r.received), {"data.example.org"})

    def test_addresses_by_number(self):
        services.dataverse(self.server, TREE)
        self.fetch(f"{self.SERVER}/file.xhtml?fileId=2&version=1.0")
        self.assert_files({"2/b c.csv": TREE["b c.csv"]})
        self.assertEqual(self.listed(f"{self.SERVER}/dataset.xhtml?id=42&version=1.0"),
                         sorted(under("42/", TREE)))

    def test_a_guestbook(self):
        run = self.fetch(services.dataverse(self.server, TREE, guestbook=True)[0], status=1)
        self.assertIn("Weir fills in no guestbook", run.stdout)
        self.assertNotIn("again", run.stdout + run.stderr)


class Figshare(ServiceTest):
    def test_more_files_than_the_item_shows(self):
        for count in (10, 19, 1000, 1001):
            files = {**numbered(count - 1, "d/{}.nc"), "empty": b""}
            self.assertEqual(self.listed(services.figshare(self.server, files)[0]),
                             sorted(under("123/", files)))

    def test_forms_of_an_item_s_address(self):
        services.figshare(self.server, TREE)
        for path, version in (("dataset/2020/123", ""), ("dataset/2020/123/2", "/versions/2"),
                              ("Old_form/123/2", "/versions/2"), ("2020/123", ""), ("123", ""),
                              ("dataset/123/2", "/versions/2"), ("123/versions/2", "/versions/2")):
            self.assertEqual(self.listed(f"https://figshare.com/articles/{path}"),
                             sorted(under("123/", TREE)), path)
            self.assertEqual(self.server.requests[-1].path, "/v2/articles/123" + version)

    def test_one_file_of_an_item(self):
        files = numbered(12, "{}.nc")
        address, _ = services.figshare(self.server, files, most=4)
        run = self.fetch(address + "?file=11")
        self.assert_files({"123/10.nc": b"10"})
        self.assertIn("names one file", run.stdout + run.stderr)
        self.assertIn("no file named", self.fetch(address + "?file=99", status=1).stdout)

    def test_a_portal_on_its_own_domain(self):
        services.figshare(self.server, TREE, host="data.example.org")
        for page in ("data.example.org/articles/dataset/Old_title/123",
                     "alias.example.org/articles/dataset/A_set_2020/123/2"):
            self.assertEqual(self.listed(f"https://{page}", "--header", "Authorization: token 1"),
                             sorted(under("123/", TREE)))
        self.assertEqual(self.hosts(lambda request: request.headers["Authorization"]), set())

    def test_a_site_that_only_looks_like_a_portal(self):
        services.figshare(self.server, TREE)
        self.server.add("/own.nc", b"own")
        for number in (123, 999):
            self.server.route(f"/articles/report/News/{number}", lambda request: services.send_page(
                request, '<html><a href="/own.nc">Data</a></html>'))
            self.assertEqual(self.listed(f"https://news.example.org/articles/report/News/{number}"),
                             [f"{number}/own.nc"])

    def test_a_header_goes_to_a_look_alike_only_if_that_is_the_only_site(self):
        services.figshare(self.server, TREE)
        page, header = "https://news.example.org/articles/report/News/999", "X-Token: 1"
        self.server.add("/own.nc", b"own")
        self.server.route("/articles/report/News/999", lambda request: services.send_page(
            request, '<html><a href="/own.nc">Data</a></html>'))
        self.fetch("https://other.example.org/own.nc", page, "--header", header, status=None)
        self.assertNotIn("news.example.org", self.hosts(lambda r: r.headers["X-Token"]))
        self.start_afresh()
        self.server.requests.clear()
        self.fetch(page, "--header", header)
        self.assertEqual(self.hosts(lambda r: r.headers["X-Token"]), {"news.example.org"})

    def test_a_collection(self):
        services.figshare(self.server, TREE, most=1)
        whole = {**under("77/123/", TREE), "77/124/a.nc": TREE["a.nc"]}
        self.assertEqual(self.listed("https://data.example.org/collections/Two_sets/77"),
                         sorted(whole))
        self.assertIn("only the newest", self.fetch(
            "https://figshare.com/collections/Two_sets/77/2", status=1).stdout)
        self.fetch("https://figshare.com/collections/Two_sets/77/3")
        self.assert_files(whole)

    def test_a_collection_that_lacks_an_item(self):
        services.figshare(self.server, TREE)
        self.server.route("/v2/collections/77", lambda request: services.send(
            request, {"title": "Three sets", "articles_count": 3}))
        run = self.fetch("https://figshare.com/collections/Three_sets/77", status=1)
        self.assertIn("only 2 of the 3", run.stdout)
        self.assertEqual(len(self.files()), len(TREE) + 1)


class Zenodo(ServiceTest):
    def test_a_share_link(self):
        for draft, query in (("", "?"), ("/draft", "?preview=1&"), ("", "?preview=1&")):
            self.start_afresh()
            address, _ = services.zenodo(self.server, TREE, "eyJ.s3cret", draft)
            self.fetch(f"{address[:-1]}8{query}token=eyJ.s3cret")
            self.assert_files(under("8/", TREE))
            self.assert_not_in_folder("s3cret")

    def test_the_token_stays_with_its_server(self):
        address, _ = services.zenodo(self.server, {"a.nc": b"a"}, "s3cret")
        self.server.add("/a", b"a")
        self.server.route("/api/records/8/files", lambda request: services.send(request, {
            "entries": [{"key": "a.nc", "links": {"content": "https://cdn.example.org/a"}}]}))
        self.fetch(address + "?token=s3cret")
        self.assert_files({"7/a.nc": b"a"})
        self.assertEqual(self.hosts(lambda request: b"s3cret" in request.received), {"zenodo.org"})


class Buckets(ServiceTest):
    KINDS = (services.s3, services.gcs, services.hugging_face_bucket)

    def test_an_empty_key_that_marks_a_folder(self):
        """The files in front move the marker and its folder over the ends of the pages."""
        rest = {"2020-a": b"", "2020.1": b"1", "2020.2": b"2", "2020.3": b"3", "2020/b.bin": b"b",
                "2021": b"", "2021.txt": b"t", "20210/c": b""}
        for service in self.KINDS:
            for count in range(services.PAGE):
                files = {**numbered(count, "1{}"), **rest}
                with self.subTest(service.__name__, count=count):
                    self.start_afresh()
                    address, _ = service(self.server, {**files, "2020": b""})
                    self.assertEqual(self.listed(address, "--depth", 2),
                                     sorted(under("set/", files)))
                    self.fetch(address)
                    self.assert_files(under("set/", files))

    def test_a_bucket_that_is_readable_and_not_listable(self):
        for service in (services.s3, services.gcs):
            self.start_afresh()
            address = service(self.server, TREE, listable=False)[0].rstrip("/")
            self.fetch(address + "/a.nc")
            self.assertIn("403", self.fetch(address + "/d", status=1).stdout)
            self.assert_files({"a.nc": TREE["a.nc"]})

    def test_a_refused_listing_calls_nothing_gone(self):
        address, _ = services.s3(self.server, TREE)
        self.fetch(address)
        services.s3(self.server, TREE, listable=False)
        run = self.fetch(address, "--update", status=1)
        self.assertIn("were not checked", run.stderr)
        self.assertNotRegex(run.stderr, "[1-9] gone")

    def move_to_a_new_region(self):
        services.s3(self.server, TREE)
        there = self.server.fallback
        self.server.fallback = lambda request: (
            there(request) if "af-south-1" in request.headers["Host"] else services.bucket_error(
                request, 400, "IllegalLocationConstraintException",
                {"x-amz-bucket-region": "af-south-1"}))

    def test_a_region_that_answers_400(self):
        self.move_to_a_new_region()
        self.fetch("s3://bucket/set")
        self.weir("s3://bucket/set/a.nc", *self.options)
        self.assert_files({**under("set/", TREE), "a.nc": TREE["a.nc"]})

    def test_the_region_from_the_environment(self):
        self.move_to_a_new_region()
        for name in ("AWS_REGION", "AWS_DEFAULT_REGION"):
            self.assertEqual(len(self.listed("s3://bucket/set", env={name: "af-south-1"})), 4)
        self.assertEqual(self.hosts(), {"bucket.s3.af-south-1.amazonaws.com"})
        self.listed("s3://bucket/set", env={"AWS_REGION": "x.example.org/"})
        self.assertEqual(len(self.hosts(lambda r: r.headers["Host"].endswith("amazonaws.com"))), 2)

    def test_a_400_in_the_right_region_is_reported(self):
        self.server.fallback = status(400, {"x-amz-bucket-region": "af-south-1"})
        self.assertIn("400", self.fetch("s3://bucket/set/", status=1).stdout)
        self.assertEqual(len(self.server.requests), 2)

    def test_google_s_packed_files(self):
        table = b"a,b\n" * 1000
        packed = gzip.compress(table)
        stored = {"t.csv.gz": packed, "twice.gz": gzip.compress(packed), "t.csv": packed}
        address, _ = services.gcs(self.server, stored, tuple(stored))
        self.fetch(address)
        self.assert_files({"set/t.csv.gz": packed, "set/twice.gz": packed, "set/t.csv": table})
        self.assertEqual(self.fetch(address, "--update").urls("Completed"), [])
        self.start_afresh()
        self.weir(address + "t.csv.gz", *self.options)
        self.assert_files({"t.csv.gz": packed})


class HuggingFace(ServiceTest):
    def test_a_file_that_is_served_only_as_a_range(self):
        address, _ = services.hugging_face(self.server, {"a.nc": TREE["a.nc"]})
        self.server.route(f"/datasets/lab/set/resolve/{services.COMMIT}/a.nc",
                          redirect("https://cdn.example.org/a"))
        self.server.route("/a", lambda request: (
            File(TREE["a.nc"]) if request.headers["Range"] else status(400))(request))
        self.fetch(address)
        self.assert_files({"set/a.nc": TREE["a.nc"]})

    def test_a_range_is_tried_only_once(self):
        self.server.route("/go", redirect("https://cdn.example.org/a"))
        self.server.route("/a", status(400))
        self.assertIn("400", self.weir("https://huggingface.co/go", *self.options, status=1).stdout)
        self.assertEqual([request.headers["Range"] for request in self.server.requests_for("/a")],
                         [None, "bytes=0-"])

    def test_the_web_page_of_one_file(self):
        address, _ = services.hugging_face(self.server, TREE)
        self.weir(f"{address}/blob/main/b%20c.csv?x=1", *self.options)
        self.fetch(f"{address}/blob/main/d/e.nc")
        self.assert_files({"b c.csv": TREE["b c.csv"], "e.nc": TREE["d/e.nc"]})

    def test_another_site_s_blob_is_left_alone(self):
        self.server.add("/lab/set/blob/main/a.nc", b"a")
        self.weir("https://git.example.org/lab/set/blob/main/a.nc", *self.options)
        self.assert_files({"a.nc": b"a"})

    def test_forms_of_a_bucket_s_address(self):
        services.hugging_face_bucket(self.server, TREE)
        self.assertEqual(self.listed("https://huggingface.co/buckets/lab/store/tree/set/d"),
                         ["d/e.nc", "d/f.nc"])
        for address in ("hf://buckets/lab/store", "https://huggingface.co/buckets/lab/store"):
            self.assertEqual(self.listed(address),
                             sorted([*under("store/set/", TREE), "store/set2/beside.nc"]))
        self.weir("hf://buckets/lab/store/set/a.nc", *self.options)
        self.fetch("hf://buckets/lab/store/set/d/e.nc")
        self.assert_files({"a.nc": TREE["a.nc"], "e.nc": TREE["d/e.nc"]})

    def test_every_page_comes_from_the_mirror(self):
        address, _ = services.hugging_face(self.server, TREE)
        self.fetch(address, env={"HF_ENDPOINT": "https://mirror.example.org"})
        self.assert_files(under("set/", TREE))
        self.assertEqual(self.hosts(), {"mirror.example.org"})


class InternetArchive(ServiceTest):
    def test_an_address_that_names_a_part(self):
        files = {**TREE, "a.nc.txt": b"other", "dd.nc": b"other"}
        address, _ = services.internet_archive(self.server, files)
        for part, names in (("/a.nc", ["a.nc"]), ("/b+c.csv?x=1", ["b c.csv"]),
                            ("/d/", ["d/e.nc", "d/f.nc"]), ("/b%20c/page/n5", ["b c.csv"]),
                            ("/page/n5/mode/2up", files), ("/", files), ("#reviews", files)):
            self.assertEqual(self.listed(address + part), sorted(f"set/{n}" for n in names), part)
        self.assertIn("no file named", self.fetch(address + "/z.nc", status=1).stdout)

    def test_private_files(self):
        address, _ = services.internet_archive(self.server, TREE, ("d/e.nc", "d/f.nc"))
        run = self.fetch(address)
        self.assertIn("2 private files were left out", run.stdout + run.stderr)
        self.assertEqual([r for r in self.server.requests if r.status == 403], [])
        self.assertEqual(sorted(self.files()), ["set/a.nc", "set/b c.csv"])
        self.assertIn("restricted", self.fetch(address + "/d", status=1).stdout)


class Signposting(ServiceTest):
    def land(self, *sets):
        self.start_afresh()
        address, _ = services.signposting(self.server, {"1.nc": b"one", "2.nc": b"two"})
        for number, body in enumerate(sets):
            self.server.add(f"/set{number}", body)
        self.server.route("/paper", lambda request: services.send_page(request, "".join(
            f'<link rel="linkset" href="/set{number}">' for number in range(len(sets)))))
        return address

    def test_link_sets_with_no_item(self):
        sets = (b'{"linkset": [{"author": [{"href": "/me"}]}]}', b'</me>; rel="author"')
        for count in (1, 2):
            run = self.fetch(self.land(*sets[:count]), status=1)
            self.assertIn("journal.example.org/paper does not say what its files are", run.stdout)

    def test_every_link_set_is_read(self):
        self.fetch(self.land(b'{"linkset": [{"item": [{"href": "/f/1.nc"}]}]}',
                             b'</me>; rel="author",\n</f/2.nc>\n ; type="a/b"\n ; rel=item',
                             b'{"linkset": []}'))
        self.assert_files({"abc/1.nc": b"one", "abc/2.nc": b"two"})

    def test_one_that_cannot_be_read_does_not_stop_the_others(self):
        self.fetch(self.land(b"Back soon", b'</f/2.nc>; rel="item"'), status=1)
        self.assert_files({"abc/2.nc": b"two"})


class OlderQueues(ServiceTest):
    """The listing request of a stopped run is given the URL and note that Weir 1.1.0 stored."""

    def resume(self, address, kind, url, flags, note):
        queue = self.scratch / f"{kind}.queue"
        self.start_afresh()
        working, self.server.fallback = self.server.fallback, lambda request: request.stall()
        self.server.requests.clear()
        run = self.start("-r", address, "--queue", queue, *self.options)
        run.wait_for(lambda: self.server.requests)
        run.kill()
        self.server.fallback = working
        self.server.requests.clear()

        [(stored,)] = format_1.execute(queue, "SELECT page FROM files WHERE page NOTNULL")
        request = "\t".join([kind, str(flags), *stored.split("\t")[2:7], note])
        format_1.execute(queue, "UPDATE files SET url = ?, page = ?", url, request)
        self.fetch(address, "--queue", queue)
        self.assertTrue(url.endswith(self.server.requests[0].target))
        return self.files()

    def test_a_dataverse_is_listed_again_in_one_reply(self):
        address, _ = services.dataverse(self.server, TREE, counts=False)
        url = ("https://data.example.org/api/datasets/:persistentId/versions/:latest-published/"
               "files?persistentId=doi%3A10.7910%2FDVN%2FSET&limit=1000&offset=3")
        self.assertEqual(self.resume(address, "dataverse", url, 2, "https://data.example.org"),
                         under("SET/", TREE))

    def test_the_requests_of_other_kinds_go_on(self):
        files = numbered(11, "{}.nc")
        hub = f"https://huggingface.co/api/datasets/lab/set/tree/{services.COMMIT}?recursive=true"
        for service, kind, url, note in (
                (services.figshare, "figshare", "https://api.figshare.com/v2/articles/123", ""),
                (services.zenodo, "invenio", "https://zenodo.org/api/records/8/files",
                 "fhttps://zenodo.org/records/7"),
                (services.internet_archive, "internet-archive", "https://archive.org/metadata/set",
                 "https://archive.org/download/set"),
                (services.s3, "s3", "https://bucket.s3.amazonaws.com/?list-type=2&"
                 "encoding-type=url&prefix=set%2F", "?set/"),
                (services.gcs, "gcs", "https://storage.googleapis.com/storage/v1/b/bucket/o?"
                 "prefix=set%2F", "bucket/set/"),
                (services.hugging_face, "hugging-face", hub,
                 f"tree\tdatasets\tlab/set\t{services.COMMIT}\t")):
            with self.subTest(kind):
                address, top = service(self.server, files)
                self.assertEqual(self.resume(address, kind, url, 0, note), under(f"{top}/", files))
