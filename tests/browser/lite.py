"""A file host like GitHub Pages, and a notebook in the JupyterLite that it serves."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from . import harness

BOOK = "jupyterapp.shell.currentWidget"


@contextmanager
def hosting(folder, headers=()):
    """Yield the folder's address, and a list that grows by each file that is sent."""
    sent = []

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            for header in headers:
                self.send_header(*header)
            super().end_headers()

        def copyfile(self, source, target):
            sent.append(self.translate_path(self.path))
            super().copyfile(source, target)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", sent
        finally:
            server.shutdown()


class Notebook(harness.Notebook):
    """The notebook that a page is opening."""

    def __init__(self, page, path):
        self.page = page
        context = f"window.{BOOK.replace('.', '?.')}?.context"
        ready = f"path => {context}?.isReady && {context}.path === path"
        page.wait_for_function(ready, arg=path, timeout=60_000)

    @property
    def cells(self):
        return self.page.evaluate(f"() => {BOOK}.model.toJSON().cells")

    def select(self, start):
        """Go to the first cell that starts with this text."""
        k = next(k for k, cell in enumerate(self.cells) if cell["source"].startswith(start))
        self.page.evaluate(
            f"async k => {{ {BOOK}.content.activeCellIndex = k; await {BOOK}.content.scrollToItem(k); }}", k
        )
        return self.page.locator(".jp-Cell.jp-mod-active")

    def run_cell(self, start):
        cell = self.select(start)
        self.command("notebook:run-cell")
        return cell

    def output(self, code):
        """Run code in a new cell, and return its outputs as JSON."""
        self.command("notebook:insert-cell-below")
        self.run(code)
        return json.dumps(
            self.page.evaluate(f"() => {BOOK}.content.activeCell.model.toJSON().outputs"), ensure_ascii=False
        )
