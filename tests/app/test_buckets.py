"""The window's two ways to a private bucket that is not Amazon's, on an imitation of S3."""

import services
from handlers import content
from window import WindowTest

TREE = {name: content(name) for name in ("a.nc", "sub/b.nc")}


class OtherServer(WindowTest):
    key = "AKIAGOOD"

    def serve_bucket(self):
        services.s3(self.server, TREE, "/data/")
        serve = self.server.fallback
        self.server.fallback = lambda request: (
            serve(request) if f"={self.key}/" in request.headers.get("Authorization", "") else
            services.bucket_error(request, 403, "AccessDenied", {"x-amz-request-id": "1"}))
        return self.server.url("")

    def choose(self, address, endpoint=""):
        window = self.open_window()
        window.click("Add URLs…")
        window.wait_for_focus("URLs")
        window.type(address)
        window.press("ctrl+Return")
        window.wait_for_focus("Access Key ID")
        window.type(f"{self.key}\n{self.key}")
        if endpoint:
            window.tab_to("Endpoint, if Not Amazon’s")
        window.type(f"{endpoint}\n")
        window.find("2 files.*")
        window.click("Download")
        window.wait_for_counts(all=2, done=2)
        self.assert_files(services.under("set/", TREE))

    def test_by_its_web_address(self):
        self.choose(f"{self.serve_bucket()}/data/set/")

    def test_by_a_typed_endpoint(self):
        amazon = services.Hosts(self.scratch, self.serve)
        amazon.server.fallback = lambda request: services.bucket_error(request, 404, "NoSuchBucket")
        self.environment.update(amazon.environment)
        self.configure("glib-2.0/settings/keyfile",
                       f"[org/example/Weir]\nca-file='{amazon.certificate}'\n")
        self.choose("s3://data/set", self.serve_bucket())
        self.assertEqual({r.headers["Authorization"] for r in amazon.server.requests}, {None})
