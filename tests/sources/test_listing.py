"""Listing as work: kills, loops, limits, and pages that are no index."""

import threading
from urllib.parse import parse_qs, urlsplit

import services
from command import CommandTest
from handlers import content, echo_content, held, redirect, status


def index_of(*names):
    return "<title>Index of /</title>" + "".join(f'<a href="{name}">x</a>\n' for name in names)


class Trees(CommandTest):
    def endless(self, *names):
        self.server.fallback = lambda request: (
            services.send_page(request, index_of(*names)) if request.target.endswith("/")
            else echo_content(request))
        return self.server.url("/t/")

    def test_a_sign_in_form_is_no_listing_but_a_page_with_a_login_box_is(self):
        self.server.add("/terms.pdf", b"%PDF-1.4")
        for title, exit_status in (("Sign in", 1), ("Downloads", 0)):
            page = f'<title>{title}</title><input type="password"><a href="/terms.pdf">Terms</a>'
            url = self.server.route("/portal", lambda request: services.send_page(request, page))
            run = self.weir("-r", url, status=exit_status)
            self.assertEqual("sign-in page" in run.stdout, bool(exit_status))
            self.assertEqual(len(self.files()), 1 - exit_status)

    def test_nothing_above_or_beside(self):
        other = self.serve("127.0.0.2")
        url = self.server.route("/t/", lambda request: services.send_page(request, index_of(
            "../up.nc", "/t2/a.nc", "%2e%2e/", "?C=M", "./", "a/../../b.nc", other.url("/t/c.nc"),
            "sub/deep.nc", "mailto:a@b.nc", "good.nc", "/t/good.nc", "moved/")))
        self.server.route("/t/moved/", redirect("/t2/"))
        self.server.route("/t2/", lambda request: services.send_page(request, index_of("a.nc")))
        self.server.fallback = echo_content
        self.assertIn("leads elsewhere", self.weir("-r", url, status=1).stdout)
        self.assert_files({"t/good.nc": content("/t/good.nc")})

    def test_an_endless_tree_ends_at_the_limit(self):
        self.server.fallback = lambda request: (
            services.send_page(request, index_of("d/", f"{len(request.target)}.nc"))
            if request.target.endswith("/") else echo_content(request))
        run = self.weir("-r", self.server.url("/t/"), status=1)
        self.assertIn("limit of 32 levels", run.stdout)
        self.assertEqual(len(self.files()), 32)

    def test_a_server_that_answers_every_address_alike(self):
        run = self.weir("-r", self.endless("a/", "b/", "c/", "d/"), "-j", 16, status=1)
        self.assertIn("loop of links", run.stdout)
        self.assertEqual(len(self.server.requests), 1 + 4 * 3)

    def test_folders_that_only_look_alike_are_let_through(self):
        self.weir("-r", self.endless("a/", "b/", "c/", "f.nc"), "--depth", 5)
        self.assertEqual(len(self.files()), 1 + 3 + 9 + 27 + 81)

    def test_downloads_begin_while_folders_are_listed_side_by_side(self):
        gate = threading.Event()
        url = self.server.route("/t/", lambda request: services.send_page(
            request, index_of("a/", "b/", "c/", "f.nc")))
        self.server.add("/t/f.nc", b"early")
        self.server.fallback = held(gate, lambda request: services.send_page(request, index_of()))
        run = self.start("-r", url)
        run.wait_for(lambda: run.urls("Completed") and self.server.active == 3)
        gate.set()
        self.assertEqual(run.wait().stdout.count(" - Listed "), 4)

    def test_an_excluded_folder_is_not_listed(self):
        self.weir("-r", self.endless("old/", "f.nc"), "--exclude", "old/*")
        self.assertEqual([request.target for request in self.server.requests], ["/t/", "/t/f.nc"])

    def test_a_list_of_folders(self):
        self.endless("f.nc")
        self.weir("-r", "-i", self.write_list(self.server.url(f"/{n}/") for n in range(300)))
        self.assert_files({f"{n}/f.nc": content(f"/{n}/f.nc") for n in range(300)})

    def test_without_the_option_there_is_a_hint(self):
        self.assertIn("add -r", self.weir(self.endless("f.nc")).stderr)
        self.assertEqual(list(self.files()), ["index.html"])
        self.assertEqual(self.weir(self.server.url("/t/f.nc")).stderr, "")

    def test_a_sign_in_page_is_no_listing(self):
        self.server.route("/login", lambda request: services.send_page(
            request, '<title>Sign in</title><form><input type="password"></form><a href="a.pdf">'))
        run = self.weir("-r", self.server.route("/t/", redirect("/login")), status=1)
        self.assertIn("sign-in page", run.stdout)

    def test_any_other_page_gives_the_files_that_it_links_to(self):
        other = self.serve("127.0.0.2")
        self.server.fallback = other.fallback = echo_content
        links = ("/a.zip", other.url("/b.csv"), "about.html", "more/", "#top")
        url = self.server.route("/lab/data.html", lambda request: services.send_page(
            request, '<link rel="stylesheet" href="s.css">' + index_of(*links)[25:]))
        self.weir("-r", url, "--header", "X-Key: 1")
        self.assert_files({"data/a.zip": content("/a.zip"), "data/b.csv": content("/b.csv")})
        self.assertIsNone(other.requests[0].headers["X-Key"])

    def test_headers_do_not_follow_a_redirect_to_another_source(self):
        other = self.serve("127.0.0.2")
        services.s3(other, {"a.nc": b"a"})
        self.weir("-r", self.server.route("/go", redirect(other.url("/?prefix=set/"))),
                  "--header", "X-Key: 1")
        self.assertEqual({request.headers["X-Key"] for request in other.requests}, {None})
        self.assert_files({"set/a.nc": b"a"})

    def test_a_folder_that_is_named_like_a_record(self):
        self.server.route("/records/2023/", lambda r: services.send_page(r, index_of("a.nc")))
        self.server.add("/records/2023/a.nc", b"a")
        self.weir("-r", self.server.route("/records/2023", redirect("/records/2023/")))
        self.assert_files({"2023/a.nc": b"a"})

    def test_a_new_link_with_an_old_name_is_fetched(self):
        self.server.fallback = echo_content
        for links in (["/v1/d.zip"], ["/v2/d.zip", "/v1/d.zip"]):
            self.weir("-r", self.server.route("/p.html", lambda request: services.send_page(
                request, index_of(*links)[25:])))
        self.assertCountEqual(self.files().values(), map(content, links))

    def test_a_folder_that_is_linked_as_a_file_is_not_saved(self):
        self.server.route("/t/a.d", redirect("/t/a.d/"))
        self.assertIn("leads to a folder", self.weir("-r", self.endless("a.d"), status=1).stdout)

    def test_a_damaged_checksum_line_costs_only_itself(self):
        self.server.add("/t/MD5SUMS", b"%s  a.nc\n%s  z.nc\n" % (b"a1" * 15, b"a1" * 16))
        run = self.weir("-r", self.endless("MD5SUMS", "z.nc"), "-q", "--retries", 0, status=1)
        self.assertEqual(run.urls("Failed"), [self.server.url("/t/z.nc")])
        self.assertIn("cannot be read", run.stderr)

    def test_globs_apply_to_lists(self):
        urls, files = self.publish(12)
        self.weir(*urls, "--include", "file1*", "--exclude", "*0.bin")
        self.assert_files({name: files[name] for name in ("file1.bin", "file11.bin")})


