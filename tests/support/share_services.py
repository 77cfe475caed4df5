"""Imitations of share links, releases, accessions and OSF, in the way of services.py."""

import hashlib
from collections.abc import Callable, Mapping
from html import escape
from typing import Any
from urllib.parse import quote, urlencode

from handlers import File, redirect
from server import Request, Server
from services import PAGE, TIME, Files, children, md5, offer, send, send_page

DRIVE = "https://drive.google.com"
SIGN_IN = "<!doctype html><html><title>Sign-in</title><form><input type=password></form></html>"
FORMATS = {"docx": "document", "xlsx": "spreadsheets", "pptx": "presentation"}


def attachment(name: str, body: bytes, headers: Mapping[str, Any] | None = None) -> File:
    kind = "text/html" if name.endswith(".html") else "application/octet-stream"
    return File(body, {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, '')}",
                       "Content-Type": kind, **(headers or {})})


def drive_id(path: str) -> str:
    return "1" + md5(path.encode())


def drive_link(path: str) -> str:
    """A folder's path is empty or ends with a slash. An Office file stands for a document."""
    if path[-1:] in ("", "/"):
        return f"{DRIVE}/drive/folders/{drive_id(path)}"
    if kind := FORMATS.get(path.rpartition(".")[2]):
        return f"https://docs.google.com/{kind}/d/{drive_id(path)}/edit?usp=drive_web"
    return f"{DRIVE}/file/d/{drive_id(path)}/view?usp=drive_web"


def drive_folder(title: str, entries: list[tuple[str, str]]) -> str:
    rows = (f'<div class="flip-entry" tabindex="0" role="link"><div class="flip-entry-info">'
            f'<a href="{escape(link)}" target="_blank"><div class="flip-entry-list-icon">'
            f'<img src="icon" alt=""/></div><div class="flip-entry-title">{escape(name)}</div></a>'
            '</div><div class="flip-entry-last-modified"><div>Oct 22</div></div></div>'
            for name, link in entries)
    return (f'<!DOCTYPE html><html><head><title>{escape(title)}</title></head><body>'
            f'<div class="flip-entries">{"".join(rows)}</div></body></html>')


def drive_error(title: str, words: str) -> str:
    return (f"<!DOCTYPE html><html><head><title>Google Drive - {title}</title></head><body>"
            f'<p class="uc-error-subcaption">{words}</p></body></html>')


def drive_form(action: str, fields: Mapping[str, str]) -> str:
    inputs = (f'<input type="hidden" name="{name}" value="{escape(value)}">'
              for name, value in fields.items())
    return ("<!DOCTYPE html><html><head><title>Google Drive - Virus scan warning</title></head>"
            f'<body><form id="download-form" action="{action}" method="get"><input type="submit" '
            f'value="Download anyway"/>{"".join(inputs)}</form></body></html>')


QUOTA = drive_error("Quota exceeded", "Too many users have viewed or downloaded this file recently."
                                      " Please try accessing the file again later.")


def drive(server: Server, files: Files,
          sending: Callable[[File], Callable[[Request], None]] = lambda file: file,
          key: str | None = None) -> tuple[str, str]:
    """Witnesses: gdown's download.py and download_folder.py, and pages that its users have quoted.

    Files of 1,000 bytes or more are too large to scan. With a `key`, each request needs that
    resource key. `sending` may wrap the handler of each file. The form's uuid may be left out, as
    many clients do.
    """
    folders = {name[:end + 1] for name in files for end in range(len(name)) if name[end] == "/"}
    paths = {drive_id(path): path for path in ("", *folders, *files)}
    keyed = {"resourcekey": key} if key else {}

    def describe(folder: str, name: str) -> tuple[str, str]:
        link = drive_link(folder + name)
        shown = name.rpartition(".")[0] if "//docs." in link else name.rstrip("/")
        return shown, link + ("&" if "?" in link else "?") + urlencode(keyed) if key else link

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        ident = query.get("id") or next((part for part in path.split("/") if part in paths), "")
        item = paths.get(ident)
        is_file = item is not None and "/file/" in drive_link(item)
        fields = {"id": ident, "export": "download", "confirm": "t", "uuid": "a&b c", **keyed}
        if path == "/ServiceLogin":
            send_page(request, SIGN_IN)
        elif item is None:
            request.reply(404, b"<html><title>Not Found</title></html>",
                          {"Content-Type": "text/html"})
        elif query.get("resourcekey") != key:
            redirect("https://accounts.google.com/ServiceLogin")(request)
        elif path == "/embeddedfolderview":
            send_page(request, drive_folder(
                item.rstrip("/").rpartition("/")[2] or "A set",
                [describe(item, name) for name in children(files, item)]),
                {"Content-Type": "text/html; charset=utf-8"})
        elif path == "/open":
            redirect(describe("", item)[1])(request)
        elif path == "/uc":
            redirect(f"https://drive.usercontent.google.com/download?{request.query}", 303)(request)
        elif path == "/download" and not is_file:
            request.reply(500, b"<html><title>Error 500</title></html>",
                          {"Content-Type": "text/html"})
        elif (path == "/download" and len(files[item]) >= 1000
              and {"uuid": fields["uuid"], **query} != fields):
            send_page(request, drive_form("https://drive.usercontent.google.com/download", fields))
        elif path == "/download":
            sending(attachment(item.rpartition("/")[2], files[item], {"ETag": None}))(request)
        elif path.endswith("/export") and item.endswith("." + query["format"]):
            headers = attachment(item.rpartition("/")[2], b"").headers
            request.reply(200, files[item], {name: headers[name] for name in (
                "Content-Disposition", "Content-Type")})
        else:
            send_page(request, "<!DOCTYPE html><html><title>Google Drive</title></html>")

    offer(server, {}, answer)
    return describe("", "")[1], "A set"


