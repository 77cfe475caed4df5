"""Proxies named by the environment."""

import select
import socket
from base64 import b64encode

from certs import Authority
from command import CommandTest
from handlers import content, echo_content, status
from server import Request, refusing_port

PROXY_LOGIN = "Basic " + b64encode(b"ann:p@ss").decode()


def tunnel(request: Request) -> None:
    host, port = request.target.rsplit(":", 1)
    request.close()
    with socket.create_connection((host, int(port))) as far:
        request.head(200)
        other_end = {request.socket: far, far: request.socket}
        while True:
            for end in select.select(list(other_end), [], [])[0]:
                if not (data := end.recv(65536)):
                    return
                other_end[end].sendall(data)


def proxy(request: Request) -> None:
    """Tunnels, and answers plain requests itself with content(URL)."""
    (tunnel if request.method == "CONNECT" else echo_content)(request)


def guarded_proxy(request: Request) -> None:
    if request.headers["Proxy-Authorization"] == PROXY_LOGIN:
        proxy(request)
    else:
        request.reply(407, b"", {"Proxy-Authenticate": 'Basic realm="proxy"'})


class ProxyTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.server.fallback = echo_content
        self.proxy = self.serve("127.0.0.3")
        self.proxy.fallback = proxy
        self.address = f"127.0.0.3:{self.proxy.port}"


class Plain(ProxyTest):
    def is_proxied(self, **variables):
        before = len(self.proxy.requests)
        self.weir(self.server.url(f"/{before}-{len(self.server.requests)}"), env=variables)
        return len(self.proxy.requests) > before

    def test_the_url_goes_to_it_as_given(self):
        url = self.server.url("/x/../%7e%2f/a.bin?b=%&c=+")
        self.weir(url, env={"http_proxy": f"http://{self.address}/"})
        self.assert_files({"a.bin": content(url)})
        self.assertEqual(self.server.requests, [])

    def test_the_ways_to_name_it(self):
        self.assertTrue(self.is_proxied(http_proxy=self.address))
        self.assertTrue(self.is_proxied(HTTP_PROXY=f"http://{self.address}"))
        self.assertTrue(self.is_proxied(all_proxy=f"http://{self.address}"))
        self.assertFalse(self.is_proxied(https_proxy=f"http://{self.address}"))
        self.assertFalse(self.is_proxied(http_proxy=""))

    def test_no_proxy(self):
        self.assertFalse(self.is_proxied(http_proxy=self.address, no_proxy="localhost, 127.0.0.1"))
        self.assertTrue(self.is_proxied(http_proxy=self.address, no_proxy="127.0.0.2"))

    def test_the_demo_ignores_it(self):
        self.record_whole_stacks()
        run = self.start("--demo", "-d", self.folder, env={"http_proxy": self.address})
        run.wait_for(lambda: run.urls("Completed"))
        self.assertEqual(self.proxy.requests, [])

    def test_its_login(self):
        self.proxy.fallback = guarded_proxy
        self.assertTrue(self.is_proxied(http_proxy=f"http://ann:p%40ss@{self.address}"))

    def test_a_wrong_login(self):
        self.proxy.fallback = guarded_proxy
        env = {"http_proxy": f"http://ann:wrong@{self.address}"}
        run = self.weir(self.server.url("/a"), env=env, status=1)
        self.assertIn("407 Proxy Authentication Required", run.log("Failed")[0].reason)

    def test_one_that_is_down_is_named_and_not_gone_around(self):
        with refusing_port() as port:
            env = {"http_proxy": f"http://127.0.0.1:{port}"}
            run = self.weir("--retries", 0, self.server.url("/a"), env=env, status=1)
        self.assertIn("proxy: connection refused", run.log("Failed")[0].reason)
        self.assertEqual(self.server.requests, [])

    def test_a_malformed_one_is_a_wrong_call(self):
        env = {"http_proxy": "http://ann:secret@127.0.0.3:port"}
        run = self.weir(self.server.url("/a"), env=env, status=2)
        self.assertIn("http_proxy", run.stderr)
        self.assertNotIn("secret", run.stderr)


class Tunnels(ProxyTest):
    def setUp(self):
        super().setUp()
        authority = Authority(self.scratch)
        self.trust = ("--ca-certificate", authority.certificate)
        self.secure = self.serve(tls=authority.issue().context())
        self.secure.fallback = echo_content

    def fetch(self, *options, login="", status=0):
        env = {"https_proxy": f"http://{login}{self.address}"}
        urls = (self.secure.url("/a"), self.secure.url("/b"))
        return self.weir("-j", 1, "--retries", 0, *options, *urls, env=env, status=status)

    def test_one_serves_several_files_and_sees_no_secret(self):
        self.fetch(*self.trust, "--header", "X-Api-Key: key")
        self.assert_files({"a": content("/a"), "b": content("/b")})
        self.assertEqual([request.method for request in self.proxy.requests], ["CONNECT"])
        self.assertIsNone(self.proxy.requests[0].headers["X-Api-Key"])

    def test_the_proxys_login_does_not_reach_the_server(self):
        self.proxy.fallback = guarded_proxy
        self.fetch(*self.trust, login="ann:p%40ss@")
        self.assertEqual([r.headers["Proxy-Authorization"] for r in self.secure.requests],
                         [None, None])

    def test_certificates_are_still_checked(self):
        self.assertIn("certificate not trusted", self.fetch(status=1).log("Failed")[0].reason)

    def test_a_refusal_is_told_from_the_servers(self):
        for handler, login, words in ((status(403), "", "403 Forbidden"),
                                      (guarded_proxy, "", "407 Proxy"),
                                      (guarded_proxy, "ann:wrong@", "407 Proxy")):
            with self.subTest(words, login=login):
                self.proxy.fallback = handler
                run = self.fetch(*self.trust, login=login, status=1)
                self.assertIn(f"the proxy answered {words}", run.log("Failed")[0].reason)
        self.assert_files({})
