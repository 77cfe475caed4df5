"""One suite for every kind of source: real servers where there are any, else imitations."""

import hashlib
import sys
import unittest

import services
import share_services
from command import CommandTest
from handlers import content, status
from nginx import NGINX, Nginx
from real_servers import Apache, Proftpd, PureFtpd, RealServer, Vsftpd, find, plant
from sshd import Sshd

TREE = {name: content(name, 1000 + len(name)) for name in (
    "read me.txt", "100%.csv", "a#b+c.nc", ".attributes", "2023/été & hiver.nc", "2023/%41.nc",
    "2023/02/d;e=f.nc", "2024 +#%é/x.txt")}
TREE["2023/_SUCCESS"] = b""


class EveryKind:
    """A subclass has offer(), which returns the address and the name of its folder."""

    options = ()
    tree = TREE

    def fetch(self, address, *options, **settings):
        return self.weir("-r", address, *self.options, *options, **settings)

    def expect(self, top, names):
        self.assert_files({f"{top}/{name}": self.tree[name] for name in names})

    def test_the_tree_arrives_and_is_not_fetched_again(self):
        address, top = self.offer(self.tree)
        run = self.fetch(address, "--json")
        self.expect(top, self.tree)
        self.assertEqual(len(run.events("downloading")), len(self.tree))
        self.assertEqual(run.events("summary")[0]["completed"], len(self.tree))
        self.assertTrue(run.events("listed"))
        self.assertEqual(self.fetch(address).urls("Downloading"), [])

    def test_a_dry_run_names_the_files(self):
        address, top = self.offer(self.tree)
        lines = self.fetch(address, "--dry-run").stdout.splitlines()
        self.assertCountEqual([line.split("\t")[1] for line in lines],
                              [f"{top}/{name}" for name in self.tree])
        self.assert_files({})

    def test_globs_and_depth(self):
        address, top = self.offer(self.tree)
        self.fetch(address, "--include", "*.nc", "--exclude", "2023/%*", "--depth", 2)
        self.expect(top, ["a#b+c.nc", "2023/été & hiver.nc"])

    def test_shards_share_it(self):
        address, top = self.offer(self.tree)
        runs = [self.fetch(address, "--shard", f"{k}/2") for k in (1, 2)]
        self.assertEqual(sum(len(run.urls("Completed")) for run in runs), len(self.tree))
        self.expect(top, self.tree)


class Real(EveryKind):
    """These have no checksums of their own."""

    def offer(self, files):
        self.real = self.enterContext(self.make_server())
        plant(self.real.root, {**services.under("pub/set/", files), "pub/beside.nc": b"no"})
        return self.real.url("pub/set"), "set"

    def test_a_checksum_file_is_applied(self):
        sums = "".join(f"{hashlib.sha256(body).hexdigest()}  ./{name}\n"
                       for name, body in self.tree.items())
        address, _ = self.offer({**self.tree, "2023/%41.nc": b"other", "SHA256SUMS": sums.encode()})
        run = self.fetch(address, "--json", "--retries", 0, status=1)
        self.assertEqual([event["cause"] for event in run.events("failed")], ["checksum"])
        checks = [event["checked"] for event in run.events("completed")]
        self.assertEqual(checks.count("checksum"), len(self.tree) - 1)

    def test_a_file_s_own_address(self):
        address, _ = self.offer(self.tree)
        self.fetch(address + "/100%25.csv")
        self.assert_files({"100%.csv": self.tree["100%.csv"]})


@unittest.skipUnless(NGINX, "nginx is not installed")
class NginxIndex(Real, CommandTest):
    tree = {name: body for name, body in TREE.items() if name[0] != "."}

    def make_server(self):
        return Nginx(self.scratch / "nginx", settings="autoindex on;")


@unittest.skipUnless(find("apache2"), "Apache is not installed")
class ApacheIndex(Real, CommandTest):
    def make_server(self):
        return Apache(self.scratch / "apache", "IndexOptions FancyIndexing HTMLTable")


