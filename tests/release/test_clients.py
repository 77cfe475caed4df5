"""Other programs fetch the same trees from the imitations that Weir's tests rely on.

$WEIR_CLIENTS is a prefix with rclone, huggingface_hub, pooch and gdown. See clients.sh.
"""

import os
from pathlib import Path

import services
import share_services
from command import CommandTest
from handlers import content

BIN = Path(os.environ["WEIR_CLIENTS"]) / "bin"
FLAT = {name: content(name, 1000) for name in ("a.nc", "b c.csv", "é+f.nc", "g.txt", "h.txt")}
TREE = {**FLAT, "d/e.nc": content("e"), "d/f/g.nc": content("g")}


class Clients(CommandTest):
    def setUp(self):
        super().setUp()
        hosts = services.Hosts(self.scratch, self.serve)
        self.server = hosts.server
        # The proxy leads only to the imitation, so no request leaves this machine.
        self.environment.update(
            hosts.environment, http_proxy=hosts.environment["https_proxy"],
            SSL_CERT_FILE=str(hosts.certificate), REQUESTS_CA_BUNDLE=str(hosts.certificate),
            HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1", AWS_EC2_METADATA_DISABLED="true")

    def rclone(self, remote, files):
        self.spawn([BIN / "rclone", "copy", "--retries=1", "--low-level-retries=1", remote,
                    self.folder]).wait()
        self.assert_files(files)

    def python(self, code, program=BIN / "python"):
        return self.spawn([program, "-c", code]).wait()

    def test_rclone_s3(self):
        services.s3(self.server, TREE)
        self.rclone(":s3,provider=AWS,endpoint=s3.amazonaws.com:bucket/set/", TREE)

    def test_rclone_gcs(self):
        services.gcs(self.server, TREE)
        self.rclone(":gcs,anonymous:bucket/set", TREE)

    def test_rclone_internet_archive(self):
        services.internet_archive(self.server, TREE)
        self.rclone(":internetarchive:set", TREE)

    def test_rclone_zenodo(self):
        services.zenodo(self.server, FLAT)
        self.rclone(":doi,doi=10.5281/zenodo.7:", FLAT)

    def test_rclone_dataverse(self):
        services.dataverse(self.server, TREE)
        self.rclone(":doi,doi=10.7910/DVN/SET:", TREE)

    def test_huggingface_hub_dataset(self):
        services.hugging_face(self.server, TREE)
        run = self.python(
            "import huggingface_hub as hub, shutil\n"
            "saved = hub.snapshot_download('lab/set', repo_type='dataset')\n"
            "shutil.copytree(saved, '.', dirs_exist_ok=True)\n"
            f"for entry in hub.list_repo_tree('lab/set', revision='{services.COMMIT}',\n"
            "                                recursive=True, repo_type='dataset'):\n"
            "    print(entry.path)")
        self.assert_files(TREE)
        self.assertCountEqual(run.stdout.splitlines(), ["2023", *TREE])

    def test_huggingface_hub_bucket(self):
        """The client fetches a bucket's files only by Xet, so it just lists them here."""
        services.hugging_face_bucket(self.server, TREE)
        run = self.python(
            "import huggingface_hub as hub\n"
            "for entry in hub.list_bucket_tree('lab/store', 'set/', recursive=True):\n"
            "    print(entry.path)")
        self.assertCountEqual(run.stdout.splitlines(), services.under("set/", TREE))

    def test_internetarchive(self):
        services.internet_archive(self.server, TREE)
        self.python("import internetarchive; internetarchive.download('set', checksum=True)",
                    "/usr/bin/python3")
        self.assert_files(services.under("set/", TREE))

    def test_gdown_folder(self):
        files = {**TREE, "small.csv": b"a,b\n"}
        address, top = share_services.drive(self.server, files)
        self.spawn([BIN / "gdown", "--folder", address]).wait()
        self.assert_files(services.under(f"{top}/", files))

    def test_gdown_files_and_documents(self):
        files = {name: content(name) for name in ("é f.nc", "a.docx", "b.xlsx", "c.pptx")}
        share_services.drive(self.server, files)
        for name in files:
            self.spawn([BIN / "gdown", share_services.drive_link(name)]).wait()
        self.assert_files(files)

    def test_gdown_quota(self):
        share_services.drive(self.server, FLAT, lambda file: lambda request: services.send_page(
            request, share_services.QUOTA))
        run = self.spawn([BIN / "gdown", share_services.drive_link("a.nc")]).wait(1)
        self.assertIn("Too many users", run.stderr)

    def test_pooch_figshare(self):
        services.figshare(self.server, FLAT)
        self.python("import pooch\n"
                    "item = pooch.create('.', 'doi:10.6084/m9.figshare.123.v2/')\n"
                    "item.load_registry_from_doi()\n"
                    "for name in item.registry: item.fetch(name)")
        self.assert_files(FLAT)
