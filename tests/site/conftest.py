"""A real browser, pointed at the built site, which is served under a sub-path on loopback."""

import os
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site.pages import SITE

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
expect.set_options(timeout=15_000)  # a page may share its core with a Python that is starting


class QuietHandler(SimpleHTTPRequestHandler):
    def __init__(self, *arguments):
        super().__init__(*arguments, directory=SITE.parent)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        reason = "No Chromium is on PATH. Install it, or set CHROMIUM to a Chrome executable."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def site():
    assert (SITE / "index.html").exists(), "Build the site first: make book"
    with ThreadingHTTPServer(("127.0.0.1", 0), QuietHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html/"
        server.shutdown()


@contextmanager
def visiting(browser, site):
    """Open pages. A script error, a failed request or an outside request fails the test."""
    contexts, problems = [], []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def visit(name=None, *, content=None, width=1280, before="", expected=(), **options):
        """``before`` is a script to run first, and ``expected`` has parts of errors to allow."""

        def note(problem):
            if not any(part in problem for part in expected):
                problems.append(problem)

        context = browser.new_context(viewport={"width": width, "height": 900}, **options)
        contexts.append(context)
        context.route(lambda url: not url.startswith(site), refuse)
        context.add_init_script(before)
        context.set_default_timeout(15_000)
        context.set_default_navigation_timeout(60_000)
        context.on("weberror", lambda event: note(f"script error: {event.error}"))
        context.on("console", lambda line: line.type == "error" and note(line.text))
        page = context.new_page()
        if name is None:
            page.set_content(content)
        else:
            page.goto(f"{site}book/{name}.html")
            page.evaluate("window.MathJax?.startup?.promise")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def visit(browser, site):
    with visiting(browser, site) as visit:
        yield visit


@pytest.fixture(scope="module")
def long_visit(browser, site):
    """For a page that a module's tests share, since Python takes seconds to start."""
    with visiting(browser, site) as visit:
        yield visit
