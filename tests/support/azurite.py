"""Microsoft's emulator of Azure Blob Storage, from npm, with one container."""

import hashlib
import hmac
import http.client
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import quote, urlencode

from real_servers import RealServer

ACCOUNT, KEY, VERSION, EXPIRY = "lab", b"weir-test-key", "2020-02-10", "2099-01-01T00:00:00Z"


def sign(lines: list[str], **parameters: str) -> str:
    signature = hmac.digest(KEY, "\n".join(lines).encode(), "sha256")
    return urlencode({"sv": VERSION, "se": EXPIRY, **parameters, "sig": b64encode(signature)})


ACCOUNT_SAS = sign([ACCOUNT, "rwdlc", "b", "sco", "", EXPIRY, "", "", VERSION, ""],
                   sp="rwdlc", ss="b", srt="sco")
CONTAINER_SAS = sign(["rl", "", EXPIRY, f"/blob/{ACCOUNT}/data", "", "", "", VERSION, "c",
                      *[""] * 6], sp="rl", sr="c")


class Azurite(RealServer):
    program, scheme = "azurite-blob", "http"
    environment = {"AZURITE_ACCOUNTS": f"{ACCOUNT}:{b64encode(KEY).decode()}"}

    def arguments(self) -> list[str]:
        return ["--blobHost", "127.0.0.1", "--blobPort", str(self.port), "--inMemoryPersistence",
                "--silent"]

    def _call(self, method: str, target: str, body: bytes, headers: Mapping[str, str]) -> None:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request(method, f"/{ACCOUNT}/data{target}{ACCOUNT_SAS}", body, headers)
        reply = connection.getresponse()
        text = reply.read()
        connection.close()
        if reply.status >= 300:
            raise RuntimeError(text)

    def make_container(self, is_public: bool) -> None:
        self._call("PUT", "?restype=container&", b"",
                   {"x-ms-blob-public-access": "container"} if is_public else {})

    def change(self, files: Mapping[str, bytes | None]) -> None:
        for name, body in files.items():
            md5 = b64encode(hashlib.md5(body or b"").digest()).decode()
            self._call("PUT" if body is not None else "DELETE", f"/{quote(name)}?", body or b"",
                       {"x-ms-blob-type": "BlockBlob", "x-ms-blob-content-md5": md5})