def dropbox(server: Server, files: Files) -> list[str]:
    """Witness: Dropbox's help page "How to force a shared link to download". Returns the links."""
    named = {md5(name.encode())[:15]: name for name in files}

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        name = next((named[part] for part in path.split("/") if part in named), None)
        if path.startswith("/cd/"):
            (attachment(name, files[name]) if name else attachment("set.zip", b"PK\5\6"))(request)
        elif query.get("dl") == "1" and query.get("rlkey") == "k3y":
            redirect(f"https://dl.dropboxusercontent.com/cd{quote(path)}/file")(request)
        else:
            send_page(request, "<!DOCTYPE html><html><title>Dropbox</title></html>")

    offer(server, {}, answer)
    return [f"https://www.dropbox.com/scl/fi/{key}/{quote(name.replace(' ', '-'))}?rlkey=k3y&dl=0"
            for key, name in named.items()]


def sharepoint(server: Server, files: Files) -> list[str]:
    """Witness: Sharepoint2Aria's Sharepoint.cs. Each link sets a cookie that opens its file alone.

    Returns the links.
    """
    named = {"E" + md5(name.encode()): name for name in files}

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        last = path.rpartition("/")[2]
        if last in named and query.get("download") == "1":
            redirect(f"/personal/ann/Documents/{quote(named[last])}?ga=1",
                     headers={"Set-Cookie": f"FedAuth={last}; path=/; secure"})(request)
        elif last in files and request.headers["Cookie"] == f"FedAuth=E{md5(last.encode())}":
            attachment(last, files[last])(request)
        else:
            send_page(request, "<!DOCTYPE html><html><title>OneDrive</title></html>")

    offer(server, {}, answer)
    return [f"https://uni-my.sharepoint.com/:u:/g/personal/ann/{key}?e=AbC123" for key in named]


def github(server: Server, files: Files, tag: str = "v1/a", digests: bool = True,
           token: str | None = None) -> tuple[str, str]:
    """Witness: GitHub's REST documentation of releases and their assets.

    With a `token`, the repository is private.
    """
    api = "/repos/lab/set/releases"
    numbers = {name: int(md5(name.encode() + body)[:7], 16) for name, body in files.items()}
    release = {"tag_name": tag, "assets": [
        {"id": numbers[name], "name": name, "size": len(body), "state": "uploaded",
         "updated_at": TIME, "url": f"https://api.github.com{api}/assets/{numbers[name]}",
         "digest": f"sha256:{hashlib.sha256(body).hexdigest()}" if digests else None,
         "browser_download_url":
             f"https://github.com/lab/set/releases/download/{tag}/{quote(name, '')}"}
        for name, body in files.items()]}
    assets = {f"{api}/assets/{number}": name for name, number in numbers.items()}
    public = {f"/lab/set/releases/download/{tag}/{name}": name for name in files}

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        may_read = token is None or request.headers["Authorization"] == f"Bearer {token}"
        wants_bytes = request.headers["Accept"] == "application/octet-stream"
        if may_read and path in (f"{api}/latest", f"{api}/tags/{tag}"):
            send(request, release)
        elif (path in public and token is None) or (path in assets and may_read and wants_bytes):
            number = numbers[{**public, **assets}[path]]
            redirect(f"https://release-assets.githubusercontent.com/{number}")(request)
        else:
            send(request, {"message": "Not Found"}, status=404)

    offer(server, {f"/{numbers[name]}": body for name, body in files.items()}, answer)
    return "https://github.com/lab/set/releases/latest", "set"


def ena_run(accession: str, **forms: Files) -> dict[str, str]:
    run = {"run_accession": accession}
    for form in ("fastq", "submitted", "sra"):
        files = forms.get(form, {})
        run[f"{form}_ftp"] = ";".join(f"ftp.sra.ebi.ac.uk/vol1/{name}" for name in files)
        run[f"{form}_md5"] = ";".join(map(md5, files.values()))
        run[f"{form}_bytes"] = ";".join(str(len(body)) for body in files.values())
    return run


