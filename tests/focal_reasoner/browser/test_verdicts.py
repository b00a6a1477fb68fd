"""What the page and the app's answer box say of each kind of result and finding."""

import csv

import pytest
from focal_hub.replies import in_words
from playwright.sync_api import expect

from focal_reasoner.explain import explain
from tests.focal_reasoner.answering.scripted import (
    ASSUMPTION,
    KEYS,
    OPTIONS,
    PASSAGE,
    SHOWN,
    asked,
    ruling_out,
    script,
    script_keys,
)
from tests.samples import build

from .conftest import MARKUP
from .test_page import audit, texts


@pytest.fixture(scope="module")
def model(bert):
    model, processor = build(bert)
    model.head.score.weight.data *= 30
    return {"model": model, "processor": processor}


def open_page(page, path):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(path.as_uri())


def test_a_guess_is_never_an_option_that_is_ruled_out(page, model, tmp_path, monkeypatch):
    (alone,) = explain(questions=asked("Which?"), prove=False, **model).records
    first, second, third = sorted(range(3), key=lambda option: -alone["scores"][option])
    # The model reads all three as one question, since its tokenizer knows no capitals.
    results = {"Which?": ruling_out(first), "which?": ruling_out(first, second), "WHICH?": ruling_out(0, 1, 2)}
    script(monkeypatch, results)
    found = explain(questions=[asked(words, label=second) for words in results], **model)
    assert [(each["label"], each["guess"]) for each in found.records] == [(first, g) for g in ([second], [third], [])]
    found.save(tmp_path / "page.html")
    open_page(page, tmp_path / "page.html")
    for record, option in zip(found.records, (second, third), strict=False):
        letter, chance = "ABC"[option], f"{alone['scores'][option]:.1%}"
        assert texts(page, "h1") == [f"Guess {letter}: {OPTIONS[option]}"]
        (verdict,) = texts(page, "#verdict")
        assert chance in verdict and "A proof rules out" in verdict and f"the model picks {'ABC'[first]}" in verdict
        assert "ruled out" in texts(page, ".standing")[first] and "the guess" in texts(page, ".standing")[option]
        assert in_words(record).startswith(f"Guess: {letter}. {OPTIONS[option]} ({chance})\nThe guess leaves out")
        page.click("#next")
    assert texts(page, "h1") == ["No answer"] and "A proof rules out every option." in texts(page, "#verdict")[0]
    assert in_words(found.records[2]) == "No answer. A proof rules out every option."
    assert [text[0] for text in texts(page, "option")] == ["✓", "✗", "2"]


def test_wrong_answers_include_those_of_the_model_that_the_prover_put_right(page, model, tmp_path, monkeypatch):
    script_keys(monkeypatch)
    cases = {"right": ("Proved?", 0), "saved": ("Proved?", 1), "second": ("Convention?", 2)}
    found = explain(questions=[asked(words, id=name, label=0) for name, (words, _) in cases.items()], **model)
    for record, (_, choice) in zip(found.records, cases.values(), strict=True):
        record |= {"label": choice, "best": [choice]}
    found.save(tmp_path / "page.html")
    open_page(page, tmp_path / "page.html")
    page.get_by_label("Wrong answers only").check()
    assert [text.partition(":")[0] for text in texts(page, "option")] == ["✓ saved (model wrong)"]
    assert texts(page, "#verdict") == ["✓ That is the key. Without the prover, the model picks B."]


def test_the_heading_says_what_was_shown(page, model, tmp_path, monkeypatch):
    script(monkeypatch, SHOWN)
    found = explain(questions=list(map(asked, SHOWN)), **model)
    found.save(tmp_path / "page.html")
    open_page(page, tmp_path / "page.html")
    expected = [
        ("Proved", "Proof", "the answer follows from these sentences"),
        ("Shown false", "Proof", "what B says is false, given these sentences"),
        ("Shown possible", "Example", "A is the answer because what it says could be true."),
        ("Shown not necessary", "Counterexample", "A is the answer because what it says need not be true."),
        ("False if", "Proof", "what B says is false, given these sentences and the assumptions"),
    ]
    for number, (record, (badge, title, words)) in enumerate(zip(found.records, expected, strict=True)):
        page.get_by_label("Question", exact=True).select_option(index=number)
        assert texts(page, ".basis") == [badge] and texts(page, "#grounds h2") == [title]
        assert words in texts(page, "main")[0] and f"{badge}:" in in_words(record)
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_report_names_rows_crosses_only_a_wrong_key_and_keeps_assumptions_apart(page, command, tmp_path, monkeypatch):
    script_keys(monkeypatch)
    with (tmp_path / "bank.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [["", PASSAGE, words, *OPTIONS, "A"] for words in KEYS]
        rows[-1][0] = MARKUP
        csv.writer(file).writerows([["id", "passage", "question", "A", "B", "C", "answer"], *rows])
    command("prove", tmp_path / "bank.csv", "--output", tmp_path / "report.html")
    open_page(page, tmp_path / "report.html")
    assert [text for text in texts(page, "#counts li") if text[0] != "0"] == [
        "1 wrong key",
        "1 with two right answers under a convention",
        "1 unchecked",
        "1 confirmed only on an assumption",
        "1 confirmed",
    ]
    assert texts(page, "#counts .fault") == ["1 wrong key"]
    assert texts(page, "#faults strong") == [f"Row 6, id {MARKUP}", "Row 5"] and not page.locator("img").count()
    assert texts(page, "#faults a") == [f"{PASSAGE} Which must be false?", f"{PASSAGE} Convention?"]
    assert [text.partition(":")[0] for text in texts(page, "option")] == [
        f"✗ row 6, id {MARKUP} (wrong key)",
        "row 5 (two right answers under a convention)",
        "row 4 (unchecked)",
        "(✓) row 3 (confirmed only on an assumption)",
        "✓ row 2 (confirmed)",
    ]
    page.locator("#faults a").last.click()
    expect(page.locator("#finding")).to_have_text("Two right answers under a convention. A and C are both right.")
    assert texts(page, "#verdict") == ["The key is A."] and ASSUMPTION in texts(page, ".reason")[0]
    audit(page)
    page.click("#next")
    assert texts(page, "#verdict") == ["The key is A."] and "The key is unchecked." in texts(page, "#answer")[0]
