"""Imitations of hosted services, written from their documentation and their clients' source.

Each makes a server offer some files, and returns the address that a user would give and the
folder that the files belong in. `Hosts` has every https host name lead to that one server.
"""

import hashlib
import json
import select
import socket
from base64 import b64encode
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, quote_plus, unquote

from certs import Authority
from handlers import File
from server import Request, Server

Files = Mapping[str, bytes]
Answer = Callable[[Request, str, dict[str, str]], None]

NAMES = ("doi.org", "zenodo.org", "archive.org", "*.figshare.com", "storage.googleapis.com",
         "huggingface.co", "*.s3.amazonaws.com", "s3.amazonaws.com", "*.example.org",
         "s3.eu-west-1.amazonaws.com")
COMMIT = "c0" * 20


class Hosts:
    """A server with TLS, and a proxy that tunnels to nothing else."""

    def __init__(self, folder: Path, serve: Callable[..., Server]) -> None:
        authority = Authority(folder)
        self.server = serve(tls=authority.issue(",".join(f"DNS:{n}" for n in NAMES)).context())
        proxy = serve()
        proxy.fallback = self._tunnel
        self.environment = {"https_proxy": proxy.url("")}
        self.certificate = authority.certificate

    def _tunnel(self, request: Request) -> None:
        request.close()
        with socket.create_connection(("127.0.0.1", self.server.port)) as far:
            request.head(200)
            other_end = {request.socket: far, far: request.socket}
            while True:
                for end in select.select(list(other_end), [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    other_end[end].sendall(data)


def md5(body: bytes) -> str:
    return hashlib.md5(body).hexdigest()


def send(request: Request, value: Any, headers: dict[str, str] | None = None) -> None:
    request.reply(200, json.dumps(value).encode(),
                  {"Content-Type": "application/json", **(headers or {})})


def send_page(request: Request, html: str, headers: dict[str, str] | None = None) -> None:
    request.reply(200, html.encode(), {"Content-Type": "text/html", **(headers or {})})


def offer(server: Server, files: Files, answer: Answer) -> None:
    """Serves `files` by their paths, and has `answer` reply to the rest."""
    def handler(request: Request) -> None:
        path, _, query = request.target.partition("?")
        if unquote(path) in files:
            File(files[unquote(path)])(request)
        else:
            answer(request, unquote(path), {k: v[0] for k, v in parse_qs(query).items()})

    server.fallback = handler


def under(prefix: str, files: Files) -> dict[str, bytes]:
    return {prefix + name: body for name, body in files.items()}


def children(files: Files, folder: str) -> dict[str, int]:
    """Names with their sizes; a folder's has a slash."""
    rests = ((name[len(folder):], body) for name, body in files.items() if name.startswith(folder))
    return {"".join(rest.partition("/")[:2]): len(body) for rest, body in rests}


def iis_index(path: str, names: dict[str, int]) -> str:
    rows = (f' 1/2/2024  3:04 PM {"&lt;dir&gt;" if name.endswith("/") else size:>12} '
            f'<A HREF="{quote(path + name)}">{escape(name)}</A><br>'
            for name, size in names.items())
    return (f"<html><head><title>host - {escape(path)}</title></head><body><pre>"
            f'<A HREF="/">[To Parent Directory]</A><br><br>{"".join(rows)}</pre></body></html>')


def caddy_index(path: str, names: dict[str, int]) -> str:
    rows = (f'<tr class="file"><td><a href="./{quote(name)}"><span>{escape(name)}</span></a></td>'
            f'<td data-size="{size}"></td></tr>' for name, size in names.items())
    return (f'<!DOCTYPE html><title>{escape(path)}</title><a href="../">..</a><a href="?sort=size">'
            f'Size</a><table>{"".join(rows)}</table><a href="https://caddyserver.com">Caddy</a>')


def index(server: Server, files: Files, render: Callable[..., str] = iis_index) -> tuple[str, str]:
    tree = {**under("/pub/set/", files), "/pub/beside.nc": b"no", "/above.nc": b"no"}

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        if path.endswith("/") and children(tree, path):
            send_page(request, render(path, children(tree, path)))
        else:
            request.reply(404)

    offer(server, tree, answer)
    return "https://www.example.org/pub/set/", "set"


def caddy(server: Server, files: Files) -> tuple[str, str]:
    return index(server, files, caddy_index)


def bucket_page(keys: Mapping[str, int], token: str | None, folders: tuple[str, ...] = ()) -> bytes:
    rows = (f"<Contents><Key>{quote_plus(key, '/')}</Key><Size>{size}</Size><LastModified>"
            "2024-01-02T03:04:05.000Z</LastModified></Contents>" for key, size in keys.items())
    common = (f"<CommonPrefixes><Prefix>{quote_plus(folder, '/')}</Prefix></CommonPrefixes>"
              for folder in folders)
    more = f"<NextContinuationToken>{escape(token)}</NextContinuationToken>" if token else ""
    return ('<?xml version="1.0"?><ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/"'
            f'><IsTruncated>{str(bool(token)).lower()}</IsTruncated>{more}{"".join(rows)}'
            f'{"".join(common)}<EncodingType>url</EncodingType></ListBucketResult>').encode()


def s3(server: Server, files: Files, root: str = "/") -> tuple[str, str]:
    keys = {**under("set/", files), "set/": b"", "set2/beside.nc": b"no"}

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        prefix, after = query.get("prefix", ""), query.get("continuation-token", "")
        names = {prefix + name: size for name, size in children(keys, prefix).items()}
        if "delimiter" not in query:
            names = {key: len(body) for key, body in keys.items() if key.startswith(prefix)}
        page = [key for key in sorted(names) if key > after][:3]
        folders = tuple(key for key in page if key.endswith("/") and key != prefix)
        request.reply(200 if path == root else 404, bucket_page(
            {key: names[key] for key in page if key not in folders},
            page[-1] if len(page) == 3 else None, folders), {"Content-Type": "application/xml"})

    offer(server, under(root, keys), answer)
    return "s3://bucket/set", "set"


def gcs(server: Server, files: Files) -> tuple[str, str]:
    items = [{"name": f"set/{name}", "size": str(len(body)),
              "md5Hash": b64encode(hashlib.md5(body).digest()).decode()}
             for name, body in files.items()]

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        if path != "/storage/v1/b/bucket/o" or query["prefix"] != "set/":
            return request.reply(404)
        start = int(query.get("pageToken", 0))
        more = {"nextPageToken": str(start + 3)} if start + 3 < len(items) else {}
        send(request, {"kind": "storage#objects", "items": items[start:start + 3], **more})

    offer(server, under("/bucket/set/", files), answer)
    return "gs://bucket/set/", "set"


def hugging_face(server: Server, files: Files, commit: str = COMMIT) -> tuple[str, str]:
    def describe(name: str, body: bytes) -> dict[str, Any]:
        blob = hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest()
        large = {"oid": hashlib.sha256(body).hexdigest(), "size": len(body), "pointerSize": 130}
        item = {"type": "file", "path": name, "size": len(body), "oid": blob}
        return {**item, "oid": "0" * 40, "lfs": large} if name.endswith(".nc") else item

    items = [{"type": "directory", "path": "2023", "size": 0, "oid": "1" * 40},
             *(describe(name, body) for name, body in files.items())]

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        start = int(query.get("cursor", 0))
        more = {"Link": f'<https://huggingface.co{path}?cursor={start + 3}>; rel="next"'}
        if path == "/api/datasets/lab/set/revision/main":
            send(request, {"id": "lab/set", "sha": commit})
        elif path == f"/api/datasets/lab/set/tree/{commit}":
            send(request, items[start:start + 3], more if start + 3 < len(items) else {})
        else:
            request.reply(404)

    offer(server, under(f"/datasets/lab/set/resolve/{commit}/", files), answer)
    return "https://huggingface.co/datasets/lab/set", "set"


def answer_with(replies: Mapping[str, Any]) -> Answer:
    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        if path in replies:
            send(request, replies[path])
        else:
            request.reply(404)

    return answer


def handle(url: str) -> dict[str, Any]:
    return {"responseCode": 1, "values": [
        {"index": 100, "type": "HS_ADMIN", "data": {"format": "admin", "value": {}}},
        {"index": 1, "type": "URL", "data": {"format": "string", "value": url}}]}


def zenodo(server: Server, files: Files) -> tuple[str, str]:
    """Record 7 stands for all versions, of which 8 is the newest."""
    entries = [{"key": name, "size": len(body), "checksum": f"md5:{md5(body)}", "links": {
        "content": f"https://zenodo.org/api/records/8/files/{quote(name)}/content"}}
        for name, body in files.items()]
    offer(server, {f"/api/records/8/files/{name}/content": body for name, body in files.items()},
          answer_with({"/api/records/7": {"id": 8, "metadata": {"title": "A <set>"}, "links": {
                           "self": "https://zenodo.org/api/records/8"}},
                       "/api/records/8/files": {"entries": entries},
                       "/api/handles/10.5281/zenodo.7": handle("https://zenodo.org/record/7")}))
    return "https://zenodo.org/records/7", "7"


def doi(server: Server, files: Files) -> tuple[str, str]:
    return "doi:10.5281/zenodo.7", zenodo(server, files)[1]


def dataverse(server: Server, files: Files) -> tuple[str, str]:
    def describe(number: int, name: str, body: bytes) -> dict[str, Any]:
        folder, _, base = name.rpartition("/")
        file = {"id": number, "filename": base, "filesize": len(body),
                "checksum": {"type": "SHA-1", "value": hashlib.sha1(body).hexdigest()}}
        if base.endswith(".csv"):
            file.update(filename=base[:-3] + "tab", filesize=3, originalFileName=base,
                        originalFileSize=len(body), originalFileFormat="text/csv")
        return {"label": file["filename"], "directoryLabel": folder, "dataFile": file}

    items = [describe(number, *file) for number, file in enumerate(files.items())]

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        if path.startswith("/api/access/datafile/"):
            name, body = list(files.items())[int(path.rpartition("/")[2])]
            File(b"tab" if name.endswith(".csv") and "format" not in query else body)(request)
        elif (path, query.get("persistentId")) == (
                "/api/datasets/:persistentId/versions/:latest-published/files",
                "doi:10.7910/DVN/SET"):
            start = int(query["offset"])
            send(request, {"totalCount": len(items), "data": items[start:start + 3]})
        else:
            request.reply(404)

    offer(server, {}, answer)
    return "https://data.example.org/dataset.xhtml?persistentId=doi:10.7910/DVN/SET", "SET"


def figshare(server: Server, files: Files) -> tuple[str, str]:
    article = {
        "title": "A set",
        "files": [{"id": n, "name": name.rpartition("/")[2], "size": len(body),
                   "download_url": f"https://ndownloader.figshare.com/files/{n}",
                   "computed_md5": md5(body)} for n, (name, body) in enumerate(files.items())],
        "folder_structure": {n: name.rpartition("/")[0] for n, name in enumerate(files)}}
    offer(server, {f"/files/{n}": body for n, body in enumerate(files.values())},
          answer_with({"/v2/articles/123/versions/2": article}))
    return "https://uni.figshare.com/articles/dataset/A_set_2020/123/2", "123"


def internet_archive(server: Server, files: Files) -> tuple[str, str]:
    items = [{"name": name, "size": str(len(body)), "md5": md5(body), "mtime": "1700000000"}
             for name, body in files.items()]
    offer(server, under("/download/set/", files),
          answer_with({"/metadata/set": {"files": items, "metadata": {"title": "A set"}}}))
    return "https://archive.org/details/set", "set"
