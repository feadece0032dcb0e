"""Measure what the exercises on the built site download, and how long a check takes.

``python -m benchmarks.browser`` prints the table of ``docs/browser.md``. The site is served on
loopback, so the times leave out the network.
"""

import gzip
import os
import shutil
import statistics
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from tabnet_course.exercises.catalogue import EXERCISES

from .record import processor

SITE = Path(__file__).parent.parent / "_build/html"
REPEATS = 3
# A value, a function in NumPy, and the longest function in PyTorch.
WARM = {"glu-by-hand": "07-gating", "softmax": "02-softmax", "decision-steps": "12-tabnet"}
served: list[Path] = []


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments, directory=str(SITE))

    def log_message(self, *arguments: Any) -> None:
        if self.path.startswith("/_static/browser/"):
            served.append(Path(self.translate_path(self.path)))


def seconds_to_check(page: Page, name: str, source: str) -> float:
    """From the first touch of the editor to the verdict."""
    box = page.locator(f"[data-exercise='{name}']")
    start = time.perf_counter()
    box.get_by_role("textbox").fill(source)
    box.get_by_role("button", name="Check").click()
    box.locator(".verdict:is(.solved, .wrong)").wait_for(timeout=300_000)
    return time.perf_counter() - start


def download_since_last_asked() -> str:
    files = [path.read_bytes() for path in set(served)]
    served.clear()
    plain, packed = sum(map(len, files)), sum(len(gzip.compress(each)) for each in files)
    return f"{plain / 1e6:.2f} MB, or {packed / 1e6:.2f} MB gzipped"


def one_visit(page: Page, address: str) -> tuple[dict[str, str], dict[str, float]]:
    sizes: dict[str, str] = {}
    times: dict[str, float] = {}
    for name, chapter in WARM.items():
        page.goto(f"{address}/book/{chapter}.html")
        page.evaluate("MathJax.startup.promise")
        sizes.setdefault("Download to read a page", download_since_last_asked())
        exercise = EXERCISES[name]
        first = "First check on a later page" if times else "First check ever"
        times.setdefault(first, seconds_to_check(page, name, exercise.solution_source))
        sizes.setdefault("Download for the first check", download_since_last_asked())
        wrong = "from tabnet_course.exercises.catalogue import EXERCISES\n"
        wrong += f"{exercise.variable} = EXERCISES[{name!r}].mistakes[0].answer"
        for kind, source in {"right": exercise.solution_source, "wrong": wrong}.items():
            times[f"Warm check, `{name}`, {kind}"] = seconds_to_check(page, name, source)
    return sizes, times


def main() -> None:
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser, visits = playwright.chromium.launch(executable_path=path), []
        for _ in range(REPEATS):
            with browser.new_context() as context:  # with empty caches
                address = f"http://127.0.0.1:{server.server_port}"
                visits.append(one_visit(context.new_page(), address))
        server.shutdown()
        print(f"Chromium {browser.version}, {processor()}, {os.cpu_count()} cores\n")
    sizes, first_times = visits[0]
    labels = sorted(first_times, key=lambda label: label.startswith("Warm"))
    medians = {label: statistics.median(times[label] for _, times in visits) for label in labels}
    print("| What | Measured |\n|---|--:|")
    for label, value in (sizes | {k: f"{v:.1f} s" for k, v in medians.items()}).items():
        print(f"| {label} | {value} |")


if __name__ == "__main__":
    main()
