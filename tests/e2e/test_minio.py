"""A bucket on a real S3 server. ./dev test --minio installs one."""

import hashlib
import hmac
import json
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import quote

from command import CommandTest, wait_until
from handlers import content
from real_servers import Minio, find

POLICY = {"Version": "2012-10-17", "Statement": [{
    "Effect": "Allow", "Principal": {"AWS": ["*"]}, "Action": ["s3:GetObject", "s3:ListBucket"],
    "Resource": ["arn:aws:s3:::data", "arn:aws:s3:::data/*"]}]}


def put(server, path, body=b"", query=""):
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


@unittest.skipUnless(find("minio"), "MinIO is not installed")
class Bucket(CommandTest):
    def test_every_key_arrives(self):
        files = {f"set/{n % 7} +é/{n}%#+ x.nc": content(n, n) for n in range(1, 2101)}
        server = self.enterContext(Minio(self.scratch / "minio"))
        wait_until(lambda: put(server, "/data"), "MinIO")
        self.assertTrue(put(server, "/data", json.dumps(POLICY).encode(), "policy="))
        with ThreadPoolExecutor(8) as pool:
            stored = list(pool.map(lambda key: put(server, f"/data/{key}", files[key]), files))
        self.assertTrue(all(stored))

        run = self.weir("-r", "s3://data/set", "--json", env={"AWS_ENDPOINT_URL": server.url()})
        self.assert_files(files)
        self.assertEqual(len(run.events("listed")), 3)
