"""The page and the app in headless Chromium."""

import copy
import os
import re
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from focal_reasoner.explain import explain
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.modeling_focal.backbones.test_listed import untrained
from tests.processes import ROOT, environment
from tests.samples import FERRY, HEIGHTS, build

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


WIDTHS = pytest.mark.parametrize("width", [1280, 360])
KINDS = ["focal", "chains", "dagn", "dependency", "plain", "language model"]
# The worst WCAG contrast of any text against what lies behind it, and the words that are broken across lines.
AUDIT = """() => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((v) => v / 255)
    .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
    .reduce((sum, v, n) => sum + v * [0.2126, 0.7152, 0.0722][n], 0.05);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const found = { contrast: 21, broken: [], width: document.documentElement.scrollWidth };
  while (walker.nextNode()) {
    const node = walker.currentNode, range = document.createRange();
    const both = [getComputedStyle(node.parentElement).color, behind(node.parentElement)].map(luminance);
    found.contrast = Math.min(found.contrast, Math.max(...both) / Math.min(...both));
    for (const word of node.data.matchAll(/[A-Za-z]+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) found.broken.push(word[0]);
    }
  }
  return found;
}"""


@pytest.fixture(scope="module")
def explained(encoders):
    """The explanations of a question that the model gets wrong and of one that it gets right, by kind of model."""

    def of(kind):
        if kind == "language model":
            model, processor = untrained(encoders("llama"))
        else:
            settings = {"chains": {"use_chains": True}, "plain": {"pooling": "mean"}}.get(kind, {})
            model, processor = build(encoders("bert"), ARCHITECTURES.get(kind, ARCHITECTURES["focal"]), **settings)
            model.head.score.weight.data *= 8
        question = replace(HEIGHTS, options=HEIGHTS.options[:2]) if kind == "chains" else HEIGHTS
        found = explain(model, [question, FERRY], processor=processor)
        wrong, right = found.records
        wrong["gold"], right["gold"] = int(not wrong["label"]), right["label"]
        return found

    return {kind: of(kind) for kind in KINDS}


@pytest.fixture
def show(page, tmp_path):
    def opened(explanations, width=1280):
        explanations.save(tmp_path / "page.html")
        page.set_viewport_size({"width": width, "height": 640})
        page.goto((tmp_path / "page.html").as_uri())
        return explanations.records[0]

    return opened


def figures(rows):
    """The signed figures of some rows of evidence, read from their words."""
    found = (re.search(r"(▲ for|▼ against) ([\d.]+)", text) for text in rows.locator(".effect").all_text_contents())
    return [0 if each is None else float(each[2]) * (1 if "for" in each[1] else -1) for each in found]


def lit(page):
    return "".join(page.locator("#passage .lit").all_text_contents()).replace(" ", "")


