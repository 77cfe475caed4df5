"""Fills a bucket called "data" on a MinIO of one's own."""

import hashlib
import hmac
import json
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import quote

from command import wait_until
from real_servers import Minio

POLICY = {"Version": "2012-10-17", "Statement": [{
    "Effect": "Allow", "Principal": {"AWS": ["*"]}, "Action": ["s3:GetObject", "s3:ListBucket"],
    "Resource": ["arn:aws:s3:::data", "arn:aws:s3:::data/*"]}]}


def put(server: Minio, path: str, body: bytes = b"", query: str = "") -> bool:
    now = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    scope = f"{now[:8]}/us-east-1/s3/aws4_request"
    headers = {"host": f"127.0.0.1:{server.port}", "x-amz-content-sha256": "UNSIGNED-PAYLOAD",
               "x-amz-date": now}
    request = "\n".join(["PUT", quote(path), query, *map(":".join, headers.items()), "",
                         ";".join(headers), "UNSIGNED-PAYLOAD"])
    text = "\n".join(["AWS4-HMAC-SHA256", now, scope, hashlib.sha256(request.encode()).hexdigest()])
    key = f"AWS4{server.key}".encode()
    for part in (*scope.split("/"), text):
        key = hmac.digest(key, part.encode(), "sha256")
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("PUT", f"{quote(path)}?{query}", body, {**headers, "Authorization": (
        f"AWS4-HMAC-SHA256 Credential={server.key}/{scope}, SignedHeaders={';'.join(headers)}, "
        f"Signature={key.hex()}")})
    done = connection.getresponse().status < 300
    connection.close()
    return done


def make(server: Minio, is_public: bool = True) -> None:
    wait_until(lambda: put(server, "/data"), "MinIO")
    if is_public and not put(server, "/data", json.dumps(POLICY).encode(), "policy="):
        raise RuntimeError("MinIO refused the policy")


def fill(server: Minio, files: Mapping[str, bytes]) -> None:
    with ThreadPoolExecutor(8) as pool:
        if not all(pool.map(lambda key: put(server, f"/data/{key}", files[key]), files)):
            raise RuntimeError("MinIO refused an object")
