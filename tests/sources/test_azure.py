"""Azure containers, as an imitation. tests/release/test_azurite.py uses Microsoft's emulator."""

import azure_imitation as azure
import test_sources as shared
from command import CommandTest


class Public(shared.Summed, CommandTest):
    service = azure.container

    def test_a_blob_s_own_address(self):
        self.fetch(self.offer(self.tree)[0] + "/100%25.csv")
        self.assert_files({"100%.csv": self.tree["100%.csv"]})

    def test_a_listing_that_may_not_be_whole_fails(self):
        address, _ = self.offer(self.tree)
        one = azure.blob("set/a", b"")
        for entries, end in ((one, ""), (one * 2, "<NextMarker/>"), ("", "<NextMarker/>"),
                             (one, "<NextMarker>same</NextMarker>"), ("<Blob/>", "<NextMarker/>")):
            with self.subTest(entries=entries, end=end):
                self.server.fallback = lambda request: azure.send(request, entries, end)
                self.fetch(address + "/", "--dry-run", "--retries", 0, status=1)


class Signed(shared.Summed, CommandTest):
    def offer(self, files, sas=azure.SAS):
        return azure.container(self.server, files, sas)

    def test_the_signature_is_shown_and_recorded_nowhere(self):
        address, _ = self.offer(self.tree)
        report = self.scratch / "report.csv"
        runs = [self.fetch(address, *more) for more in
                (["--dry-run"], ["--verbose", "--report", report], ["--update", "--json"])]
        runs.append(self.weir("--status"))
        texts = [path.read_text() for path in (report, *(self.folder / ".weir").glob("*.jsonl"))]
        for text in texts + [run.stdout + run.stderr for run in runs]:
            self.assertNotIn("Zm9v", text)

    def test_a_new_signature_fetches_only_what_is_new(self):
        self.fetch(self.offer(self.tree)[0])
        self.tree = {**self.tree, "new.nc": b"new"}
        address, top = self.offer(self.tree, azure.SAS.replace("Zm9v", "bmV3"))
        self.assertEqual(len(self.fetch(address, "--update").urls("Downloading")), 1)
        self.expect(top, self.tree)