def ena(server: Server, files: Files, runs: list[dict[str, str]] | None = None) -> tuple[str, str]:
    """Witnesses: file-reports.rst in enasequence/read_docs, and a reply recorded for SRR16298157.

    Unless the `runs` are given, each run has two of the files.
    """
    pairs = [dict(list(files.items())[start:start + 2]) for start in range(0, len(files), 2)]
    study = runs or [ena_run(f"SRR10000{n}", fastq=pair) for n, pair in enumerate(pairs)]

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        if path != "/ena/portal/api/filereport" or query["format"] != "json":
            return request.reply(404)
        send(request, [{field: run[field] for field in query["fields"].split(",")} for run in study
                       if query["accession"] in ("PRJNA7", run["run_accession"])])

    offer(server, {f"/vol1/{name}": body for name, body in files.items()}, answer)
    return "PRJNA7", "PRJNA7"


def osf(server: Server, files: Files, components: tuple[str, ...] = ("2023/",),
        key: str | None = None) -> tuple[str, str]:
    """Witnesses: developer.osf.io's swagger-spec, and api/base/pagination.py in osf.io.

    The folders named in `components` are components, and the folder "github/" is a storage. With a
    `key`, the project is private and has that view-only link. Unsorted pages overlap.
    """
    api = "https://api.osf.io/v2"
    nodes = {"abcde": "", **{f"node{n}": path for n, path in enumerate(components)
                             if children(files, path)}}
    ids = {md5(name[:end].encode()): name[:end] for name in files for end in range(len(name) + 1)}

    def related(path: str, **meta: int) -> dict[str, Any]:
        return {"links": {"related": {"href": api + path, "meta": meta}}}

    def below(node: str) -> list[str]:
        return [other for other, path in nodes.items()
                if path and path.rstrip("/").rpartition("/")[0] == nodes[node].rstrip("/")]

    def describe_node(node: str, query: dict[str, str]) -> dict[str, Any]:
        counts = {"count": len(below(node))} if "related_counts" in query else {}
        title = nodes[node].rstrip("/").rpartition("/")[2] or "A set"
        return {"id": node, "type": "nodes", "attributes": {"title": title},
                "relationships": {"files": related(f"/nodes/{node}/files/"),
                                  "children": related(f"/nodes/{node}/children/", **counts)}}

    def describe(node: str, path: str, name: str) -> dict[str, Any]:
        item = {"id": md5(path.encode()), "type": "files"}
        if path not in files:
            return {**item, "attributes": {"kind": "folder", "name": name, "size": None},
                    "relationships": {"files": related(f"/nodes/{node}/files/x/{item['id']}/")}}
        hashes = {"md5": md5(files[path]), "sha256": hashlib.sha256(files[path]).hexdigest()}
        return {**item, "links": {"download": f"https://osf.io/download/{item['id']}/"},
                "attributes": {"kind": "file", "name": name, "size": len(files[path]),
                               "date_modified": TIME, "extra": {"hashes": hashes}}}

    def send_list(request: Request, items: list[Any], query: dict[str, str]) -> None:
        page = int(query.get("page", 1))
        ordered = items if "sort" in query or page % 2 else items[::-1]
        more = f"https://api.osf.io{request.path}?{urlencode({**query, 'page': page + 1})}"
        send(request, {"data": ordered[(page - 1) * PAGE:page * PAGE],
                       "links": {"next": more if items[page * PAGE:] else None,
                                 "meta": {"total": len(items), "per_page": PAGE}}})

    def answer(request: Request, path: str, query: dict[str, str]) -> None:
        match path.strip("/").split("/") if query.get("view_only") == key else None:
            case None:
                send(request, {"errors": [{"detail": "Authentication is needed."}]}, status=401)
            case ["download", ident]:
                File(files[ids[ident]])(request)
            case ["v2", "guids", "file1"]:
                send(request, {"data": describe("abcde", min(files), min(files))})
            case ["v2", "guids", node]:
                redirect(f"{api}/nodes/{node}/?{request.query}")(request)
            case ["v2", "nodes", node] if node in nodes:
                send(request, {"data": describe_node(node, query)})
            case ["v2", "nodes", node, "children"]:
                send_list(request, [describe_node(other, query) for other in below(node)], query)
            case ["v2", "nodes", node, "files"]:
                has_other = node == "abcde" and children(files, "github/")
                send_list(request, [describe(node, nodes[node], "osfstorage"),
                                    *([describe(node, "github/", "github")] if has_other else [])],
                          query)
            case ["v2", "nodes", node, "files", _, ident]:
                send_list(request, [describe(node, ids[ident] + name, name.rstrip("/"))
                                    for name in sorted(children(files, ids[ident]))
                                    if ids[ident] + name not in (*components, "github/")], query)
            case _:
                request.reply(404)

    offer(server, {}, answer)
    return "https://osf.io/abcde/" + (f"?view_only={key}" if key else ""), "abcde"
