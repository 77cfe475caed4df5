"""The sections in which Weir and rclone copy a folder from a far WebDAV or Azure server."""

import azurite
from far import ROUND_TRIP, Source, compare
from real_servers import find
from relay import relay
from webdav import ApacheDav
from workbench import Workbench

TARGETS = {"copy": 1.1, "large": 1.1}


def webdav(bench: Workbench) -> None:
    server = bench.enter_context(ApacheDav(bench.tmpfs / "apache"))
    place = f"://127.0.0.1:{bench.enter_context(relay(server.port, ROUND_TRIP))}/"
    compare(bench, Source("Apache's WebDAV", server.root, weir=[f"dav{place}{{}}/"],
                          rclone=[":webdav:{}", f"--webdav-url=http{place}"], targets=TARGETS))


def azure(bench: Workbench) -> None:
    if not find(azurite.Azurite.program):
        print("Azure is left out, because azurite-blob is not on PATH.")
        return
    server = azurite.Azurite(bench.tmpfs / "azurite")
    bench.enter_context(server).make_container(is_public=False)
    port = bench.enter_context(relay(server.port, ROUND_TRIP))
    url, sas = f"http://127.0.0.1:{port}/{azurite.ACCOUNT}/data", azurite.CONTAINER_SAS
    compare(bench, Source("Azurite", server.change, weir=[f"{url}/{{}}/?{sas}"],
                          rclone=[":azureblob:data/{}", f"--azureblob-sas-url={url}?{sas}"],
                          targets=TARGETS))
