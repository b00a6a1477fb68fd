"""Checking a file's keys."""

import pytest
from openpyxl import Workbook, load_workbook

from focal_logic import Prover
from focal_logic.findings import FAULTS, check_key
from focal_reasoner.answering import proving
from focal_reasoner.cli import main
from tests.processes import ROOT
from tests.samples import read_jsonl, write_jsonl

NONE = "--matcher", "none"
AGES = "Ann is older than Bo. Ann is older than Sue. Bo is older than Cy."
JUDGED = ["True", "False", "Unknown"]


def row(context, options, label, question="Which must be true?"):
    return {"context": context, "question": question, "options": options, "label": label}


# A question for each finding, and one whose key is confirmed only on an assumption.
BANK = {
    "confirmed": row(AGES, ["Ann is older than Cy.", "Cy is older than Ann."], 0),
    "unchecked": row(AGES, ["Ann lies.", "Bo lies."], 0, "Which most weakens the argument?"),
    "assumed": row("Either Tom sings or Sue dances. Tom sings.", JUDGED, 1, "True, false or unknown? Sue dances."),
    "wrong_key": row(AGES, ["Ann is older than Cy.", "Sue is older than Cy."], 1),
    "several_right": row(AGES, ["Ann is older than Cy.", "Sue is older than Ann.", "Sue is younger than Ann."], 0),
    "none_right": row(AGES, ["Cy is older than Ann.", "Sue is older than Ann."], 0),
    "contradiction": row(f"{AGES} Cy is older than Ann.", ["Sue is older than Bo.", "Bo is older than Sue."], 0),
}
ROWS = [{"id": name, **question} for name, question in BANK.items()]


def test_each_finding_comes_with_its_grounds_and_the_counts_end_the_run(tmp_path, capsys):
    main(["prove", str(write_jsonl(tmp_path / "bank.jsonl", ROWS)), *NONE])
    printed = capsys.readouterr()
    lines = {line["id"]: line for line in read_jsonl(printed.out)}
    expected = {name: (name, "proved") for name in BANK}
    expected |= {"assumed": ("confirmed", "assumed"), "unchecked": ("unchecked", None)}
    assert {name: (line["finding"], line["finding_basis"]) for name, line in lines.items()} == expected

    def grounds(name):
        reasons, context = lines[name]["finding_reasons"], BANK[name]["context"]
        return [(r["claim"], {context[a:b] for a, b in r["proof"]}, bool(r["counterexample"])) for r in reasons]

    ages = {"Ann is older than Bo.", "Bo is older than Cy."}
    assert grounds("confirmed") == [("A is right.", ages, False)]
    assert grounds("wrong_key") == [("A is right.", ages, False), ("B is wrong.", set(), True)]
    assert grounds("several_right") == [
        ("A is right.", ages, False),
        ("C is right.", {"Ann is older than Sue."}, False),
    ]
    assert grounds("none_right") == [("A is wrong.", ages, False), ("B is wrong.", {"Ann is older than Sue."}, False)]
    assert grounds("contradiction")[0][1] == ages | {"Cy is older than Ann."}
    assert "not both" in lines["assumed"]["finding_reasons"][0]["assumptions"][0]
    assert [" ".join(line.split()) for line in printed.err.splitlines()[-7:]] == [
        *(f"{kind} 1" for kind in (*FAULTS, "unchecked", "confirmed")),
        "confirmed 1 only on an assumption",
    ]


def test_a_file_without_keys_gets_no_findings_and_a_row_without_one_is_unchecked(command, tmp_path):
    keyless = {name: value for name, value in ROWS[0].items() if name != "label"}
    (line,) = read_jsonl(command("prove", write_jsonl(tmp_path / "none.jsonl", [keyless]), *NONE))
    assert "finding" not in line
    lines = read_jsonl(command("prove", write_jsonl(tmp_path / "some.jsonl", [keyless, ROWS[3]]), *NONE))
    assert [line["finding"] for line in lines] == ["unchecked", "wrong_key"]


def test_a_workbook_gains_the_findings_as_columns(command, tmp_path):
    book, asked = Workbook(), BANK["wrong_key"]
    book.active.append(["passage", "question", "A", "B", "answer"])
    book.active.append([asked["context"], asked["question"], *asked["options"], "B"])
    book.save(tmp_path / "bank.xlsx")
    command("prove", tmp_path / "bank.xlsx", *NONE, "--output", tmp_path / "checked.xlsx")
    cells = dict(zip(*load_workbook(tmp_path / "checked.xlsx").active.values, strict=True))
    assert (cells["answer"], cells["finding"], cells["finding_basis"]) == ("B", "wrong_key", "proved")
    assert cells["finding_reason"].startswith("The key is B, but A is right. Proof: ")
    assert "B is wrong. Counterexample: " in cells["finding_reason"]


