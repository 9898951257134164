import hashlib
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from engine.base.errors import Cancelled, UserError
from engine.formats.download import DataSet, download

BODY = bytes(range(256)) * 400


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(404 if "missing" in self.path else 200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY[:100] if "cut" in self.path else BODY)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def sample(server):
    address = f"http://127.0.0.1:{server.server_port}"
    return DataSet("sample", "", len(BODY), hashlib.md5(BODY).hexdigest(), address)


def test_a_download_reports_its_progress(sample, tmp_path):
    reports = []
    path = download(sample, reports.append, tmp_path)
    assert path.read_bytes() == BODY
    assert reports == sorted(reports)
    assert len(set(reports)) > 4


def test_a_download_is_cached_until_it_is_damaged(server, sample, tmp_path):
    path = download(sample, folder=tmp_path)
    assert download(sample, folder=tmp_path) == path
    assert server.requests == ["/sample/sample.gz"]

    path.write_bytes(b"spoilt")
    assert download(sample, folder=tmp_path).read_bytes() == BODY


@pytest.mark.parametrize(
    ("change", "message"),
    [({"md5": "0" * 32}, "checksum"), ({"name": "missing"}, "404"), ({"name": "cut"}, "broke")],
)
def test_a_failed_download_leaves_nothing(sample, tmp_path, change, message):
    with pytest.raises(UserError, match=message):
        download(replace(sample, **change), folder=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def dead_address():
    """A port that is held, and on which nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        host, port = holder.getsockname()
        yield f"{host}:{port}"


def test_being_offline_is_named(sample, dead_address, tmp_path):
    unreachable = replace(sample, base_url=f"http://{dead_address}")
    with pytest.raises(UserError, match="offline"):
        download(unreachable, folder=tmp_path)


@pytest.mark.parametrize("scheme", ["socks5h", "http"])
def test_a_dead_proxy_is_named(sample, dead_address, tmp_path, monkeypatch, scheme):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.setenv("http_proxy", f"{scheme}://{dead_address}")
    with pytest.raises(UserError, match="through your proxy"):
        download(sample, folder=tmp_path)


def test_cancelling_leaves_nothing(sample, tmp_path):
    def cancel(fraction):
        if fraction > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        download(sample, cancel, tmp_path)
    assert not list(tmp_path.iterdir())
