"""Imitations of hosted services. The docstring of each names the witness that it is shaped on.

Each makes a server offer some files, and returns the address that a user would give and the
folder that the files belong in. `Hosts` has every https host name lead to that one server.
tests/release/test_clients.py runs other programs against these imitations.
"""

import gzip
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
from handlers import File, redirect
from server import Request, Server

Files = Mapping[str, bytes]
Answer = Callable[[Request, str, dict[str, str]], None]

NAMES = ("doi.org", "zenodo.org", "archive.org", "*.figshare.com", "storage.googleapis.com",
         "huggingface.co", "*.s3.amazonaws.com", "s3.amazonaws.com", "*.example.org",
         "s3.eu-west-1.amazonaws.com", "*.s3.af-south-1.amazonaws.com", "figshare.com",
         "*.blob.core.windows.net", "*.google.com", "drive.usercontent.google.com",
         "www.dropbox.com", "dl.dropboxusercontent.com", "*.sharepoint.com", "github.com",
         "api.github.com", "*.githubusercontent.com", "www.ebi.ac.uk", "ftp.sra.ebi.ac.uk",
         "osf.io", "api.osf.io")
COMMIT = "c0" * 20
TIME = "2024-01-02T03:04:05.000Z"
PAGE = 3
"""The services that page by a token send this many entries at once, in place of 1,000."""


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
            far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            request.head(200)
            other_end = {request.socket: far, far: request.socket}
            while True:
                for end in select.select(list(other_end), [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    other_end[end].sendall(data)


def md5(body: bytes) -> str:
    return hashlib.md5(body).hexdigest()


def send(request: Request, value: Any, headers: dict[str, str] | None = None,
         status: int = 200) -> None:
    request.reply(status, json.dumps(value).encode(),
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


def bucket_page(keys: Mapping[str, int], token: str | None, folders: tuple[str, ...] = (),
                encoded: bool = True) -> bytes:
    def write(key: str) -> str:
        return quote_plus(key, "/") if encoded else escape(key)

    rows = (f"<Contents><Key>{write(key)}</Key><Size>{size}</Size><LastModified>{TIME}"
            "</LastModified></Contents>" for key, size in keys.items())
    common = (f"<CommonPrefixes><Prefix>{write(folder)}</Prefix></CommonPrefixes>"
              for folder in folders)
    more = f"<NextContinuationToken>{escape(token)}</NextContinuationToken>" if token else ""
    return ('<?xml version="1.0"?><ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/"'
            f'><KeyCount>{len(keys) + len(folders)}</KeyCount>'
            f'<IsTruncated>{str(bool(token)).lower()}</IsTruncated>{more}{"".join(rows)}'
            f'{"".join(common)}{"<EncodingType>url</EncodingType>" if encoded else ""}'
            '</ListBucketResult>').encode()


def bucket_error(request: Request, status: int, code: str,
                 headers: dict[str, str] | None = None) -> None:
    request.reply(status, f'<?xml version="1.0"?><Error><Code>{code}</Code></Error>'.encode(),
                  {"Content-Type": "application/xml", **(headers or {})})


def turn_page(keys: Files, query: dict[str, str], token_name: str
              ) -> tuple[list[str], list[str], str | None]:
    """The keys, the folders and the next token of the page that a bucket is asked for."""
    prefix, after = query.get("prefix", ""), query.get(token_name, "")
    names = [prefix + name for name in children(keys, prefix)] if "delimiter" in query else keys
    rest = sorted(key for key in names if key.startswith(prefix) and key > after)
    page = rest[:PAGE]
    folders = [key for key in page if "delimiter" in query and key.endswith("/") and key != prefix]
    return [key for key in page if key not in folders], folders, page[-1] if rest[PAGE:] else None


def s3(server: Server, files: Files, root: str = "/", listable: bool = True) -> tuple[str, str]:
    """Witness: ListObjectsV2 in botocore's data/s3/2006-03-01/service-2.json.

    The listing has no ETags, so that sizes and times decide an update. MinIO's has them.
    """
    keys = {**under("set/", files), "set/": b"", "set2/beside.nc": b"no"}

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        page, folders, token = turn_page(keys, query, "continuation-token")
        if not listable:
            bucket_error(request, 403, "AccessDenied")
        elif path.rstrip("/") != root.rstrip("/"):
            bucket_error(request, 404, "NoSuchKey")
        else:
            request.reply(200, bucket_page({key: len(keys[key]) for key in page}, token,
                                           tuple(folders), "encoding-type" in query),
                          {"Content-Type": "application/xml"})

    offer(server, under(root, keys), answer)
    return "s3://bucket/set", "set"


def gcs(server: Server, files: Files, packed: tuple[str, ...] = (),
        listable: bool = True) -> tuple[str, str]:
    """Witnesses: gcsfs's core.py for the listing, and rclone's issue 2658 for the unpacking.

    The files named in `packed` are stored with "Content-Encoding: gzip".
    """
    keys = {**under("set/", files), "set2/beside.nc": b"no"}
    coded = [f"set/{name}" for name in packed]

    def digest(key: str) -> str:
        return b64encode(hashlib.md5(keys[key]).digest()).decode()

    def describe(key: str) -> dict[str, str]:
        return {"kind": "storage#object", "name": key, "bucket": "bucket", "updated": TIME,
                "size": str(len(keys[key])), "md5Hash": digest(key),
                "mediaLink": f"https://storage.googleapis.com/bucket/{quote(key)}",
                **({"contentEncoding": "gzip"} if key in coded else {})}

    def send_packed(request: Request, key: str) -> None:
        headers = {"x-goog-stored-content-encoding": "gzip", "x-goog-hash": f"md5={digest(key)}",
                   "Vary": "Accept-Encoding"}
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            File(keys[key], {**headers, "Content-Encoding": "gzip"})(request)
        else:
            request.reply(200, gzip.decompress(keys[key]), headers)

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        page, folders, token = turn_page(keys, query, "pageToken")
        parts = {"items": [*map(describe, page)], "prefixes": folders, "nextPageToken": token}
        if path.removeprefix("/bucket/") in coded:
            send_packed(request, path.removeprefix("/bucket/"))
        elif path == "/storage/v1/b/bucket/o" and listable:
            send(request, {"kind": "storage#objects", **{k: v for k, v in parts.items() if v}})
        elif path == "/storage/v1/b/bucket/o":
            send(request, {"error": {"code": 401, "message": "Anonymous caller may not list"}},
                 {"WWW-Authenticate": 'Bearer realm="https://accounts.google.com/"'}, 401)
        else:
            bucket_error(request, *((404, "NoSuchKey") if listable else (403, "AccessDenied")))

    offer(server, {f"/bucket/{key}": keys[key] for key in keys if key not in coded}, answer)
    return "gs://bucket/set/", "set"


def send_hub_page(request: Request, items: list[Any], query: dict[str, str]) -> None:
    """The link names the Hub itself, whichever host was asked, as a mirror's does."""
    start = int(query.get("cursor", 0))
    link = f'<https://huggingface.co{request.path}?recursive=true&cursor={start + PAGE}>'
    send(request, items[start:start + PAGE],
         {"Link": f'{link}; rel="next"'} if items[start + PAGE:] else {})


def hugging_face(server: Server, files: Files, commit: str = COMMIT) -> tuple[str, str]:
    """Witness: huggingface_hub's hf_api.py and file_download.py."""
    def describe(name: str, body: bytes) -> dict[str, Any]:
        blob = hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest()
        large = {"oid": hashlib.sha256(body).hexdigest(), "size": len(body), "pointerSize": 130}
        item = {"type": "file", "path": name, "size": len(body), "oid": blob}
        return {**item, "oid": "0" * 40, "lfs": large} if name.endswith(".nc") else item

    items = [{"type": "directory", "path": "2023", "size": 0, "oid": "1" * 40},
             *(describe(name, body) for name, body in files.items())]
    bodies = {**under(f"/datasets/lab/set/resolve/{commit}/", files),
              **under("/datasets/lab/set/resolve/main/", files)}

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        if path in bodies:
            File(bodies[path], {"X-Repo-Commit": commit})(request)
        elif path == "/api/datasets/lab/set/revision/main":
            names = {} if "expand" in query else {"siblings": [{"rfilename": n} for n in files]}
            send(request, {"id": "lab/set", "sha": commit, **names})
        elif path == f"/api/datasets/lab/set/tree/{commit}":
            send_hub_page(request, items, query)
        else:
            send(request, {"error": "Entry not found"}, {"X-Error-Code": "EntryNotFound"}, 404)

    offer(server, {}, answer)
    return "https://huggingface.co/datasets/lab/set", "set"


def hugging_face_bucket(server: Server, files: Files) -> tuple[str, str]:
    """Witness: list_bucket_tree() in huggingface_hub's hf_api.py."""
    keys = {**under("set/", files), "set2/beside.nc": b"no"}

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        root, _, prefix = path.partition("/tree")
        if root != "/api/buckets/lab/store":
            return request.reply(404)
        send_hub_page(request, [
            {"type": "file", "path": key, "size": len(body), "mtime": TIME, "uploadedAt": TIME,
             "xetHash": hashlib.sha256(b"xet" + body).hexdigest()}
            for key, body in sorted(keys.items()) if key.startswith(prefix[1:])], query)

    offer(server, under("/buckets/lab/store/resolve/", keys), answer)
    return "hf://buckets/lab/store/set", "set"


def answer_with(replies: Mapping[str, Any]) -> Answer:
    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        if path in replies:
            send(request, replies[path])
        else:
            request.reply(404)

    return answer


def handle(url: str) -> dict[str, Any]:
    """Witness: rclone's backend/doi/doi.go."""
    return {"responseCode": 1, "values": [
        {"index": 100, "type": "HS_ADMIN", "data": {"format": "admin", "value": {}}},
        {"index": 1, "type": "URL", "data": {"format": "string", "value": url}}]}


def zenodo(server: Server, files: Files, token: str | None = None,
           draft: str = "") -> tuple[str, str]:
    """Witnesses: rclone's backend/doi/zenodo.go, and a record that Zenodo exported in 2026
    (ffdev-info/jsonid, issue 113).

    Record 7 stands for all versions, of which 8 is the newest. With a `token`, the files are
    restricted to those who have the share link. `draft` is "/draft" for an unpublished record.
    """
    home = f"/api/records/8{draft}"
    entries = [{"key": name, "size": len(body), "checksum": f"md5:{md5(body)}", "updated": TIME,
                "links": {"content": f"https://zenodo.org{home}/files/{quote(name)}/content"}}
               for name, body in files.items()]
    record = {"id": 8, "metadata": {"title": "A <set>"},
              "links": {"self": f"https://zenodo.org{home}"},
              "files": {"enabled": True, "count": len(files),
                        "total_bytes": sum(map(len, files.values()))}}
    offer(server, {f"{home}/files/{name}/content": body for name, body in files.items()},
          answer_with({f"/api/records/7{draft}": record, home: record,
                       f"{home}/files": {"enabled": True, "entries": entries},
                       "/api/handles/10.5281/zenodo.7": handle("https://zenodo.org/record/7")}))
    allowed = server.fallback

    def guard(request: Request) -> None:
        if token and "/files" in request.path and parse_qs(request.query).get("token") != [token]:
            send(request, {"status": 403, "message": "Permission denied."}, status=403)
        else:
            allowed(request)

    server.fallback = guard
    return "https://zenodo.org/records/7", "7"


def doi(server: Server, files: Files) -> tuple[str, str]:
    return "doi:10.5281/zenodo.7", zenodo(server, files)[1]


def signposting(server: Server, files: Files) -> tuple[str, str]:
    """Witness: Dataverse's discoverability.rst, by which the header may name only some files."""
    names = [name.rpartition("/")[2] for name in files]
    landing = "https://journal.example.org/paper"
    replies = answer_with({
        "/api/handles/10.1234/abc": handle(landing),
        "/set": {"linkset": [{"anchor": landing,
                              "item": [{"href": f"/f/{quote(name)}"} for name in names]}]}})

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        if path == "/paper":
            send_page(request, "<html><title>A paper</title></html>", {
                "Link": f'</f/{quote(names[0])}>; rel="item", </set>; rel="linkset"'})
        else:
            replies(request, path, query)

    offer(server, under("/f/", dict(zip(names, files.values()))), answer)
    return "doi:10.1234/abc", "abc"


def dataverse(server: Server, files: Files, counts: bool = True, draft: Files | None = None,
              guestbook: bool = False) -> tuple[str, str]:
    """Witnesses: DatasetVersionFilesServiceBean.java and PrivateUrlUtil.java in IQSS/dataverse,
    and its issue 12535 for the guestbook's refusal.

    Version 6.1 and older are `counts=False`. The preview link's token, "t0ken-4-preview", opens
    the `draft`. The numbers of the files start at 1.
    """
    every = [*files.items(), *(draft or {}).items()]
    page = "https://data.example.org/dataset.xhtml?persistentId=doi:10.7910/DVN/SET"

    def describe(number: int, name: str, body: bytes) -> dict[str, Any]:
        folder, _, base = name.rpartition("/")
        file = {"id": number, "filename": base, "filesize": len(body),
                "checksum": {"type": "SHA-1", "value": hashlib.sha1(body).hexdigest()}}
        if base.endswith(".csv"):
            file.update(filename=base[:-3] + "tab", filesize=3, originalFileName=base,
                        originalFileSize=len(body), originalFileFormat="text/csv")
        return {"label": file["filename"], "restricted": False, "directoryLabel": folder,
                "dataFile": file}

    items = [describe(number, *file) for number, file in enumerate(every, 1)]
    versions = {":latest-published": items[:len(files)], "1.0": items[:len(files)],
                ":draft": items[len(files):]}

    def refuse(request: Request, status: int, message: str) -> None:
        send(request, {"status": "ERROR", "message": message}, status=status)

    def send_version(request: Request, version: list[Any], query: dict[str, str]) -> None:
        # The database orders by label alone, and breaks ties anew for each page.
        start = int(query.get("offset", 0))
        ordered = sorted(version[::-1] if start else version, key=lambda item: item["label"])
        send(request, {"status": "OK", **({"totalCount": len(version)} if counts else {}),
                       "data": ordered[start:start + int(query.get("limit", len(version)))]})

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        parts = path.split("/")
        number = int(parts[-1]) if parts[-1].isdigit() else 0
        key = query.get("key") or request.headers["X-Dataverse-key"]
        is_ours = query.get("persistentId") == "doi:10.7910/DVN/SET" or "/datasets/42/" in path
        if (":draft" in parts or number > len(files)) and key != "t0ken-4-preview":
            refuse(request, 401, "User :guest is not permitted to perform requested action.")
        elif path.startswith("/api/access/datafile/") and guestbook:
            refuse(request, 400, "You may not download this file without the required Guestbook "
                                 "response for guestbookID 60.")
        elif path.startswith("/api/access/datafile/"):
            name, body = every[number - 1]
            File(b"tab" if name.endswith(".csv") and "format" not in query else body)(request)
        elif path.startswith("/api/files/") and number:
            send(request, {"status": "OK", "data": items[number - 1]})
        elif is_ours and parts[-1] == "files" and parts[-2] in versions:
            send_version(request, versions[parts[-2]], query)
        elif is_ours and path == "/api/datasets/:persistentId/":
            send(request, {"status": "OK", "data": {"latestVersion": {
                "lastUpdateTime": TIME, "files": versions["1.0"]}}})
        elif path == "/api/handles/10.7910/DVN/SET":
            send(request, handle(page))
        elif path == "/previewurl.xhtml" and query.get("token") == "t0ken-4-preview":
            redirect(page + "&version=DRAFT")(request)
        elif path == "/dataset.xhtml":
            send_page(request, "<html><title>A set</title></html>")
        else:
            request.reply(404)

    offer(server, {}, answer)
    return page, "SET"


def figshare(server: Server, files: Files, most: int = 1000,
             host: str = "uni.figshare.com") -> tuple[str, str]:
    """Witnesses: the reply recorded in ssciwr/pooch-figshare's tests/data/figshare_record.py, and
    for the pages, Figshare's OpenAPI description.

    A page has at most `most` entries. Collection 77 holds this item, 123, and item 124, which has
    a copy of the first file. The numbers of the files start at 1.
    """
    entries = [{"id": n, "name": name.rpartition("/")[2], "size": len(body), "is_link_only": False,
                "download_url": f"https://ndownloader.figshare.com/files/{n}",
                "supplied_md5": md5(body), "computed_md5": md5(body)}
               for n, (name, body) in enumerate(files.items(), 1)]
    copy = {**entries[0], "id": 9999, "download_url": entries[0]["download_url"] + "?copy"}
    folders = {n: name.rpartition("/")[0] for n, name in enumerate(files, 1) if "/" in name}
    page = f"https://{host}/articles/dataset/A_set_2020/123"

    def describe(number: int, own: list[Any]) -> dict[str, Any]:
        return {"id": number, "title": "A set, 2020", "version": 2, "url_public_html": page,
                "size": sum(entry["size"] for entry in own), "is_metadata_record": False,
                "files": own[:10], "folder_structure": folders}

    lists = {"/v2/articles/123/files": entries, "/v2/articles/123/versions/2/files": entries,
             "/v2/articles/124/files": [copy], "/v2/articles": [{"id": 123}],
             "/v2/collections/77/articles": [{"id": 123}, {"id": 124}]}
    others = answer_with({
        "/v2/articles/123": describe(123, entries),
        "/v2/articles/123/versions/2": describe(123, entries),
        "/v2/articles/124": describe(124, [copy]),
        "/v2/collections/77": {"id": 77, "title": "Two sets", "version": 3, "articles_count": 2}})

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        size = min(int(query.get("page_size", 10)), most)
        start = (int(query.get("page", 1)) - 1) * size
        if path in lists:
            send(request, lists[path][start:start + size])
        elif path == "/10.6084/m9.figshare.123.v2":
            redirect("https://figshare.com/articles/dataset/A_set_2020/123/2")(request)
        elif path == "/articles/dataset/A_set_2020/123/2":
            send_page(request, "<html><title>A set, 2020</title></html>")
        else:
            others(request, path, query)

    offer(server, {f"/files/{n}": body for n, body in enumerate(files.values(), 1)}, answer)
    return page + "/2", "123"


def internet_archive(server: Server, files: Files,
                     private: tuple[str, ...] = ()) -> tuple[str, str]:
    """Witnesses: the reply for the item "ote" that is recorded in "Archive.org API Tour", and the
    internetarchive client's files.py."""
    items = [{"name": name, "source": "original", "format": "Data", "size": str(len(body)),
              "md5": md5(body), "mtime": "1700000000",
              **({"private": "true"} if name in private else {})} for name, body in files.items()]
    item = {"created": 1700000000, "dir": "/4/items/set", "files": items, "files_count": len(items),
            "item_size": sum(map(len, files.values())),
            "metadata": {"identifier": "set", "title": "A set", "mediatype": "data"}}

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        if path.startswith("/metadata/"):
            send(request, item if path == "/metadata/set" else {})
        else:
            request.reply(403 if path.removeprefix("/download/set/") in private else 404)

    offer(server, {f"/download/set/{name}": files[name] for name in files if name not in private},
          answer)
    return "https://archive.org/details/set", "set"