class Buckets(CommandTest):
    def bucket(self, next_token):
        def answer(request):
            if "?" not in request.target:
                return echo_content(request)
            page = int(parse_qs(urlsplit(request.target).query).get("continuation-token", [0])[0])
            self.asked.append(page)
            if page == self.stalls_at:
                return request.stall()
            request.reply(200, services.bucket_page(
                {f"{page}-{n}.nc": 2000 for n in range(5)}, next_token(page)))

        self.asked, self.stalls_at = [], None
        self.server.fallback = answer
        self.environment["AWS_ENDPOINT_URL"] = self.server.url("")

    def test_a_kill_continues_from_its_page(self):
        self.bucket(lambda page: str(page + 1) if page < 19 else None)
        self.stalls_at = 10
        run = self.start("-r", "s3://b")
        run.wait_for(lambda: 10 in self.asked and len(run.urls("Completed")) > 40)
        run.kill()
        self.asked, self.stalls_at = [], None
        summary = self.weir("-r", "s3://b", "--json").events("summary")[0]
        self.assertGreaterEqual(min(self.asked), 9)
        self.assertEqual((summary["completed"] + summary["skipped"], len(self.files())), (100, 100))

    def test_a_repeated_token_ends_it(self):
        self.bucket(lambda page: str(page % 3 + 1))
        self.assertIn("same next page twice", self.weir("-r", "s3://b", status=1).stdout)
        self.assertEqual(self.asked, [0, 1, 2, 3])

    def test_a_page_that_does_not_say_whether_it_is_the_last(self):
        self.bucket(None)
        for count, expected in ((0, 1), (5, 0), (1000, 1)):
            page = services.bucket_page({f"{n:04}.nc": 1 for n in range(count)}, None)
            self.server.fallback = status(
                200, body=page.replace(b"<IsTruncated>false</IsTruncated>", b""))
            self.weir("-r", "s3://b", "--dry-run", status=expected)

    def test_a_refusal_is_told(self):
        self.bucket(None)
        self.server.fallback = status(403, body=b"<Error><Message>No listing</Message></Error>")
        self.assertIn("403", self.weir("-r", "s3://b", status=1).stdout)


class FailedRequests(CommandTest):
    """A list of failures has a source's listing go on, and saves no page of it as a file."""

    FILES = {f"{folder}/{name}": content(folder + name)
             for folder in "ab" for name in ("1.nc", "2.nc", "3.nc", "4.txt")}

    def check(self, service, is_broken):
        hosts = services.Hosts(self.scratch, self.serve)
        self.environment.update(hosts.environment)
        address = service(hosts.server, self.FILES)[0]
        honest, failed = hosts.server.fallback, self.scratch / "failed.txt"
        options = ("--ca-certificate", hosts.certificate, "--failed", failed, "--retries", 0)

        hosts.server.fallback = lambda r: (status(404) if is_broken(r) else honest)(r)
        self.weir("-r", address, "--include", "*.nc", *options, status=1)
        self.weir("-i", failed, *options, status=1)
        hosts.server.fallback = honest
        self.weir("-i", failed, *options)
        self.assert_files({f"set/{name}": body for name, body in self.FILES.items()
                           if name.endswith(".nc")})
        self.assertEqual(failed.read_text(), "")

    def test_a_page_of_a_bucket(self):
        self.check(services.s3, lambda request: "continuation-token" in request.query)

    def test_a_subfolder(self):
        self.check(services.index, lambda request: request.path.endswith("/b/"))
