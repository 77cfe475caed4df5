"""An imitation of Azure Blob Storage, shaped on Azurite's swagger file and its replies."""

import hashlib
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from urllib.parse import parse_qs, quote, unquote

from handlers import File
from server import Request, Server
from services import PAGE, under

SAS = "sv=2022-11-02&sr=c&sp=rl&se=2099-01-01T00%3A00%3A00Z&sig=Zm9v%2BYmFyYmF6cXV4%3D"


def blob(name: str, body: bytes, metadata: str = "") -> str:
    md5 = hashlib.md5(body)
    shown = (f"<Name>{escape(name)}</Name>" if name.isascii() else
             f'<Name Encoded="true">{quote(name)}</Name>')
    return (f"<Blob>{shown}<Properties><Last-Modified>Tue, 02 Jan 2024 03:04:05 GMT</Last-Modified>"
            f"<Etag>0x{md5.hexdigest()}</Etag><Content-Length>{len(body)}</Content-Length>"
            f"<Content-Encoding/><Content-MD5>{b64encode(md5.digest()).decode()}</Content-MD5>"
            f"</Properties><Metadata>{metadata}</Metadata></Blob>")


def send(request: Request, entries: str, end: str) -> None:
    request.reply(200, ('\ufeff<?xml version="1.0" encoding="utf-8"?><EnumerationResults>'
                        f"<Blobs>{entries}</Blobs>{end}</EnumerationResults>").encode(),
                  {"Content-Type": "application/xml"})


def container(server: Server, files: Mapping[str, bytes], sas: str = "") -> tuple[str, str]:
    """Its first page is empty, and it lists a folder with no files as an account with real folders
    does."""
    blobs = {**under("set/", files), "set-2/beside.nc": b"no"}

    def list_blobs(request: Request, query: dict[str, str]) -> None:
        prefix = query.get("prefix", "")
        entries = {"set/none": blob("set/none", b"", "<hdi_isfolder>true</hdi_isfolder>")}
        for name, body in blobs.items():
            head, slash, _ = name[len(prefix):].partition(query.get("delimiter", "\0"))
            entries[prefix + head + slash if slash else name] = (
                f"<BlobPrefix><Name>{escape(prefix + head)}/</Name></BlobPrefix>" if slash else
                blob(name, body)) if name.startswith(prefix) else ""
        found = [text for name, text in sorted(entries.items()) if text and name.startswith(prefix)]
        end = int(query.get("marker", "!0")[1:])
        send(request, "".join(found[max(end - PAGE, 0):end]),
             f"<NextMarker>!{end + PAGE}</NextMarker>" if end < len(found) else "<NextMarker/>")

    def handler(request: Request) -> None:
        name = unquote(request.path).removeprefix("/data/")
        query = {key: values[0] for key, values in parse_qs(request.query).items()}
        if sas not in request.query or not request.headers["x-ms-version"]:
            request.reply(403, b"<Error><Code>AuthenticationFailed</Code></Error>")
        elif request.path == "/data" and query.get("comp") == "list":
            list_blobs(request, query)
        elif name in blobs:
            File(blobs[name])(request)
        else:
            request.reply(404)

    server.fallback = handler
    return f"https://lab.blob.core.windows.net/data/set{'?' if sas else ''}{sas}", "set"