def test_a_report_replaces_only_a_page_and_goes_on_after_a_stop_with_the_keys_as_they_now_are(
    command, tmp_path, monkeypatch
):
    bank, page, asked = write_jsonl(tmp_path / "bank.jsonl", ROWS), tmp_path / "report.html", []

    class Stopping(Prover):
        def prove_all(self, questions):
            for question in questions:
                asked.append(question.id)
                if len(asked) == len(ROWS):
                    raise KeyboardInterrupt
                yield from super().prove_all([question])

    command("prove", bank, *NONE, "--output", page)
    whole = page.read_text()
    monkeypatch.setattr(proving, "Prover", Stopping)
    write_jsonl(bank, [each | {"label": 1 - each["label"]} for each in ROWS])
    with pytest.raises(SystemExit):
        command("prove", bank, *NONE, "--output", page)
    command("prove", write_jsonl(bank, ROWS), *NONE, "--output", page)
    assert asked == [*BANK, "contradiction"] and page.read_text() == whole
    page.write_text("<h1>Mine</h1>")
    with pytest.raises(SystemExit, match="is not from this command"):
        command("prove", bank, *NONE, "--output", page)
    assert page.read_text() == "<h1>Mine</h1>"


@pytest.mark.parametrize(
    ("options", "key"),
    [
        (["Ann is older than Cy.", "Sue is younger than Ann.", "Both A and B"], 2),
        (["Ann is older than Cy.", "Sue is younger than Ann.", "All of the above"], 2),
        (["Cy is older than Ann.", "Sue is older than Ann.", "Neither A nor B"], 2),
        (["Cy is older than Ann.", "Sue is older than Ann.", "None of the above"], 2),
    ],
)
def test_an_option_about_the_others_makes_no_fault(options, key):
    result = Prover(matcher=None).prove(context=AGES, question="Which must be true?", options=options)
    assert check_key(result, key).kind in ("confirmed", "unchecked")


@pytest.mark.parametrize("options", [JUDGED, ["False", "True", "Unknown"]])
def test_the_counterexample_to_a_key_of_true_or_false_shows_the_opposite(options):
    asked = {"context": "If Ann is late, Ben is angry.", "question": "True, false or unknown? Ann is late."}
    result = Prover(matcher=None).prove(**asked, options=options)
    for key, opposite in {"True": "Ann is not late.", "False": "Ann is late."}.items():
        finding = check_key(result, options.index(key))
        assert finding.kind == "wrong_key" and opposite in finding.reasons[-1][1].counterexample


@pytest.mark.parametrize(
    ("question", "wrong"),
    [("Which must be true?", "Cy is older than Ann."), ("Each of these must be true EXCEPT:", "Ann is older than Cy.")],
)
def test_a_key_that_a_proof_rules_out_is_wrong_even_where_the_answer_is_in_doubt(question, wrong):
    result = Prover(matcher=None).prove(context=AGES, question=question, options=[wrong, "Sue is lofty."])
    wrong, other = check_key(result, 0), check_key(result, 1)
    assert (wrong.kind, wrong.basis, other.kind) == ("wrong_key", "proved", "unchecked")
    assert {AGES[start:end] for start, end in wrong.reasons[0][1].proof} == {AGES[:21], AGES[-20:]}


def test_only_a_proof_accuses_a_key():
    asked, prover = {"question": BANK["assumed"]["question"], "options": JUDGED}, Prover(matcher=None)
    assumed = prover.prove(context=BANK["assumed"]["context"], **asked)
    assert [check_key(assumed, key).kind for key in range(3)] == ["unchecked", "confirmed", "unchecked"]
    proved = prover.prove(context="If Sue dances, Tom sings. Tom does not sing.", **asked)
    assert check_key(proved, 2).kind == "wrong_key"


def test_a_key_that_is_unread_is_not_accused_beside_a_proved_option():
    options = ["Ann is older than Cy.", "Sue, oddly enough, wonders why."]
    result = Prover(matcher=None).prove(context=AGES, question="Which must be true?", options=options)
    assert (result.label, result.basis, check_key(result, 1).kind) == (0, "proved", "unchecked")
    with pytest.raises(ValueError, match="none of the 2 options"):
        check_key(result, -1)


def test_a_key_that_fits_under_a_convention_is_a_second_right_answer():
    asked = {"context": "Ben is taller than Ann. Ann is taller than Cy.", "question": "Which must be true?"}
    result = Prover(matcher=None).prove(**asked, options=["Ben is the tallest.", "Ben is taller than Cy."])
    finding = check_key(result, 0)
    assert (finding.kind, finding.basis, finding.summary) == ("several_right", "assumed", "A and B are both right.")
    assert check_key(result, 1).kind == "confirmed"


def test_the_tutorials_changed_key_is_the_only_fault_and_is_reported_as_shown(command, tmp_path):
    bank = (ROOT / "examples/bank.csv").read_text("utf-8")
    (tmp_path / "bank.csv").write_text(bank.replace("than the birch.,C", "than the birch.,A"), "utf-8")
    command("prove", tmp_path / "bank.csv", *NONE, "--output", tmp_path / "bank.xlsx")
    header, *rows = load_workbook(tmp_path / "bank.xlsx").active.values
    (fault,) = [cells[first : first + 3] for cells in rows if cells[first := header.index("finding")] in FAULTS]
    assert f"| {' | '.join(fault)} |" in (ROOT / "docs/tutorial.md").read_text("utf-8")
