"""The section in which Weir and rclone copy a folder from a far, private bucket."""

import minio_bucket
from far import ROUND_TRIP, Source, compare
from real_servers import Minio, find
from relay import relay
from workbench import Workbench


def s3(bench: Workbench) -> None:
    if not find("minio"):
        print("S3 is left out, because MinIO is not on PATH; ./dev test --minio installs it.")
        return
    server = bench.enter_context(Minio(bench.tmpfs / "minio"))
    minio_bucket.make(server, is_public=False)
    endpoint = f"http://127.0.0.1:{bench.enter_context(relay(server.port, ROUND_TRIP))}"
    bench.environment.update(AWS_ENDPOINT_URL=endpoint, AWS_ACCESS_KEY_ID=server.key,
                             AWS_SECRET_ACCESS_KEY=server.key)
    compare(bench, Source("A private bucket on MinIO",
                          lambda files: minio_bucket.fill(server, files), weir=["s3://data/{}/"],
                          rclone=[":s3:data/{}", "--s3-provider=Minio", f"--s3-endpoint={endpoint}",
                                  f"--s3-access-key-id={server.key}",
                                  f"--s3-secret-access-key={server.key}"],
                          targets={"copy": 1.1, "large": 1.1}))
