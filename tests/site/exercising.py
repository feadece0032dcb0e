"""Work an exercise on the page as a reader would."""

import json
from pathlib import Path

from playwright.sync_api import expect

PYTHON_STARTS_WITHIN = 180_000  # milliseconds, on a machine that is busy with other tests


class Box:
    def __init__(self, page, name):
        self.node = page.locator(f"[data-exercise='{name}']")
        self.editor = self.node.get_by_role("textbox")
        self.status = self.node.get_by_role("status")

    def press(self, name):
        self.node.get_by_role("button", name=name).click()

    def type(self, source):
        self.editor.fill(source)
        self.expect_text(source)

    def check(self, source=None):
        """The state that the exercise ends in."""
        if source is not None:
            self.type(source)
        self.press("Check")
        return self.verdict()

    def verdict(self):
        expect(self.node).not_to_have_attribute(
            "data-state", "running", timeout=PYTHON_STARTS_WITHIN
        )
        return self.node.get_attribute("data-state")

    def expect_text(self, source):
        expect(self.editor).to_have_text(source, use_inner_text=True)

    def other_versions(self):
        """Their sources, newest first."""
        fold = self.node.locator("details.versions")
        if fold.is_hidden():
            return []
        fold.evaluate("fold => fold.open = true")
        expect(fold.locator("pre").first).to_be_visible()
        return fold.locator("pre").all_text_contents()


def another_tab(page, name):
    tab = page.context.new_page()
    tab.goto(f"{page.url.rpartition('/')[0]}/{name}.html")
    return tab


def work_file(exercises=(), quizzes=()):
    return {
        "format": "tabnet-course-work",
        "version": 1,
        "exercises": dict(exercises),
        "quizzes": dict(quizzes),
    }


def version(source, *, year=2020, solved=False):
    return {"source": source, "saved": f"{year}-01-01T00:00:00.000Z", "solved": solved}


def upload(page, content):
    """Upload bytes or JSON on the page of the reader's work, and return what the page says."""
    buffer = content if isinstance(content, bytes) else json.dumps(content).encode()
    status = page.locator("#your-work-list [role=status]")
    status.evaluate("node => node.replaceChildren()")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": "work.json", "mimeType": "application/json", "buffer": buffer})
    expect(status).not_to_be_empty()
    return status.inner_text()


def download(page):
    with page.expect_download() as arriving:
        page.get_by_role("button", name="Download your work").click()
    assert arriving.value.suggested_filename == "tabnet-course-work.json"
    return json.loads(Path(arriving.value.path()).read_text(encoding="utf-8"))
