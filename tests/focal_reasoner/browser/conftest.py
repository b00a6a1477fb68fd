"""One headless Chromium for the tests of the page and the app."""

import os
import shutil

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# Gradio sizes a text box without counting its border, which hides no text.
OVERFLOWS = "(box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth"
MARKUP = "🙂 Anna likes <b>Ben</b>. </script><script>document.title='run'</script> <img src=x> ${1+1} {{2}} &amp;"


@pytest.fixture(scope="package")
def tab():
    """Lists its script errors, and the requests to other machines, which it stops."""
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("FOCAL_REQUIRE_BROWSER") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=path, args=FLAGS).new_page()
        tab.errors, tab.outside = [], []
        tab.on("pageerror", lambda error: tab.errors.append(error))
        tab.route(
            lambda url: not url.startswith(("file:", "http://127.0.0.1")),
            lambda route: tab.outside.append(route.request.url) or route.abort(),
        )
        yield tab


@pytest.fixture
def page(tab):
    """Fails on any script error."""
    tab.errors, tab.outside = [], []
    tab.emulate_media(color_scheme="light", media="null")
    yield tab
    assert tab.errors == []


def violations(frame, **context):
    """What axe-core finds in a page or a frame, by WCAG 2.2 at level AA."""
    if not frame.evaluate("'axe' in window"):
        frame.evaluate(AXE_SCRIPT)
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
    options = {"runOnly": tags, "iframes": False, "resultTypes": ["violations"]}
    run = "async ([context, options]) => (await axe.run(context, options)).violations"
    found = frame.evaluate(run, [{"include": ["html"], **context}, options])
    return [(rule["id"], node["html"], node["failureSummary"]) for rule in found for node in rule["nodes"]]
