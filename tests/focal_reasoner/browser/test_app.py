"""The app in a browser."""

import re
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.processes import ROOT, environment, free_port

from .conftest import MARKUP, OVERFLOWS, violations

FRAME = "iframe[title=Explanation]"
# The Space's entry point, where the evidence for a question that says "slowly" never ends.
SLOW_APP = """
import runpy, sys, time
from focal_reasoner.explain import explainer

def measure(model, processor, question, real=explainer.measure):
    for record, share in real(model, processor, question):
        while "slowly" in question.question:
            yield record, 0.5
            time.sleep(0.1)
        yield record, share

explainer.measure = measure
runpy.run_path(sys.argv[1])
"""


@pytest.fixture(scope="module")
def port(trained, tmp_path_factory):
    port = free_port()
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


@pytest.fixture(scope="module")
def opened(tab, port):
    expect.set_options(timeout=30_000)
    tab.goto(f"http://127.0.0.1:{port}")
    expect(tab.get_by_label("Passage")).to_have_value(re.compile("Rosa"))


@pytest.fixture
def ask(page, opened):
    """Fills in the boxes and presses the button."""

    def submit(passage, question, options):
        for label, text in {"Passage": passage, "Question": question, "Options": options}.items():
            page.get_by_label(label).fill(text)
        press(page, "Answer and explain")

    page.set_viewport_size({"width": 1280, "height": 720})
    return submit


def press(page, button):
    """Uses the keyboard, since a click just after a scroll can land in the explanation's frame."""
    page.get_by_role("button", name=button).press("Enter")


def answer(page):
    return page.get_by_label("Answer", exact=True)


def test_the_app_names_its_model_and_what_it_proves_and_an_example_is_answered(page, ask, trained):
    assert page.title() == page.locator("h1").text_content() == "Focal Reasoner"
    expect(page.get_by_text(f"The model is “{trained.name}”. It is a trained model")).to_be_visible()
    assert not page.get_by_text("not that an answer follows").count()
    expect(page.get_by_text("It can prove what must, could or cannot be true")).to_be_visible()
    expected = {
        "Heights": "Proved: C. Rosa is taller than Peter.",
        "A statement to judge": "Proved: B. False",
        "One to guess": re.compile("^(Guess|No answer): .*\nThe prover left it open"),
        "Rules": "Proved: B. Ann is not late.",
    }
    for name, words in [*expected.items()] * 2:  # Each press comes while the last example is still being measured.
        press(page, name)
        expect(answer(page)).to_have_value(words)
    expect(page.get_by_label("Passage")).to_have_value(re.compile("^If Ann is late"))
    expect(page.frame_locator(FRAME).locator("#proof li")).to_have_count(3)
    assert violations(page) == []
    ask("Either Tom sings or Sue dances. Tom sings.", "True or false? Sue dances.", "True\nFalse")
    expect(answer(page)).to_have_value(re.compile("^B. False\nFollows if:\n.*not both"))
    ask("Ann is taller than Ben.", "Which must be false?", "Ann is taller than Ben.\nBen is taller than Ann.")
    expect(answer(page)).to_have_value("Shown false: B. Ben is taller than Ann.")
    page.get_by_label("Question").fill("Which must be true?")
    page.get_by_label("Question").press("Enter")
    expect(answer(page)).to_have_value("Proved: A. Ann is taller than Ben.")
    stored = "async () => [JSON.stringify(localStorage), await indexedDB.databases()]"
    assert page.evaluate(stored) == ["{}", []]


def test_a_new_question_takes_over_and_a_cancelled_one_keeps_its_answer(page, ask):
    slow = "Anna likes Ben.", "Which, slowly?", "Yes\nNo"
    ask(*slow)
    expect(page.locator("#status progress")).to_have_attribute("value", "0.50")
    assert answer(page).input_value() and not page.locator(FRAME).count()
    ask("Ann is older than Bo.", "Which must be true?", "A. Bo is older than Ann.\n\nB. Bo is younger than Ann.")
    expect(page.frame_locator(FRAME).locator("#passage")).to_have_text("Ann is older than Bo.")
    page.wait_for_timeout(700)  # The slow question would have sent two more updates by now.
    assert answer(page).input_value() == "Proved: B. Bo is younger than Ann."
    assert page.locator(FRAME).count() and not page.locator("#status progress").count()

    ask(*slow)
    expect(page.locator("#status progress")).to_have_attribute("value", "0.50")
    press(page, "Cancel")
    expect(page.get_by_text("Stopped before")).to_be_visible()
    expect(page.frame_locator(FRAME).locator("#why")).to_contain_text("that was measured")


def test_errors_use_the_boxes_names(page, ask):
    for passage, options, words in [
        ("Ann sings.", "<u>Only</u>", "Type from 2 to 26 options, each on a line of its own. You typed 1."),
        ("", "Yes\nNo", "Type a passage or a question."),
        ("Ann sings. " * 5000, "Yes\nNo", "The passage has 55,000 characters."),
    ]:
        ask(passage, "", options)
        expect(page.locator("#status [role=alert]")).to_contain_text(words)
        assert (answer(page).input_value(), page.locator(FRAME).count()) == ("", 0)


def test_on_a_phone_the_question_survives_a_change_of_theme_and_the_answer_comes_into_view(page, ask):
    ask(MARKUP, "Who?", "<u>Yes</u>\n<u>No</u>")
    frame, picture = page.locator(FRAME), page.frame_locator(FRAME)
    expect(picture.locator("#passage")).to_have_text(MARKUP)
    assert "<u>" in answer(page).input_value() and page.locator("u").count() == picture.locator("u, img").count() == 0
    press(page, "Settings")
    with page.expect_navigation():
        page.get_by_text("Dark").dispatch_event("click")
    page.set_viewport_size({"width": 320, "height": 568})
    expect(page.get_by_label("Passage")).to_have_value(MARKUP)

    question = page.get_by_label("Question")
    question.fill("Which one of the following, if true, most seriously weakens the argument above?")
    page.wait_for_function(f"(box) => !({OVERFLOWS})(box)", arg=question.element_handle())

    button = page.get_by_role("button", name="Answer and explain")
    button.evaluate("(button) => button.scrollIntoView({block: 'end'})")
    expect(answer(page)).not_to_be_in_viewport()
    button.click()
    expect(picture.locator("html")).to_have_css("color-scheme", "dark")
    expect(answer(page)).to_be_in_viewport(ratio=0.99)
    frame.scroll_into_view_if_needed()
    expect(frame).to_have_css("height", f"{picture.locator('body').evaluate('(body) => body.offsetHeight') + 2}px")
    box, overflow = frame.bounding_box(), "(root) => root.scrollWidth - root.clientWidth"
    assert box["x"] >= 0 and box["x"] + box["width"] <= 320
    assert page.locator("html").evaluate(overflow) == picture.locator("html").evaluate(overflow) == 0
    picture.locator("#graph .box").last.scroll_into_view_if_needed()
    expect(picture.locator("#reading")).to_be_in_viewport()
    assert violations(page) == violations(frame.element_handle().content_frame()) == []


def test_a_busy_ports_message_names_the_flag(command, trained):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(SystemExit, match="is busy.*--port"):
        command("demo", trained, "--port", busy.getsockname()[1])