class PythonServer(RealServer):
    program, scheme = sys.executable, "http"

    def arguments(self):
        return ["-m", "http.server", "-b", "127.0.0.1", "-d", str(self.root), str(self.port)]


class PythonIndex(Real, CommandTest):
    def make_server(self):
        return PythonServer(self.scratch / "python")


@unittest.skipUnless(find("vsftpd"), "vsftpd is not installed")
class VsftpdTree(Real, CommandTest):
    def make_server(self):
        return Vsftpd(self.scratch / "vsftpd")


@unittest.skipUnless(find("proftpd"), "ProFTPD is not installed")
class ProftpdTree(Real, CommandTest):
    def make_server(self):
        (self.home / ".netrc").write_text('machine 127.0.0.1 login ann password "p@ss word"\n')
        return Proftpd(self.scratch / "proftpd")


@unittest.skipUnless(PureFtpd.is_usable, "Pure-FTPd is not installed, or this is not root")
class PureFtpdTree(Real, CommandTest):
    def make_server(self):
        return PureFtpd(self.scratch / "pure-ftpd")


@unittest.skipUnless(Sshd.is_usable, "OpenSSH or nss_wrapper is not installed")
class SftpTree(Real, CommandTest):
    def make_server(self):
        server = Sshd(self.scratch / "sshd")
        self.environment.update(server.client_environment)
        return server


class Imitated(EveryKind):
    def setUp(self):
        super().setUp()
        hosts = services.Hosts(self.scratch, self.serve)
        self.server = hosts.server
        self.environment.update(hosts.environment)
        self.options = ("--ca-certificate", hosts.certificate)

    def offer(self, files):
        return type(self).service(self.server, files)

    def test_paths_stay_inside_the_folder(self):
        address, top = self.offer({"../../up.nc": b"up", "/root.nc": b"root", "ok.nc": b"ok"})
        self.fetch(address, "--retries", 0, status=None)
        self.assertIn(f"{top}/ok.nc", self.files())
        self.assertEqual([name for name in self.files() if not name.startswith(f"{top}/")], [])
        self.assertEqual(list(self.scratch.glob("*.nc")), [])

    def test_a_page_that_fails_is_a_failure_and_is_listed_again(self):
        address, top = self.offer(self.tree)
        working, self.server.fallback = self.server.fallback, status(500)
        self.assertEqual(len(self.fetch(address, "--retries", 0, status=1).urls("Failed")), 1)
        self.server.fallback = working
        self.fetch(address)
        self.expect(top, self.tree)


class Summed(Imitated):
    def test_every_file_is_checked(self):
        address, _ = self.offer(self.tree)
        events = self.fetch(address, "--json").events("completed")
        self.assertEqual([event["checked"] for event in events], ["checksum"] * len(self.tree))


class Iis(Imitated, CommandTest):
    service = services.index


class Caddy(Imitated, CommandTest):
    service = services.caddy


class S3(Imitated, CommandTest):
    service = services.s3

    def test_other_forms(self):
        self.offer(self.tree)
        for address in ("https://bucket.s3.amazonaws.com/set/", "s3://bucket/set/",
                        "https://bucket.s3.amazonaws.com/index.html#set/",
                        "https://files.example.org/?prefix=set/"):
            lines = self.fetch(address, "--dry-run").stdout.splitlines()
            self.assertEqual(len(lines), len(self.tree), address)

    def test_one_object_needs_no_option(self):
        self.offer(self.tree)
        self.weir("s3://bucket/set/a#b+c.nc", *self.options)
        self.fetch("s3://bucket/set/100%.csv")
        self.assert_files({name: self.tree[name] for name in ("a#b+c.nc", "100%.csv")})
        self.assertIn("-r", self.weir("s3://bucket/set/", status=2).stderr)

    def test_a_bucket_in_another_region(self):
        services.s3(self.server, self.tree, "/a.b/")
        there = self.server.fallback
        moved = status(301, {"x-amz-bucket-region": "eu-west-1"})
        self.server.fallback = lambda r: (there if "eu-west-1" in r.headers["Host"] else moved)(r)
        self.fetch("s3://a.b/set")
        self.expect("set", self.tree)


