"""Two real WebDAV servers, and an imitation of Nextcloud's and ownCloud's shares."""

import hashlib
import subprocess
from base64 import b64decode
from collections.abc import Mapping
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote

from handlers import File
from real_servers import Apache, RealServer, find
from server import Request, Server
from services import children, send_page

TOKEN = "Tq7xKp2mWz9aLbC"
ROUTES = {"nextcloud": f"/cloud/public.php/dav/files/{TOKEN}/",
          "owncloud": f"/cloud/remote.php/dav/public-files/{TOKEN}/",
          "old": "/cloud/public.php/webdav/"}


class ApacheDav(Apache):
    """It makes no index pages. With a `password`, it lets in only ann."""

    def __init__(self, folder: Path, password: str = "") -> None:
        super().__init__(folder)
        modules = Path(find("apache2") or "").parents[1] / "lib/apache2/modules"
        self.settings = "".join(
            f"LoadModule {name}_module {modules}/mod_{name}.so\n" for name in
            ("dav", "dav_fs", "auth_basic", "authn_core", "authn_file", "authz_user"))
        self.settings += '<Location "/">\nDav On\nOptions -Indexes\n'
        if password:
            hashed = subprocess.check_output(["openssl", "passwd", "-apr1", password], text=True)
            (folder / "users").write_text(f"ann:{hashed}")
            self.settings += (f"AuthType Basic\nAuthName data\nAuthUserFile {folder}/users\n"
                              "Require valid-user\n")
        self.settings += "</Location>"


class RcloneDav(RealServer):
    program, scheme = "rclone", "http"

    def arguments(self) -> list[str]:
        return ["serve", "webdav", "--read-only", "--addr", f"127.0.0.1:{self.port}",
                "--dir-cache-time", "0s", "--config", "/dev/null", str(self.root)]


def response(href: str, properties: str, missing: str = "") -> str:
    groups = "".join(f"<d:propstat><d:prop>{text}</d:prop><d:status>HTTP/1.1 {status}</d:status>"
                     "</d:propstat>"
                     for text, status in ((missing, "404 Not Found"), (properties, "200 OK"))
                     if text)
    return f"<d:response><d:href>{escape(href)}</d:href>{groups}</d:response>"


def folder(href: str, name: str = "") -> str:
    return response(href, f"<d:displayname>{escape(name)}</d:displayname>"
                          "<d:resourcetype><d:collection/></d:resourcetype>",
                    "<d:getcontentlength/><oc:checksums/>")


def file(href: str, body: bytes, time: str = "Tue, 02 Jan 2024 03:04:05 GMT") -> str:
    return response(href, f"<d:resourcetype/><d:getcontentlength>{len(body)}</d:getcontentlength>"
                          f"<d:getlastmodified>{time}</d:getlastmodified><oc:checksums>"
                          f"<oc:checksum>ADLER32:0a0b0c0d SHA1:{hashlib.sha1(body).hexdigest()}"
                          "</oc:checksum></oc:checksums>")


def multistatus(*responses: str) -> bytes:
    return ('<?xml version="1.0"?><d:multistatus xmlns:d="DAV:" xmlns:oc="http://owncloud.org/ns">'
            f'{"".join(responses)}</d:multistatus>').encode()


def send(request: Request, body: bytes) -> None:
    request.reply(207, body, {"Content-Type": "application/xml; charset=utf-8"})


def _refuse(request: Request, product: str, password: str) -> tuple[int, str] | None:
    """Returns the status and the kind of login with which the server turns a request away."""
    is_script = request.headers["X-Requested-With"] == "XMLHttpRequest"
    cookies = request.headers["Cookie"]
    login = b64decode((request.headers["Authorization"] or " ").split(" ")[1]).decode()
    user, _, given = login.partition(":")
    if password and cookies and "nc_sameSiteCookiestrict" not in cookies:
        return 412, "Basic"
    if product != "owncloud" and request.method != "GET" and not is_script:
        return 401, "Basic"
    if product == "old" and user != TOKEN:
        return 401, "Basic"
    if password and (given != password or (product == "owncloud" and user != "public")):
        return 401, "DummyBasic" if login and is_script else "Basic"
    return None


def share(server: Server, files: Mapping[str, bytes], product: str = "nextcloud",
          password: str = "") -> tuple[str, str]:
    """Shaped on nextcloud/server's publicremote.php, PublicAuth.php and ShareController.php, with
    federation off. A file with an empty name makes it the share of that one file."""
    route, link = ROUTES[product], f"/cloud/index.php/s/{TOKEN}"

    def send_file(request: Request, name: str) -> None:
        File(files[name], {} if name else
             {"Content-Disposition": 'attachment; filename="reads.fastq"'})(request)

    def handler(request: Request) -> None:
        path = unquote(request.path)
        name = path.removeprefix(route)
        inner = f"{name.rstrip('/')}/".lstrip("/")
        if path == f"{link}/download" and not password and "" in files:
            send_file(request, "")
        elif path.startswith(link) and password and "authenticate" not in path:
            request.reply(303, b"", {"Location": f"{link}/authenticate/showShare"})
        elif path.startswith(link):
            send_page(request, '<!DOCTYPE html><html class="ng-csp"><head data-requesttoken="x">'
                      '<title>Cloud</title></head><body id="body-public"></body></html>')
        elif not path.startswith(route):
            request.reply(404)
        elif refusal := _refuse(request, product, password):
            request.reply(refusal[0], b"", {
                "WWW-Authenticate": f'{refusal[1]} realm="Cloud"',
                "Set-Cookie": "nc_sameSiteCookiestrict=true; path=/; SameSite=strict"})
        elif name in files and request.method == "GET":
            send_file(request, name)
        elif name in files:
            send(request, multistatus(file(quote(path), files[name])))
        elif request.method == "PROPFIND" and (entries := children(files, inner)):
            send(request, multistatus(
                folder(quote(route + inner), Path(inner).name or "Field data"),
                *(folder(quote(route + inner + entry)) if entry.endswith("/") else
                  file(quote(route + inner + entry), files[inner + entry])
                  for entry in entries if request.headers["Depth"] == "1")))
        else:
            request.reply(501 if children(files, inner) else 404)

    server.fallback = handler
    return f"https://cloud.example.org{link}", "Field data"
