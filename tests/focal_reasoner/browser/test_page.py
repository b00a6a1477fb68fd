"""The page in a browser."""

import copy
import math
import re
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations, count

import pytest
from playwright.sync_api import expect

from focal_reasoner.explain import explain
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.focal_reasoner.answering.test_findings import AGES, BANK, JUDGED, NONE, ROWS, row
from tests.modeling_focal.backbones.test_listed import untrained
from tests.samples import FERRY, HEIGHTS, build, write_jsonl

from .conftest import MARKUP, OVERFLOWS, violations

KINDS = ["focal", "chains", "dagn", "dependency", "plain", "language model"]
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, range = document.createRange();
    for (const word of node.data.matchAll(/[A-Za-z]+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""
STYLES = """(all) => all.map((path) =>
  [path.dataset.relation, getComputedStyle(path).stroke + getComputedStyle(path).strokeDasharray])"""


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
        found = explain(model, [question, FERRY], processor=processor, prove=False)
        wrong, right = found.records
        wrong["gold"], right["gold"] = int(not wrong["label"]), right["label"]
        return found

    return {kind: of(kind) for kind in KINDS}


@pytest.fixture
def show(page, tmp_path):
    numbers = count()

    def opened(explanations, width=1280):
        explanations.save(path := tmp_path / f"{next(numbers)}.html")
        page.set_viewport_size({"width": width, "height": 640})
        page.goto(path.as_uri())
        return explanations.records[0]

    return opened


def figures(rows):
    """The signed figures of some rows of evidence, read from their words."""
    found = (re.search(r"(▲ for|▼ against) ([\d.]+)", text) for text in rows.locator(".effect").all_text_contents())
    return [0 if each is None else float(each[2]) * (1 if "for" in each[1] else -1) for each in found]


def lit(page):
    return "".join(page.locator("#passage .lit").all_text_contents()).replace(" ", "")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


@contextmanager
def printing(page):
    """Shows the page as it is laid out for paper, and gives the questions there."""
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    yield page.locator("article:visible")
    page.emulate_media(media="null")
    page.evaluate("dispatchEvent(new Event('afterprint'))")


def audit(page, schemes=("light", "dark")):
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert page.evaluate(BROKEN_WORDS) == page.outside == []
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_css("color-scheme", scheme)
        assert violations(page) == []


def test_proofs_assumptions_counterexamples_and_guesses_are_told_apart(page, show, bert):
    model, processor = build(bert, use_chains=True)
    model.head.score.weight.data *= 300
    hedged = "What a lovely morning in the park!"
    questions = [
        BANK["confirmed"] | {"context": f"{AGES} {hedged}"},
        BANK["assumed"],
        row("If Ann is late, Ben is angry. Ben is angry.", JUDGED, 2, "True, false or unknown? Ann is late."),
        BANK["confirmed"] | {"question": "Which most weakens the argument?"},
    ]
    found = explain(model, questions, processor=processor, matcher="none")
    record = show(found, 320)
    assert page.title().startswith(found.title) and texts(page, "header") == [f"{found.title}. {found.about}"]
    assert "Proofs come from a separate prover" in found.about and "not that an answer follows" not in found.about
    assert texts(page, "h1") == ["A: Ann is older than Cy. Follows if"]
    assert texts(page, "#proof li") == [AGES[start:end] for start, end in record["prover"]["proof"]] != []
    assert page.locator("#passage [data-step]").count() == 2 and "".join(texts(page, "#passage .unread")) == hedged
    assert texts(page, ".verdict") == ["must hold, on an assumption", "cannot hold, on an assumption"]
    assert texts(page, "h2") == ["Proof", "The options", "The model's evidence"]
    audit(page)

    page.click("#next")
    assert texts(page, "h1") == ["B: False Follows if"] and "not both" in texts(page, "#assumptions")[0]
    assert texts(page, "#finding") == ["Confirmed only on an assumption."]
    page.click("#next")
    assert texts(page, "h1") == ["Proved C: Unknown"]
    assert texts(page, "#grounds .counterexample li:first-child") == ["Ann is not late.", "Ann is late."]
    page.click("#next")
    assert texts(page, "h1")[0].startswith("Guess ") and page.locator("#walk li").count() == 2
    assert not page.locator("ol, [data-step]").count()
    guess = "✓" if found.records[3]["label"] == 0 else "✗"
    assert [text.split()[0] for text in texts(page, "option")] == ["(✓)", "(✓)", "✓", guess]
    assert texts(page, "#position") == ["4 of 4"] and page.is_disabled("#next")


def test_a_puzzle_shows_an_arrangement_as_a_table(page, command, tmp_path):
    context = "Three people sit in a row: Ann, Ben and Cy. Ann sits immediately to the left of Ben."
    asked = row(context, ["Cy is in the middle.", "Ann is in the middle."], 1, "Which could be true?")
    command("prove", write_jsonl(tmp_path / "one.jsonl", [asked]), *NONE, "--output", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert texts(page, "#grounds .arrangement :is(th[scope=row], th[scope=row] + td)") == "1 Cy 2 Ann 3 Ben".split()
    assert not page.locator("#no-keys").count()
    audit(page)


@pytest.mark.parametrize(
    ("labels", "words"),
    [([None, None], "No keys were found in this file"), ([0, None], "1 of the 2 questions has no key")],
)
def test_a_report_says_that_keys_are_missing(page, command, tmp_path, labels, words):
    rows = [BANK["confirmed"] | {"label": label} for label in labels]
    command("prove", write_jsonl(tmp_path / "bank.jsonl", rows), *NONE, "--output", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_text(words)).to_be_in_viewport()


def test_a_report_opens_with_its_findings_and_each_leads_to_its_grounds(page, command, tmp_path):
    command("prove", write_jsonl(tmp_path / "bank.jsonl", ROWS), *NONE, "--output", tmp_path / "report.html")
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto((tmp_path / "report.html").as_uri())
    assert page.title().startswith("bank.jsonl") and texts(page, "#counts li")[:2] == ["1 wrong key", "1 several right"]
    order = ["wrong_key", "several_right", "none_right", "contradiction", "unchecked", "assumed", "confirmed"]
    assert [re.search(r"id (\w+)", text)[1] for text in texts(page, "option")] == order
    assert [text[0] == "✓" for text in texts(page, "option")] == [name == "confirmed" for name in order]
    audit(page)
    headings = {
        "wrong_key": ["Proof", "B is wrong."],
        "several_right": ["A is right.", "C is right."],
        "none_right": ["A is wrong.", "B is wrong."],
        "contradiction": ["These sentences cannot all be true"],
    }
    for name, expected in headings.items():
        page.locator("#faults li", has_text=f"id {name}").get_by_role("link").click()
        expect(page.locator("h2")).to_have_text([*expected, "The options"])
        expect(page.locator("#finding")).to_be_in_viewport()
    page.get_by_label("Faults only").check()
    assert texts(page, "#position") == ["4 of 4"]
    with printing(page) as questions:
        assert [re.search(r"id (\w+)", text)[1] for text in texts(questions, ".place")] == order[:4]
        expect(page.get_by_text("Faults only: 4 of the 7 questions.")).to_be_visible()


def test_on_a_phone_no_fault_is_hidden_without_a_sign_and_the_menu_shows_its_whole_entry(page, command, tmp_path):
    rows = [BANK["wrong_key"] | {"id": number} for number in range(6)]
    command("prove", write_jsonl(tmp_path / "bank.jsonl", rows), *NONE, "--output", tmp_path / "report.html")
    page.set_viewport_size({"width": 390, "height": 640})
    page.goto((tmp_path / "report.html").as_uri())
    faults = page.locator("#faults li:visible")
    assert faults.count() == 4
    with printing(page):
        assert faults.count() == 6
    page.get_by_role("button", name="Show all 6 faults").click()
    assert faults.count() == 6
    page.get_by_label("Question", exact=True).select_option(index=5)
    assert page.locator("#chosen").inner_text() == texts(page, "option")[5]
    assert page.locator("#chosen").bounding_box() == page.locator("select").bounding_box()
    assert not any(page.locator(box).evaluate(OVERFLOWS) for box in ("#faults", "#chosen"))


@pytest.mark.parametrize(("kind", "width"), list(zip(KINDS, [1280, 360] * 3, strict=True)))
def test_the_models_reasons_are_its_largest_effects_and_their_words_stay_lit(page, show, explained, kind, width):
    record = show(explained[kind], width)
    label, gold = record["label"], record["gold"]
    assert texts(page, "h1") == [f"Guess {'ABCD'[label]}: {record['options'][label]}"]
    assert f"✗ The key is {'ABCD'[gold]}" in page.locator("#verdict").text_content()
    passage = [part for part in record["units"] + record["sentences"] if part["part"] == "context" and part["effect"]]
    top = sorted(passage, key=lambda part: -abs(part["effect"][label]))
    top = [part for part in top if abs(part["effect"][label]) >= 0.05 or part["best_without"] != record["best"]][:3]
    reasons = page.locator("#why button")
    assert ("untrained for this task" in texts(page, "header")[0]) == (kind == "language model")
    if kind == "chains":
        assert (
            reasons.all_text_contents()
            == ["Anna is taller than Ben.", "Ben is taller than Carla."][:: -1 if label else 1]
        )
        words = reasons.first.text_content()
    else:
        assert figures(reasons) == [pytest.approx(part["effect"][label], abs=0.006) for part in top]
        words = "".join(role["text"] for role in sorted(top[0]["roles"].values(), key=lambda role: role["start"]))
    reasons.first.click()
    page.mouse.move(0, 0)
    page.locator("#details > :last-child").scroll_into_view_if_needed()
    assert lit(page) == words.replace(" ", "")
    expect(page.locator("#passage .lit").first).to_be_in_viewport()

    for panels in [page.locator("#evidence .panel"), *[page.locator("#graph .panel")] * bool(record["kind"])]:
        assert [text[0] for text in texts(panels, "h4")] == ["ABCD"[label], "ABCD"[gold]]
        first, second = (panel.bounding_box() for panel in panels.all())
        assert first["y"] == second["y"] if width > 360 else first["x"] == second["x"]
    panel = page.locator("#evidence .panel").first
    sizes = list(map(abs, figures(panel.locator("> .effects"))))
    assert sizes == sorted(sizes, reverse=True) and not panel.locator("> .effects b").count()
    assert bool(panel.locator("details b").count()) == bool(record["kind"])
    if record["kind"]:
        graphs, few = [record["graphs"][option] for option in (label, gold)], page.locator(".box").count()
        if few < (boxes := sum(len(graph["units"]) for graph in graphs)):
            page.click("#show-all")
        assert 0 < few <= 20 and page.locator(".box").count() == boxes and page.locator("#key").count() == 1
        for graph, panel in zip(graphs, page.locator("#graph .panel").all(), strict=True):
            if (links := sum(link["source"] != "global" for link in graph["links"])) <= 12:
                expect(panel.locator("path")).to_have_count(links)
            else:
                expect(panel).to_contain_text(f"have {links} links")
    audit(page, {"focal": ["light", "dark"]}.get(kind, []))


def test_each_relation_has_one_style_a_rule_has_a_direction_and_no_two_links_coincide(page, show, explained):
    found, relations = copy.deepcopy(explained["focal"]), ["same", "coref", "implies", "before", "after"]
    record = found.records[0]
    for option, graph in enumerate(record["graphs"]):
        graph["links"] = [{"source": 1, "target": 0, "relation": name} for name in relations[option:]]
    for unit in record["units"]:
        unit |= {"effect": [0] * 4, "best_without": None, "note": "negated"}
    record |= {"label": 0, "gold": 1}
    show(found)
    page.click("#show-all")
    styles = set()
    for option in (1, 2, 3):
        page.click(f"#option-{option}")
        expect(page.locator(".figure path")).to_have_count(10 - option)
        styles |= set(map(tuple, page.locator("#graph path").evaluate_all(STYLES)))
    assert len(styles) == len({style for _, style in styles}) == len(relations)
    figure = page.locator(".figure").first
    lefts = sorted(figure.locator("path").evaluate_all("(all) => all.map((path) => path.getBBox().x)"))
    assert all(right - left > 4 for left, right in zip(lefts, lefts[1:], strict=False))
    _, arrow = figure.locator("[data-relation=implies]").get_attribute("d").split("M")[1:]
    tip = figure.locator("svg").bounding_box()["y"] + float(arrow.split("L")[1].split()[1])
    result = figure.locator(".box[data-name=u0]").bounding_box()
    assert result["y"] < tip < result["y"] + result["height"]
    for words in ("Bold words", "(negative)", "thick", "faded", "Yellow fill", "side bar", "arrow"):
        assert words in texts(page, "#key")[0]


def test_a_crowded_graph_draws_the_links_of_one_box_and_lists_all_in_words(page, show, explained):
    found = copy.deepcopy(explained["focal"])
    record = found.records[0]
    record["units"] = [record["units"][0]] * 16
    links = [{"source": a, "target": b, "relation": "same"} for a, b in combinations(range(16), 2) if b != 14]
    links.append({"source": 5, "target": 2, "relation": "implies"})
    record["graphs"] = [{"units": list(range(16)), "links": links}] * 4
    show(found, 390)
    page.click("#show-all")
    figure = page.locator(".figure").first
    boxes, lines = figure.locator(".box"), figure.locator("path:visible")
    expect(lines).to_have_count(1)
    assert boxes.nth(2).locator(".links").inner_text() == "Result of 6. Same words as 1, 2, 4–14, 16."
    assert boxes.nth(5).locator(".links").inner_text().startswith("Condition of 3.")
    boxes.nth(2).click()
    boxes.nth(3).hover()
    top, places = figure.bounding_box()["y"], [box.bounding_box() for box in boxes.all()]

    def rows_reached(line, pattern):
        heights = [top + float(y) for y in re.findall(pattern, line.get_attribute("d"))]
        return [row for row, box in enumerate(places) if any(0 < y - box["y"] < box["height"] for y in heights)]

    rule, same = lines.all()
    assert rows_reached(same, r" ([\d.]+)H") == [*range(14), 15]
    assert rows_reached(rule, r" ([\d.]+)H") == [2, 5] and rows_reached(rule, r"L[\d.]+ ([\d.]+)L") == [2]
    assert same.bounding_box()["x"] - rule.bounding_box()["x"] > 8
    audit(page, ["light"])


def test_a_sentence_names_the_passages_fact_that_most_supports_the_models_answer(page, show, explained):
    found = copy.deepcopy(explained["focal"])
    record = found.records[0]
    record |= {"label": 0, "best": [0], "scores": [0.8, 0.1, 0.05, 0.05]}
    for number, unit in enumerate(record["units"]):
        effect = {0: -3, 1: 1, 2: 0.5}.get(number, 0 if unit["part"] == "context" else 5)
        unit |= {"effect": [effect] * 4, "masked": [math.log(0.75)] * 4, "best_without": [0]}
    show(found)
    assert texts(page, "#strongest") == [
        "The fact of the passage that most supports A is “Ben is taller than Carla”. "
        "Without it, A falls from 80.0% to 60.0%."
    ]
    record["units"][1]["effect"], record["units"][2]["effect"] = None, [-1] * 4
    show(found)
    assert texts(page, "#strongest") == ["Among those that were measured, no single fact of the passage supports A."]


def test_printing_gives_every_question_unfolded_and_leaves_the_page_as_it_was(page, show, explained):
    show(explained["focal"])
    page.emulate_media(color_scheme="dark")
    before = page.locator("main").inner_text()
    with printing(page) as questions:
        assert texts(questions, "#passage") == [HEIGHTS.context, FERRY.context]
        assert not page.locator("main:visible, nav:visible, .control:visible, details:not([open]):visible").count()
        assert questions.first.locator(".links:visible").count()
        expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert page.locator("main").inner_text() == before and not page.locator("article").count()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_the_largest_effect_is_shown_and_one_that_changes_the_answer_is_never_called_none(page, show, explained):
    found = copy.deepcopy(explained["focal"])
    record = found.records[0]
    label, units = record["label"], record["units"]
    for unit in units:
        unit |= {"effect": [0] * 4, "best_without": record["best"]}
    units[0] |= {"effect": [0.02] * 4, "best_without": [record["gold"]]}
    own = next(unit for unit in units if unit["option"] == label)
    record["graphs"][label]["units"] += range(len(units), len(units) + 7)
    units += [own | {"effect": [size] * 4} for size in (0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 3)]
    show(found)
    assert {0.02, 3} <= set(figures(page.locator(".figure").first))
    assert f"Without it, the model picks {'ABCD'[record['gold']]}." in texts(page, "#why")[0]
    assert not [text for text in texts(page, "[data-name=u0]") if "no effect" in text]


@pytest.mark.parametrize("width", [1280, 360])
def test_lit_words_come_into_view_in_a_long_passage(page, show, bert, width):
    model, processor = build(bert, ARCHITECTURES["plain"], max_seq_length=16)
    asked = BANK["confirmed"] | {"context": AGES.replace("Sue is tall.", "Sue is tall.\n" * 40)}
    show(explain(model, asked, processor=processor, matcher="none"), width)
    for step in page.locator("#proof button").all():
        step.hover()
        assert lit(page) == step.text_content().replace(" ", "")
        expect(page.locator("#passage .lit").last).to_be_in_viewport(ratio=0.9)


def test_the_keyboard_reaches_everything_and_a_questions_link_survives_a_reload(page, show, explained):
    show(explained["focal"])

    def tab_to(selector):
        for _ in range(99):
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
    tab_to(".controls button:last-child")
    assert lit(page) == selected != "" and texts(page, "#graph h3")[0][-1] == texts(page, ".controls button")[-1]
    tab_to("summary")
    tab_to("#show-all")
    assert page.locator("#show-all").get_attribute("aria-expanded") == "true"
    page.get_by_label("Wrong answers only").check()
    assert [text[:9] for text in page.locator("option").all_text_contents()] == ["✗ heights"]


def test_the_accessibility_check_can_fail(page):
    page.goto("about:blank")
    page.set_content('<button></button><p style="color:#ccc">Faint</p>')
    assert {"button-name", "color-contrast"} <= {rule for rule, *_ in violations(page)}


def test_a_tie_is_no_answer_and_gets_no_tick(page, show, bert):
    model, processor = build(bert)
    model.head.score.weight.data *= 1e-5
    found = explain(model, [HEIGHTS, FERRY], processor=processor, prove=False)
    found.records[1] |= {"options": ["Yes", "No"], "scores": [0.501, 0.499], "best": [0, 1], "label": 0, "gold": 0}
    show(found)
    assert texts(page, "h1") == ["No answer A, B, C and D tie"] and "at 25.0% each" in texts(page, "#verdict")[0]
    assert "A, B, C and D tie" in texts(page, "#whole-graph")[0]
    assert "No single fact of the passage moves this guess" in texts(page, "#why")[0]
    page.get_by_label("Wrong answers only").check()
    page.click("#next")
    assert [text[0] for text in texts(page, "option")] == ["✗", "✗"]
    assert "at 50.1% and 49.9%" in texts(page, "#verdict")[0]


def test_the_cut_is_said_beside_the_answer_and_markup_stays_text(page, show, bert):
    model, processor = build(bert, max_seq_length=40)
    marked = replace(FERRY, id="<i>id</i>", context=MARKUP, options=["<u>Yes</u>", "No"], label=None)
    found = replace(explain(model, [marked, marked], processor=processor, matcher="none"), title=MARKUP, about=MARKUP)
    record = show(found)
    assert page.locator("#passage").text_content() == MARKUP
    assert "".join(texts(page, "#passage .cut")) == MARKUP[record["context_read"][1] :] != ""
    expect(page.get_by_role("note", name="The model stops reading here")).to_be_visible()
    assert "The passage was cut" in texts(page, "#answer")[0]
    assert (page.title(), page.locator("img, u, i").count()) == (f"{MARKUP} · Explained answers", 0)
    assert "light-dark(" not in texts(page, "style")[0]