class Gcs(Summed, CommandTest):
    service = services.gcs


class HuggingFace(Summed, CommandTest):
    service = services.hugging_face

    def test_the_token_goes_to_the_hub_alone(self):
        address, _ = self.offer({"a.nc": b"large"})
        self.server.route(f"/datasets/lab/set/resolve/{services.COMMIT}/a.nc",
                          status(302, {"Location": "https://cdn.example.org/a"}))
        self.server.add("/a", b"large")
        self.fetch(address, env={"HF_TOKEN": "hf_1"})
        self.assertEqual({(r.headers["Host"], r.headers["Authorization"])
                          for r in self.server.requests},
                         {("huggingface.co", "Bearer hf_1"), ("cdn.example.org", None)})

    def test_a_new_commit_makes_no_copies(self):
        self.fetch(self.offer(self.tree)[0])
        services.hugging_face(self.server, {**self.tree, "new.nc": b"new"}, "d1" * 20)
        self.assertEqual(len(self.fetch("hf://datasets/lab/set").urls("Completed")), 1)
        self.assertEqual(len(self.files()), len(self.tree) + 1)

    def test_its_own_scheme(self):
        self.offer(self.tree)
        self.weir(f"hf://datasets/lab/set@{services.COMMIT}/read me.txt", *self.options)
        self.assert_files({"read me.txt": self.tree["read me.txt"]})
        self.assertEqual(len(self.fetch("hf://datasets/lab/set").urls("Completed")), len(self.tree))


class HuggingFaceBucket(Imitated, CommandTest):
    service = services.hugging_face_bucket


class Zenodo(Summed, CommandTest):
    service = services.zenodo


class Doi(Summed, CommandTest):
    service = services.doi

    def land(self, html, headers=None):
        landing = "https://journal.example.org/paper"
        services.offer(self.server, {"/f/1.nc": b"one", "/f/2.nc": b"two"}, services.answer_with({
            "/api/handles/10.1234/abc": services.handle(landing),
            "/set": {"linkset": [{"item": [{"href": "/f/1.nc"}, {"href": "/f/2.nc"}]}]}}))
        self.server.route("/paper", lambda request: services.send_page(request, html, headers))

    def test_signposting(self):
        self.land('<link rel="linkset" href="/set">', {"Link": '</f/1.nc>; rel="item"'})
        self.weir("-r", "-i", self.write_list(["10.1234/abc"]), *self.options)
        self.assert_files({"abc/1.nc": b"one", "abc/2.nc": b"two"})

    def test_else_the_landing_page_is_named(self):
        self.land('<a href="/f/1.nc">An advertisement</a>')
        run = self.fetch("https://doi.org/10.1234/abc", status=1)
        self.assertIn("leads to https://journal.example.org/paper", run.stdout)
        self.assert_files({})


class Dataverse(Summed, CommandTest):
    service = services.dataverse


class Figshare(Summed, CommandTest):
    service = services.figshare

    def test_headers_stay_with_the_source_s_origin(self):
        self.fetch(self.offer(self.tree)[0], "--header", "Authorization: token 1")
        self.assertEqual({r.headers["Host"] for r in self.server.requests
                          if r.headers["Authorization"]}, {"api.figshare.com"})


class Drive(Imitated, CommandTest):
    service = share_services.drive


class Osf(Summed, CommandTest):
    service = share_services.osf


class WithoutFolders(Summed):
    tree = {name: body for name, body in TREE.items() if "/" not in name}

    def test_globs_and_depth(self):
        address, top = self.offer(self.tree)
        self.fetch(address, "--include", "*.nc", "--depth", 1)
        self.expect(top, ["a#b+c.nc"])


class GitHub(WithoutFolders, CommandTest):
    service = share_services.github


class Ena(WithoutFolders, CommandTest):
    service = share_services.ena


class InternetArchive(Summed, CommandTest):
    service = services.internet_archive