@WIDTHS
@pytest.mark.parametrize("kind", KINDS)
def test_the_answer_and_why_come_first_and_a_chosen_reason_stays_lit_in_view(page, show, explained, kind, width):
    record = show(explained[kind], width)
    label, gold = record["label"], record["gold"]
    assert page.locator("h1").text_content() == f"Answer {'ABCD'[label]}: {record['options'][label]}"
    assert f"The right answer is {'ABCD'[gold]}" in page.locator("#verdict").text_content()
    passage = [part for part in record["units"] + record["sentences"] if part["part"] == "context" and part["effect"]]
    top = sorted(passage, key=lambda part: -abs(part["effect"][label]))[:3]
    top = [part for part in top if abs(part["effect"][label]) >= 0.05]
    reasons = page.locator("#why button")
    assert ("A language model" in page.locator("#details").text_content()) == (kind == "language model")
    if kind == "chains":
        assert (
            reasons.all_text_contents()
            == ["Anna is taller than Ben.", "Ben is taller than Carla."][:: -1 if label else 1]
        )
        assert page.locator("#passage [data-step]").count() == 2 and page.locator("#passage .walk").count()
        words = reasons.first.text_content()
    else:
        assert figures(reasons) == [pytest.approx(part["effect"][label], abs=0.006) for part in top]
        words = "".join(role["text"] for role in sorted(top[0]["roles"].values(), key=lambda role: role["start"]))
    expect(reasons.first).to_be_in_viewport()
    reasons.first.click()
    page.mouse.move(0, 0)
    page.locator("#details > :last-child").scroll_into_view_if_needed()
    assert lit(page) == words.replace(" ", "")
    expect(page.locator("#passage .lit").first).to_be_in_viewport()

    panels = page.locator(".panel")
    assert [text[0] for text in panels.locator("h3").all_text_contents()] == ["ABCD"[label], "ABCD"[gold]]
    first, second = (panel.bounding_box() for panel in panels.all())
    assert first["y"] == second["y"] if width > 360 else first["x"] == second["x"]
    sizes = list(map(abs, figures(panels.first.locator("> .effects"))))
    assert sizes == sorted(sizes, reverse=True) and not panels.first.locator("> .effects b").count()
    assert bool(panels.first.locator("details b").count()) == bool(record["kind"])
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        audit = page.evaluate(AUDIT)
        assert audit["contrast"] >= 4.5 and (audit["broken"], audit["width"]) == ([], width)
    assert page.outside == []


@WIDTHS
@pytest.mark.parametrize("kind", KINDS[:4])
def test_the_graph_opens_on_what_matters_under_its_key_and_no_two_links_coincide(page, show, explained, kind, width):
    record = show(explained[kind], width)
    graph = record["graphs"][record["gold"]]
    few = page.locator(".box").count()
    if few < len(graph["units"]):
        page.locator("#show-all").click()
    assert 0 < few <= 10 and page.locator(".box").count() == len(graph["units"])
    expect(page.locator(".figure path")).to_have_count(sum(link["source"] != "global" for link in graph["links"]))
    middles = page.locator(".figure path").evaluate_all(
        "(all) => all.map((path) => [path.dataset.names.split(' ').sort().join(), Math.round(path.getBBox().x / 3)])"
    )
    assert len(set(map(tuple, middles))) == len(middles)
    assert page.locator("#key").bounding_box()["y"] < page.locator(".figure").bounding_box()["y"]


def test_two_links_between_the_same_facts_take_ways_of_their_own(page, show, explained):
    found = copy.deepcopy(explained["focal"])
    for graph in found.records[0]["graphs"]:
        graph["links"] = [{"source": 0, "target": 1, "relation": name} for name in ("same", "coref")]
    show(found)
    page.locator("#show-all").click()
    expect(page.locator(".figure path")).to_have_count(2)
    first, second = page.locator(".figure path").evaluate_all("(all) => all.map((path) => path.getBBox().x)")
    assert abs(first - second) > 4


def test_the_keyboard_reaches_everything_and_a_questions_link_survives_a_reload(page, show, explained):
    show(explained["focal"])

    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab never reaches {selector}")

    tab_to("#next")
    page.reload()
    assert page.url.endswith("#q2") and page.locator("#passage").text_content() == FERRY.context
    tab_to("#previous")
    tab_to("#why button")
    selected = lit(page)
    tab_to("#option-3")
    assert lit(page) == selected != "" and page.locator("#graph h2").text_content().endswith("D")
    tab_to("summary")
    tab_to("#show-all")
    assert page.locator("#show-all").get_attribute("aria-expanded") == "true"
    page.get_by_label("Wrong answers only").check()
    assert [text[:9] for text in page.locator("option").all_text_contents()] == ["✗ heights"]


def test_a_tie_is_called_a_tie_and_no_effect_is_said_plainly(page, show, bert):
    model, processor = build(bert)
    model.head.score.weight.data *= 1e-5
    show(explain(model, HEIGHTS, processor=processor))
    assert page.locator("h1").text_content() == "No answer: A, B, C and D tie, at 25.0% each"
    assert "A, B, C and D tie" in page.locator("#whole-graph").text_content()
    assert "No single fact of the passage moves this answer" in page.locator("#why").text_content()


