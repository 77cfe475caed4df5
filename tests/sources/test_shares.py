"""What is peculiar to share links, releases, accessions and OSF, against their imitations."""

import io
import signal
import time
import zipfile

import services
import share_services as shares
from command import CommandTest
from handlers import Pace, content, in_turn, paced, redirect, requested_range, status
from services import send_page, under
from share_services import DRIVE, drive_id, drive_link

PAGE = shares.SIGN_IN.encode()
FILES = {"small é.csv": b"a,b\n", "large.nc": content("large"), "report.html": PAGE}
DOCUMENTS = {name: b"PK\3\4" + content(name) for name in ("a.docx", "b.xlsx", "c.pptx")}


def pack(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, body in files.items():
            archive.writestr(name, body)
    return packed.getvalue()


def page(html):
    return lambda request: send_page(request, html)


class ShareTest(CommandTest):
    def setUp(self):
        super().setUp()
        hosts = services.Hosts(self.scratch, self.serve)
        self.server = hosts.server
        self.environment.update(hosts.environment)
        self.options = ("--ca-certificate", hosts.certificate)

    def fetch(self, *arguments, **settings):
        return self.weir(*self.options, "--retries", 0, *arguments, **settings)

    def failure(self, *arguments):
        [event] = self.fetch("--json", *arguments, status=1).events("failed")
        return event


class EveryLink:
    """A subclass has offer(), which returns a link to each file."""

    def test_links_in_a_list_give_the_files_under_their_names(self):
        files = {**FILES, **{f"{number}.bin": content(number) for number in range(20)}}
        links = self.offer(files)
        self.assertCountEqual(self.fetch("-i", self.write_list(links)).urls("Completed"), links)
        self.assert_files(files)
        self.assertEqual(self.fetch("-r", *links).urls("Downloading"), [])

    def test_an_update_fetches_what_has_changed(self):
        links = self.offer(FILES)
        self.fetch(*links)
        self.offer({**FILES, "large.nc": content("new", 3000)})
        self.assertEqual(self.fetch("--update", *links).urls("Completed"), [links[1]])
        self.assert_files({**FILES, "large.nc": content("new", 3000)})

    def test_a_reply_of_unknown_shape_is_never_saved(self):
        [link] = self.offer({"report.html": PAGE})
        for reply in (page(shares.SIGN_IN), page(""), page("<p>" * 200000),
                      status(200, {"Content-Type": "application/json"}, b"{}")):
            self.server.fallback = reply
            self.assertEqual(self.failure(link)["cause"], "wrong-content")
        self.assert_files({})

    def test_a_short_link_leads_to_the_file(self):
        self.server.route("/short", redirect(self.offer(FILES)[1]))
        for options in ((), ("-r", "-d", "listed")):
            self.fetch("https://www.example.org/short", *options)
        self.assert_files({name: FILES["large.nc"] for name in ("large.nc", "listed/large.nc")})


class Dropbox(EveryLink, ShareTest):
    FOLDER = "https://www.dropbox.com/scl/fo/k3y/h4sh"

    def offer(self, files):
        return shares.dropbox(self.server, files)

    def test_the_members_of_a_shared_zip(self):
        self.fetch("-r", "--zip-members", *self.offer({"set.zip": pack(FILES)}))
        self.assert_files(under("set/", FILES))

    def test_a_folder_says_what_works(self):
        key = self.offer(FILES)[1].split("/")[-2]
        for link in (f"{self.FOLDER}?rlkey=k3y&dl=0", f"{self.FOLDER}/inner?rlkey=k3y"):
            self.assertRegex(self.failure("-r", link)["error"], "dl=1.*rclone")
        self.fetch(f"{self.FOLDER}?rlkey=k3y&dl=1", f"{self.FOLDER}/{key}/large.nc?rlkey=k3y&dl=0")
        self.assertCountEqual(self.files(), ["set.zip", "large.nc"])


class SharePoint(EveryLink, ShareTest):
    def offer(self, files):
        return shares.sharepoint(self.server, files)

    def test_a_folder_says_what_works(self):
        link = self.offer(FILES)[0].replace(":u:", ":f:")
        self.assertRegex(self.failure(link)["error"], "zip.*rclone")
        self.assert_files({})


class DriveFiles(EveryLink, ShareTest):
    def offer(self, files, **settings):
        shares.drive(self.server, files, **settings)
        return [drive_link(name) for name in files]

    def test_every_form_of_link(self):
        forms = ("/file/d/{}", "/file/u/1/d/{}/preview", "/open?id={}", "/uc?id={}&export=download")
        files = {f"{number}.bin": content(number) for number in range(len(forms))}
        self.offer({**files, **DOCUMENTS})
        links = [DRIVE + form.format(drive_id(name)) for form, name in zip(forms, files)]
        links += [drive_link("a.docx") + "#heading", f"{DRIVE}/open?id={drive_id('b.xlsx')}",
                  f"{DRIVE}/uc?id={drive_id('c.pptx')}"]
        self.fetch("-d", "plain", *links)
        self.fetch("-d", "listed", "-r", *links)
        self.assert_files({f"{top}/{name}": body for top in ("plain", "listed")
                           for name, body in {**files, **DOCUMENTS}.items()})

    def test_the_members_of_a_zip_that_is_too_large_to_scan(self):
        [link] = self.offer({"set.zip": pack(FILES)})
        self.fetch("-r", "--zip-members", link)
        self.fetch(f"{DRIVE}/uc?id={drive_id('set.zip')}#zip=large.nc")
        self.assert_files({**under("set/", FILES), "large.nc": FILES["large.nc"]})

    def test_parameters_that_mean_nothing(self):
        links = self.offer({"a.nc": content("a"), "b.nc": content("b")})
        self.fetch("-i", self.write_list([*links, links[0].replace("usp=drive_web", "tab=t.0")]))
        self.fetch("-r", drive_link("") + "?usp=sharing#grid")
        files = {"a.nc": content("new", 3000), "b.nc": content("b")}
        self.assertEqual(len(self.files()), 4)
        self.offer(files)
        self.fetch("--update", env={"XDG_STATE_HOME": str(self.scratch / "another machine")})
        self.assert_files({**files, **under("A set/", files)})

    def test_a_cut_download_resumes(self):
        cuts = [1500]
        links = self.offer({"a.nc": content("a")},
                           sending=lambda file: file.cut(cuts.pop()) if cuts else file)
        self.weir(*self.options, *links)
        self.assert_files({"a.nc": content("a")})
        self.assertEqual(requested_range(self.server.requests[-1]), (1500, None))

    def test_a_large_file_is_split(self):
        files = {"a.bin": content("a", 6 << 20)}
        self.fetch("-j", 4, *self.offer(
            files, sending=lambda file: paced(file, lambda request: Pace(2 << 20))))
        self.assert_files(files)
        self.assertGreaterEqual([r.status for r in self.server.requests].count(206), 3)

    def test_too_many_users_is_waited_out_without_retries(self):
        refusals = [page(shares.QUOTA),
                    status(403, {"Content-Type": "text/html"}, shares.QUOTA.encode())]
        links = self.offer({"a.nc": content("a")},
                           sending=lambda file: refusals.pop() if refusals else file)
        self.fetch("--patience", 60, *links)
        self.assert_files({"a.nc": content("a")})

    def test_what_drive_says_is_reported(self):
        [link] = self.offer({"a.nc": content("a")})
        for reply, cause, words in (
                (page(shares.QUOTA), "busy", "too many users"),
                (page(shares.drive_error("Sorry", "The owner forbids it.")), "wrong-content",
                 "The owner forbids it."),
                (page(shares.drive_form("https://www.example.org/download", {"id": "x" * 30})),
                 "wrong-content", "a page came"),
                (page(shares.drive_form(f"{DRIVE}/uc", {"id": drive_id("a.nc")})), "wrong-content",
                 "a page came"),
                (status(500), "server-error", "500"), (status(404), "not-found", "404")):
            with self.subTest(words):
                self.server.route("/download", reply)
                event = self.failure(link)
                self.assertEqual(event["cause"], cause)
                self.assertIn(words, event["error"])
        self.assertNotIn("www.example.org", {r.headers["Host"] for r in self.server.requests})
        self.assert_files({})

    def test_a_page_that_stalls_ends_at_the_timeout_or_a_stop(self):
        def stall(request):
            request.head(200, {"Content-Type": "text/html", "Content-Length": 999})
            request.write(b"<html>")
            request.stall()

        self.server.fallback = stall
        self.assertIn("no data", self.fetch("--timeout", 1, drive_link("a"), status=1).stdout)
        run = self.start(*self.options, drive_link("a"))
        self.server.wait_for(lambda: [r.status for r in self.server.requests] == [200, 200])
        run.process.send_signal(signal.SIGINT)
        self.assertNotEqual(run.wait(None).status, 0)

    def test_headers_stay_with_the_link_s_host(self):
        self.fetch("--header", "Authorization: token 1", *self.offer(FILES))
        self.assertEqual({r.headers["Host"] for r in self.server.requests
                          if r.headers["Authorization"]}, {"drive.google.com"})


class DriveFolders(ShareTest):
    def show(self, entries):
        address, _ = shares.drive(self.server, FILES)
        self.server.route(f"/embeddedfolderview?id={drive_id('')}",
                          page(shares.drive_folder("../A/set", entries)))
        return address

    def test_documents_are_exported_and_the_resource_key_is_passed_on(self):
        files = {**FILES, **under("inner/", DOCUMENTS)}
        address, top = shares.drive(self.server, files, key="0-k3y")
        self.assertEqual(self.failure("-r", address.partition("?")[0])["cause"], "sign-in")
        self.fetch("-r", address)
        self.assert_files(under(f"{top}/", files))

    def test_a_folder_needs_the_option_whatever_its_link(self):
        address, top = shares.drive(self.server, FILES)
        for link in (address, f"{DRIVE}/open?id={drive_id('')}"):
            self.assertIn("-r", self.failure(link)["error"])
        self.fetch("-r", link)
        self.assert_files(under(f"{top}/", FILES))

    def test_an_update_and_the_folder_s_record(self):
        address, top = shares.drive(self.server, FILES)
        self.fetch("-r", address)
        files = {**FILES, "large.nc": content("new", 3000), "new.nc": b"\0new"}
        shares.drive(self.server, files)
        self.assertEqual(len(self.fetch("--update", "-d", ".").urls("Completed")), 2)
        self.assert_files(under(f"{top}/", files))

    def test_zips_are_opened_below_the_folder_s_title(self):
        data = pack({"a.csv": b"a"})
        address, top = shares.drive(self.server, {"x.zip": data, "inner/y.zip": data})
        self.fetch("-r", "--zip-members", address)
        self.assert_files(under(f"{top}/", {"x/a.csv": b"a", "inner/y/a.csv": b"a"}))

    def test_odd_entries(self):
        run = self.fetch("-r", self.show([
            ("a/b", drive_link("large.nc")), ("a/b", drive_link("small é.csv")),
            ("Back", drive_link("")), ("Survey", "https://docs.google.com/forms/d/1/viewform")]))
        self.assertIn("left out: Survey", run.stdout)
        self.assertCountEqual(self.files().values(), [FILES["large.nc"], FILES["small é.csv"]])
        self.assertEqual([name.count("/") for name in self.files()], [1, 1])

    def test_a_count_that_suggests_a_cut(self):
        for count, code, words in ((0, 1, "no files"), (1000, 0, "no total"), (5500, 1, "cut")):
            address = self.show([(f"{n}.nc", drive_link(f"{n}.nc")) for n in range(count)])
            self.assertIn(words, str(self.fetch("-r", address, "--include", "none", "-d", count,
                                                status=code)))


class WithoutListing(ShareTest):
    def test_a_dataset_s_page_is_refused_and_the_rest_is_fetched(self):
        self.server.fallback = page("<html>The dataset</html>")
        self.server.add("/lab/set/releases/latest/download/a.nc", content("a"))
        for line in ("https://github.com/lab/set/releases/latest", "https://osf.io/abcde/",
                     "https://github.com/lab/set/releases/tag/v1", "SRR100001",
                     "https://www.ebi.ac.uk/ena/browser/view/PRJNA7",
                     "https://www.ncbi.nlm.nih.gov/sra/?term=PRJNA7"):
            path = self.write_list(["https://github.com/lab/set/releases/latest/download/a.nc",
                                    line])
            self.assertIn("whose files -r", self.fetch("-i", path, status=1).stderr)
        self.assert_files({"a.nc": content("a")})


class GitHub(ShareTest):
    def test_a_tag_has_its_own_folder(self):
        shares.github(self.server, FILES)
        self.fetch("-r", "https://github.com/lab/set/releases/tag/v1%2Fa")
        self.assert_files(under("set-v1_a/", FILES))

    def test_an_update_follows_new_releases(self):
        for digests in (True, False):
            old = {"same.bin": b"\0same", "changed.bin": b"\0old", "v1.bin": b"\0one"}
            new = {"same.bin": b"\0same", "changed.bin": b"\0new", "v2.bin": b"\0two"}
            address, _ = shares.github(self.server, old, "v1", digests)
            self.fetch("-r", address, "-d", digests)
            shares.github(self.server, new, "v2", digests)
            self.assertEqual(len(self.fetch("--update", "-d", digests).urls("Completed")), 2)
            self.assertLessEqual(under(f"{digests}/set/", {**old, **new}).items(),
                                 self.files().items())

    def test_the_token_opens_a_private_release_and_goes_to_the_api_alone(self):
        address, _ = shares.github(self.server, FILES, token="ghp_1")
        self.assertEqual(self.failure("-r", address)["cause"], "not-found")
        self.fetch("-r", address, env={"GITHUB_TOKEN": "ghp_1"})
        self.assert_files(under("set/", FILES))
        self.assertEqual({r.headers["Host"] for r in self.server.requests
                          if r.headers["Authorization"]}, {"api.github.com"})

    def test_the_rate_limit_is_waited_out(self):
        address, _ = shares.github(self.server, FILES)
        self.server.route("/repos/lab/set/releases/latest", in_turn(
            lambda request: request.reply(403, b"{}", {"x-ratelimit-remaining": 0,
                                                       "x-ratelimit-reset": int(time.time()) + 2}),
            self.server.fallback))
        self.weir("-r", address, *self.options)
        self.assertGreater(self.server.requests[1].time - self.server.requests[0].time, 1)
        self.assert_files(under("set/", FILES))

    def test_a_release_without_assets_fails(self):
        self.assertIn("no files", self.failure("-r", shares.github(self.server, {})[0])["error"])


class Ena(ShareTest):
    READS = {name: content(name) for name in ("SRR100001_1.fastq.gz", "1_1#2.cram", "SRR100003")}

    def offer(self, *more):
        fastq, submitted, sra = ({name: body} for name, body in self.READS.items())
        shares.ena(self.server, self.READS, [
            shares.ena_run("SRR100001", fastq=fastq, submitted=submitted, sra=sra),
            shares.ena_run("SRR100002", submitted=submitted, sra=sra),
            shares.ena_run("SRR100003", sra=sra), *more])

    def test_a_run_without_fastq_comes_in_another_form(self):
        self.offer()
        run = self.fetch("-r", "https://www.ncbi.nlm.nih.gov/sra/?term=PRJNA7")
        self.assertIn("another form: SRR100002, SRR100003", run.stdout)
        self.assertCountEqual(self.files(), under("PRJNA7/", dict.fromkeys(
            ("SRR100001_1.fastq.gz", "SRR100002/1_1#2.cram", "SRR100003"))))

    def test_each_run_without_files_is_named(self):
        empty = [f"SRR2{number:05}" for number in range(500)]
        self.offer(*map(shares.ena_run, empty))
        self.assertIn(", ".join(empty), self.fetch("-r", "PRJNA7", status=1).stdout)
        self.assertEqual(len(self.files()), 3)

    def test_a_list_of_accessions(self):
        self.offer()
        path = self.write_list(["SRR100001", "SRR100003"])
        self.assertIn("an accession, whose files -r", self.fetch("-i", path, status=2).stderr)
        self.fetch("-r", "-i", path)
        self.assertCountEqual(self.files(),
                              ["SRR100001/SRR100001_1.fastq.gz", "SRR100003/SRR100003"])
        self.assertIn("no public runs", self.failure("-r", "SAMN01")["error"])


class Osf(ShareTest):
    TREE = {name: content(name) for name in ("a.nc", "b/c.nc", "b/d/e.nc", "github/f.nc")}

    def test_a_view_only_link_to_components_and_storages(self):
        address, top = shares.osf(self.server, self.TREE, ("b/", "b/d/"), key="k3y")
        self.fetch("-r", address)
        self.assert_files(under(f"{top}/", self.TREE))
        self.assertEqual(sum(r.path.endswith("/children/") for r in self.server.requests), 2)

    def test_a_link_to_one_file(self):
        shares.osf(self.server, self.TREE)
        self.fetch("-r", "https://osf.io/file1")
        self.assert_files({"file1/a.nc": self.TREE["a.nc"]})
