"""How findings are counted and listed, and how they name their questions."""

import json

import pytest
from openpyxl import Workbook

from focal_questions.reading.settings import ReadingOptions
from focal_reasoner.answering.key_check import MOST_LISTED
from focal_reasoner.answering.question_locations import question_places
from focal_reasoner.cli import main
from tests.samples import read_jsonl, write_jsonl

from .scripted import KEYS, PASSAGE, asked, script_keys
from .test_proving import table

WRONG = "Which must be false?"


@pytest.fixture
def keyed(tmp_path, monkeypatch):
    script_keys(monkeypatch)
    return write_jsonl(tmp_path / "bank.jsonl", [asked(words, label=0) for words in KEYS])


def after_the_progress(capsys):
    return capsys.readouterr().err.rpartition("]\n")[2].splitlines()


def test_the_faults_are_listed_and_what_rests_on_an_assumption_is_counted_apart(keyed, capsys):
    main(["prove", str(keyed)])
    assert after_the_progress(capsys) == [
        "line 4: several_right under a convention. A and C are both right.",
        f"    {PASSAGE} Convention?",
        "line 5: wrong_key. The key is A, but B is right.",
        f"    {PASSAGE} {WRONG}",
        "wrong_key          1",
        "several_right      0",
        "several_right      1  under a convention",
        "none_right         0",
        "contradiction      0",
        "unchecked          1",
        "confirmed          1",
        "confirmed          1  only on an assumption",
    ]


def test_the_list_of_faults_is_short_and_holds_nothing_that_a_terminal_would_obey(keyed, capsys):
    row = asked(WRONG, label=0, id="q\x1b[2J", context="Ann\x1b[31m is\ntall. " * 20)
    main(["prove", str(write_jsonl(keyed, [row] * (MOST_LISTED + 3)))])
    lines = after_the_progress(capsys)
    assert lines[2 * MOST_LISTED : 2 * MOST_LISTED + 2] == ["The output has 3 more.", "wrong_key         23"]
    assert lines[1].endswith(f"… {WRONG}") and all(line.isprintable() and len(line) < 80 for line in lines)


def test_a_table_holds_only_a_fault_against_a_key(command, keyed, tmp_path):
    command("prove", keyed, "--output", tmp_path / "checked.csv")
    rows = table(tmp_path / "checked.csv")
    assert [(row["is_right"], row["finding_basis"], row["finding_reason"].partition(".")[0]) for row in rows] == [
        ("True", "proved", "The key is right"),
        ("True", "assumed", "Confirmed only on an assumption"),
        ("", "", "Only an assumption speaks against the key"),
        ("", "assumed", "Two right answers under a convention"),
        ("False", "proved", "The key is A, but B is right"),
    ]


def test_the_json_lines_name_each_findings_place(command, keyed, trained, tmp_path):
    places = [f"line {number}" for number in range(1, 6)]
    assert [line["finding_place"] for line in read_jsonl(command("prove", keyed))] == places
    explained = command("explain", trained, keyed, "--max_questions", 2, "--output", tmp_path / "page.html")
    assert [record["place"] for record in read_jsonl(explained)] == places[:2]


@pytest.mark.parametrize(
    ("name", "text", "places"),
    [
        ("plain.csv", "question,A,B\nWho?,Ann,Ben\nWho?,Ann,Cy\n", ["row 2", "row 3"]),
        (
            "gaps.csv",
            '"Term 1\nLogic"\n\nquestion,A,B\n"Who\n\nis it?",Ann,Ben\n\n,,\nWho?,Ann,Cy\n',
            ["row 4", "row 7"],
        ),
        ("excel.csv", "sep=;\r\nquestion;A;B\r\nWho?;Ann;Ben\r\n", ["row 2"]),
        ("ids.tsv", "ID\tquestion\tA\tB\n0\tWho?\tAnn\tBen\n\tWho?\tAnn\tCy\n", ["row 2, id 0", "row 3"]),
        ("numbers.csv", "No.,question,A,B\n12b,Who?,Ann,Ben\n", ["row 2, No. 12b"]),
        ("marks.csv", "question,A,B,No\nWho?,Ann,Ben,x\n", ["row 2"]),
        ("options.csv", "question,option,is_correct\nWho?,Ann,1\n,Ben,0\nWhy?,So,0\n,Thus,1\n", ["row 2", "row 4"]),
        (
            "own.json",
            json.dumps([asked("Who?", id=0), asked("Who?", number=7), asked("Who?")]),
            ["id 0", "number 7", "item 3"],
        ),
        ("aiken.txt", "Who?\nA. Ann\nB. Ben\nANSWER: A\n\nWhy?\nA. So\nB. Thus\nANSWER: B\n", ["line 1", "line 6"]),
    ],
)
def test_a_question_is_named_by_the_row_that_a_spreadsheet_shows_and_by_its_own_number(tmp_path, name, text, places):
    (tmp_path / name).write_bytes(text.encode())
    assert list(question_places(tmp_path / name, ReadingOptions())) == places


def test_a_workbooks_question_is_named_by_its_row(tmp_path):
    book = Workbook()
    for row in (["Term 1"], [], ["#", "question", "A", "B"], [1, "Who?", "Ann", "Ben"], [], [2, "Who?", "Ann", "Cy"]):
        book.active.append(row)
    book.save(tmp_path / "bank.xlsx")
    assert list(question_places(tmp_path / "bank.xlsx", ReadingOptions())) == ["row 4, # 1", "row 6, # 2"]


def test_a_question_in_a_folder_is_named_without_the_folders_path(tmp_path):
    write_jsonl(tmp_path / "dev_1.txt", [asked("Who?")])
    assert list(question_places(tmp_path, ReadingOptions())) == ["dev_1.txt, line 1"]