def test_the_cut_is_marked_and_markup_stays_text(page, show, bert):
    model, processor = build(bert, max_seq_length=40)
    marked = replace(FERRY, id="<i>id</i>", context=MARKUP, options=["<u>Yes</u>", "No"], label=None)
    record = show(explain(model, [marked, marked], processor=processor))
    assert page.locator("#passage").text_content() == MARKUP
    assert "".join(page.locator("#passage .unread").all_text_contents()) == MARKUP[record["context_read"][1] :] != ""
    expect(page.get_by_role("note", name="The model stops reading here")).to_be_visible()
    assert (page.title(), page.locator("img, u, i").count()) == ("Explained answers", 0)


# The Space's entry point, where the evidence for a question that says "slowly" never ends.
SLOW_APP = """
import runpy, sys, time
from focal_reasoner.explain import evidence

def measure(model, processor, question, real=evidence.measure):
    for record, share in real(model, processor, question):
        while "slowly" in question.question:
            yield record, 0.5
            time.sleep(0.1)
        yield record, share

evidence.measure = measure
runpy.run_path(sys.argv[1])
"""


@pytest.fixture(scope="module")
def app(trained, tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    env = environment({"MODEL": str(trained), "GRADIO_SERVER_PORT": str(port)})
    argv = [sys.executable, "-u", "-c", SLOW_APP, ROOT / "hub" / "space" / "app.py"]
    with subprocess.Popen(
        argv, cwd=tmp_path_factory.mktemp("app"), env=env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert any(f"http://127.0.0.1:{port}" in line for line in server.stdout)
            yield port
        finally:
            server.kill()


@pytest.mark.parametrize(("width", "theme"), [(1280, "light"), (360, "dark")])
def test_the_app_answers_at_once_explains_in_a_frame_that_fits_and_can_be_cancelled(page, app, width, theme):
    expect.set_options(timeout=30_000)
    page.set_viewport_size({"width": width, "height": 640})
    page.goto(f"http://127.0.0.1:{app}/?__theme={theme}")
    answer, asked = page.get_by_label("Answer", exact=True), page.get_by_label("Question")
    frame, picture = page.locator("iframe[title=Explanation]"), page.frame_locator("iframe[title=Explanation]")
    page.get_by_role("button", name="Rules").click()
    expect(page.get_by_label("Passage")).to_have_value(re.compile("If Ann is late"))
    page.get_by_label("Passage").fill(MARKUP)
    page.get_by_label("Options").fill("A. <u>Yes</u>\n\nB. <u>No</u>")
    asked.press("Enter")
    expect(picture.locator("#passage")).to_have_text(MARKUP)
    assert answer.input_value()[3:6] == "<u>" and page.locator("u").count() == picture.locator("u, img").count() == 0
    frame.scroll_into_view_if_needed()
    expect(picture.locator("html")).to_have_css("color-scheme", theme)
    expect(frame).to_have_css("height", f"{picture.locator('body').evaluate('(body) => body.offsetHeight') + 2}px")
    picture.locator("#details > :last-child").scroll_into_view_if_needed()
    expect(picture.locator("#passage")).to_be_in_viewport()

    asked.fill("Which, slowly?")
    asked.press("Enter")
    expect(page.locator("#status progress")).to_have_attribute("value", "0.50")
    assert answer.input_value() and not frame.count()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Stopped before")).to_be_visible()

    page.get_by_label("Options").fill("<u>Only</u>")
    page.get_by_role("button", name="Answer and explain").click()
    expect(page.locator("#status [role=alert]")).to_contain_text("the option count is 1")
    assert (answer.input_value(), frame.count()) == ("", 0)


def test_a_busy_ports_message_names_the_flag(command, trained):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(SystemExit, match="is busy.*--port"):
        command("demo", trained, "--port", busy.getsockname()[1])
