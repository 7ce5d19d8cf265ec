"""The servers that stand beside ours, on loopback: nginx, an OIDC provider, and a Dask cluster."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.browser.driver import ROOT, free_port
from tests.conftest import need
from tests.tasks import eventually

_NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
    access_log off;
    server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""


@contextmanager
def _process(command, port=None, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            eventually(lambda: port is None or _listens(process, port))
            yield process
        finally:
            process.kill()


def _listens(process, port):
    assert process.poll() is None
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, server_port, port=None):
    """deploy/nginx.conf as it ships, but for the port. Yields the address of embalign behind it."""
    executable = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    need(executable, "nginx")
    port = port or free_port()
    location = (ROOT / "deploy" / "nginx.conf").read_text().replace(":8501", f":{server_port}")
    (folder / "nginx.conf").write_text(_NGINX.format(port=port, location=f"\n{location}"))
    with _process([executable, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port):
        yield f"http://127.0.0.1:{port}/embalign"


@contextmanager
def dask(folder, port, workers=2):
    """A scheduler and worker processes that nothing restarts. Yields them, the scheduler first."""
    options = {"env": os.environ | {"PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}, "stderr": subprocess.DEVNULL}
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = [sys.executable, "-m", "distributed.cli.dask_scheduler", *quiet, "--port", str(port)]
    worker = [sys.executable, "-m", "distributed.cli.dask_worker", f"tcp://127.0.0.1:{port}", *quiet]
    worker += ["--no-nanny", "--nthreads", "1", "--local-directory", folder]
    with ExitStack() as stack:
        started = [stack.enter_context(_process(scheduler, port, **options))]
        yield started + [stack.enter_context(_process(worker, **options)) for _ in range(workers)]


class Provider(ThreadingHTTPServer):
    """Signs in whoever `person` describes, without asking, with a real signed token."""

    def __init__(self):
        from joserfc.jwk import RSAKey

        super().__init__(("127.0.0.1", 0), _ProviderRequest)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, {"kid": "test"})
        self.person, self.codes = {}, {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def secrets_toml(self, app_url):
        return (
            f'[auth]\nredirect_uri = "{app_url}/oauth2callback"\ncookie_secret = "{secrets.token_hex(32)}"\n'
            f'client_id = "embalign"\nclient_secret = "test"\nserver_metadata_url = "{self.url}/metadata"\n'
        )


class _ProviderRequest(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/metadata":
            places = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            self._answer({name: provider.url + path for name, path in {**places, "issuer": ""}.items()})
        elif address.path == "/keys":
            self._answer({"keys": [provider.key.as_dict(private=False)]})
        else:
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            provider.codes[code] = provider.person | {"nonce": asked["nonce"]}
            self.send_response(302)
            self.send_header(
                "location", f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            )
            self.end_headers()

    def do_POST(self):
        from joserfc import jwt

        provider, now = self.server, int(time.time())
        asked = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        claims = provider.codes.pop(asked["code"]) | {
            "iss": provider.url,
            "aud": "embalign",
            "iat": now,
            "exp": now + 600,
        }
        token = jwt.encode({"alg": "RS256", "kid": "test"}, claims, provider.key)
        self._answer({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def _answer(self, content):
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass
