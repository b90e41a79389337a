"""A plain web host for the built site, and a visitor to it."""

import json
import os
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

from visitor import Visitor

SITE = Path(__file__).parents[3] / "build" / "site"
PATH = "some/where else"
# The tests look at games as they would on a server.
_API = """const plainFetch = fetch;
window.fetch = async (address, request) => {
  if (!`${address}`.startsWith("api/")) return plainFetch(address, request);
  const { ask } = await import(new URL("link.js", document.querySelector("script").src));
  return ask(address.slice(4), request);
};"""
_CALL = """async ([path, body]) =>
  (await fetch(`api/${path}`, body ? { method: "POST", body } : {})).json()"""


class Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        return self.server.types.get(Path(path).suffix) or super().guess_type(path)

    def log_message(self, *_):
        pass


class WebHost:
    def __init__(self, root):
        self.folder = root / PATH
        shutil.copytree(SITE, self.folder)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root))
        self._server.types = self.types = {}
        self.address = f"http://127.0.0.1:{self._server.server_port}/{PATH.replace(' ', '%20')}"
        Thread(target=self._server.serve_forever, daemon=True).start()

    @property
    def build(self):
        (folder,) = (path for path in self.folder.iterdir() if path.is_dir())
        return folder

    def publish(self, name):
        """Replace the build by one of another name."""
        old = self.build.name
        self.build.rename(self.folder / name)
        for file in self.folder.glob("*.*"):
            later = file.stat().st_mtime + 1  # HTTP cannot tell two changes in one second apart
            file.write_text(file.read_text("utf-8").replace(old, name), "utf-8")
            os.utime(file, (later, later))

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class SiteVisitor(Visitor):
    def __init__(self, browser, host, **options):
        super().__init__(browser, SimpleNamespace(client=SimpleNamespace(base_url=host.address)), **options)
        self.page.context.add_init_script(_API)
        self.page.context.on("request", self._check_origin)
        self.page.on("console", lambda line: "Traceback" in line.text and self.faults.append(line.text))

    def _check_origin(self, request):
        if not request.url.startswith((self.address, "blob:")):
            self.faults.append(f"asked for {request.url}")

    def get(self, path):
        return self.page.evaluate(_CALL, [path, None])

    def post(self, path, **body):
        return self.page.evaluate(_CALL, [path, json.dumps(body)])

    def state(self):
        return self.get(f"games/{self.page.url.rpartition('/')[2]}")

    def reload(self):
        self.page.reload()
        self.page.locator(".card:visible, .levels:visible").first.wait_for()

    def wait_until_kept(self):
        self.page.evaluate("navigator.serviceWorker.ready.then(() => {})")

    @contextmanager
    def storage_full(self):
        tools = self.page.context.new_cdp_session(self.page)
        origin = {"origin": self.page.evaluate("location.origin")}
        tools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
        yield
        tools.send("Storage.overrideQuotaForOrigin", origin)
