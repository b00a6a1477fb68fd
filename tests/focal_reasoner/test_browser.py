"""The page and the app in headless Chromium."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import pytest
from playwright.sync_api import expect, sync_playwright

from focal_reasoner.explain import explain
from tests.processes import ROOT
from tests.samples import FERRY, HEIGHTS

MARKUP = "🙂 Anna likes <b>Ben</b>. </script><script>document.title='run'</script> <img src=x> ${1+1} {{2}} &amp;"


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("FOCAL_REQUIRE_BROWSER") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """Fails on any script error. Requests to other machines are stopped, and listed in `page.outside`."""
    page, errors = browser.new_page(), []
    page.outside = []
    page.on("pageerror", errors.append)
    page.route(
        lambda url: not url.startswith(("file:", "http://127.0.0.1")),
        lambda route: page.outside.append(route.request.url) or route.abort(),
    )
    yield page
    page.close()
    assert errors == []


def test_the_page_lights_words_filters_and_keeps_markup_as_text(page, trained, tmp_path):
    marked = replace(FERRY, id="<i>id</i>", context=MARKUP, options=["<u>Yes</u>", "No"], label=None)
    explain(trained, [HEIGHTS, replace(FERRY, label=3), marked]).save(tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())

    page.locator(".box", has_text="London").first.hover()
    assert page.locator("#passage .lit").all_text_contents() == ["London", "is", "a city"]
    assert page.locator(".graph path.same").count() and page.locator(".graph path.coref").count()
    for a, b in combinations([box.bounding_box() for box in page.locator(".box").all()], 2):
        assert any(a[x] + a[w] <= b[x] or b[x] + b[w] <= a[x] for x, w in (("x", "width"), ("y", "height")))
    page.locator(".option").nth(2).click()
    assert page.locator(".from-option .predicate").all_text_contents() == ["likes"]

    page.locator("nav button").nth(2).click()
    assert page.locator("#passage").text_content() == MARKUP
    assert page.locator("#passage .subject").first.text_content().endswith("Anna")
    assert (page.title(), page.locator("img, u, i").count()) == ("Explained answers", 0)

    page.get_by_label("Wrong answers only").check()
    assert [text[:7] for text in page.locator("nav button").all_text_contents()] == ["✗ ferry"]
    colours = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (len(colours), page.outside) == (2, [])


def test_the_spaces_app_answers_and_keeps_markup_as_text(page, trained, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    env = os.environ | {"MODEL": str(trained), "GRADIO_SERVER_PORT": str(port), "OMP_NUM_THREADS": "1"}
    argv = [sys.executable, "-u", ROOT / "hub" / "space" / "app.py"]
    with subprocess.Popen(argv, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any(f"http://127.0.0.1:{port}" in line for line in server.stdout)
            page.goto(f"http://127.0.0.1:{port}")
            page.get_by_label("Passage").fill(MARKUP)
            page.get_by_label("Options").fill("<u>Only</u>")
            page.get_by_role("button", name="Answer and explain").click()
            expect(page.get_by_text("the option count is 1")).to_be_visible(timeout=60_000)
            page.get_by_label("Options").fill("<u>Yes</u>\n\n<u>No</u>")
            page.get_by_role("button", name="Answer and explain").click()
            picture = page.frame_locator("iframe[title=Explanation]")
            expect(picture.locator("#passage")).to_have_text(MARKUP, timeout=60_000)
            assert picture.locator(".box").count() > 1
            assert page.get_by_label("Answer", exact=True).input_value()[3:6] == "<u>"
            assert page.locator("u").count() == picture.locator("u, img").count() == 0
        finally:
            server.kill()
