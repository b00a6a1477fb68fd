"""A message that names a flag must lead to the right rows when that flag is given."""

import json
import re
import shlex

import openpyxl
import pytest

from data_collators import load_questions
from tests.focal_questions.reading.test_formats import written
from tests.focal_questions.reading.test_reading import CASES
from tests.processes import ROOT
from tests.samples import read_jsonl, write_jsonl

XY = ["x", "y"]
ASKED = {"question": "Q", "options": XY, "answer": "B"}
# A file's rows or bytes, the words of its message that are the advice, and what the user has to add to those.
ADVISED = [
    ([{"train": [ASKED], "test": [ASKED | {"answer": "A"}]}], "--field train", ""),
    ([{"question": "Q", "picks": XY, "answer": "B"}], "--option_columns picks", ""),
    ([ASKED | {"options": [{"n": 1, "body": "x"}, {"n": 2, "body": "y"}]}], "--option_columns options.body", ""),
    ([{"question": "Q", "left": "x", "right": "y", "answer": "B"}], "--option_columns", "left right"),
    ([{"question": "Q", "wrong": ["x"], "correct": "y"}], "--option_columns wrong correct", ""),
    ([ASKED | {"question": {"en": "Q", "fr": "F"}}], "--question_column question.en", ""),
    ([{"tale": "C", "options": XY, "answer": "B"}], "--context_column", "tale"),
    ([ASKED | {"answer": 2}], "--label_base 1", ""),
    ([ASKED | {"label": 0}], "--label_column", "answer"),
    ([{"question": "Q", "options": XY, "right": 2}], "--label_column right --label_base 1", ""),
    ([ASKED | {"options": "x | y"}], "--option_separator '|'", ""),
    ([ASKED | {"options": "x\ny\n"}], "--option_separator '\\n'", ""),
    ([ASKED | {"scenario": "Kim signed in."}], "--context_column scenario", ""),
    ([ASKED | {"scenario": "Kim signed in."}], "--context_column none", ""),
    ([ASKED | {"major": "Clerks sign in.", "minor": "Kim is a clerk."}], "--context_column major minor", ""),
    ([ASKED | {"rule": "Clerks sign in.", "passage": "Kim is a clerk."}], "--context_column rule passage", ""),
    ([ASKED | {"options": ["&#120;", "y"]}], "--unescape_html", ""),
    (b"question,A,B,answer\nYour question,First,Second,The right letter\nQ,x,y,B\n", "--skip_rows 1", ""),
    (b"question,A,B,answer\n,,,\nType it,,,\nKeep it short,,,\nQ,x,y,B\n", "--skip_rows 3", ""),
    (b"question,A,B,answer\nFill in a row for each question\nQ,x,y,B\n", "--skip_rows 1", ""),
    (b"question,A,B,answer\nText (required),One (required),Two (optional),\nQ,x,y,B\n", "--skip_rows 1", ""),
    (b"question,A,B,answer\n,kg,kg,\nQ,x,y,B\n", "--skip_rows 1", ""),
    (b"question,A,B,answer\nQ,x,y,1\n", "--label_base 0", ""),
    (b"Q,x,y,B\n", "--column_names question A B answer", ""),
    (b"ask,left,right,key\nQ,x,y,B\n", "--question_column", "ask --option_columns left right"),
    ("question,A,B,answer\nÉ,x,y,B\n".encode("cp1252"), "--encoding cp1252", ""),
    ("question,A,B,answer\nQ,x,y,B\n".encode("utf-16"), "--encoding utf-16", ""),
]


@pytest.fixture
def message(command, caplog):
    """Gives all that `data` says of a file, as an error or as warnings."""

    def said(path, *flags):
        try:
            command("data", path, "--jsonl", *flags)
        except SystemExit as stop:
            return str(stop)
        return caplog.text

    return said


@pytest.mark.parametrize(("content", "advice", "added"), ADVISED, ids=[advice for _, advice, _ in ADVISED])
def test_the_advice_gives_the_right_rows(command, message, tmp_path, content, advice, added):
    path = tmp_path / ("bank.csv" if isinstance(content, bytes) else "bank.json")
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    assert advice in message(path)
    (row,) = read_jsonl(command("data", path, "--jsonl", *shlex.split(f"{advice} {added}")))
    assert (row["options"], row["label"]) == (XY, 1)


FLAGS = json.loads((CASES / "flags.json").read_text())
# These need several flags, and each message gives the next.
IN_STEPS = {
    "instruction_row.csv": ["--skip_rows 1", "--label_base 1"],
    "html_entities.json": ["--option_columns incorrect_answers correct_answer", "--unescape_html"],
    "two_premise_columns.jsonl": ["--options entailed 'not entailed'", "--context_column major_premise minor_premise"],
}


@pytest.mark.parametrize("name", IN_STEPS)
def test_each_message_advises_the_next_flag_until_the_file_is_read(command, message, caplog, name):
    flags = []
    for advice in IN_STEPS[name]:
        assert advice in message(CASES / name, *flags)
        flags += shlex.split(advice)
    caplog.clear()
    rows = read_jsonl(command("data", CASES / name, "--jsonl", *flags))
    expected = read_jsonl((CASES / f"{name.split('.')[0]}.expected.jsonl").read_text("utf-8"))
    assert ([row | {"id": 0} for row in rows], caplog.text) == ([row | {"id": 0} for row in expected], "")


@pytest.mark.parametrize("name", [name for name in FLAGS if name not in IN_STEPS])
def test_the_first_advice_for_a_published_layout_works_as_it_is_written(command, message, name):
    advice = re.search(r"(--(?:options|column_names|label_\w+|option_columns) (?!and)[^.]*)\.", message(CASES / name))[
        1
    ]
    rows = read_jsonl(command("data", CASES / name, "--jsonl", *shlex.split(advice)))
    expected = read_jsonl((CASES / f"{name.split('.')[0]}.expected.jsonl").read_text())
    assert [row | {"id": 0} for row in rows] == [row | {"id": 0} for row in expected]


@pytest.mark.parametrize(
    ("name", "words", "labels"),
    [
        (
            "refused_float_answers.csv",
            "'2.0' could mean '3' (--label_format index) or '2' (--label_format text)",
            [1, 0, 2],
        ),
        (
            "ambiguous_number_answers.jsonl",
            "could be positions or texts: as a position, 2 means the option '3'",
            [1, 3],
        ),
    ],
)
def test_labels_that_could_be_positions_or_texts_never_pass_in_silence(message, caplog, name, words, labels):
    assert words in (said := message(CASES / name)) and "--label_format text" in said
    caplog.clear()
    assert [question.label for question in load_questions(CASES / name, label_format="text")] == labels
    assert not caplog.text


@pytest.mark.parametrize(
    ("name", "labels", "flags", "expected"),
    [
        ("answer", ["no", "no"], "--options yes no", [1, 1]),
        ("answer", ["No", "Yes", "no"], "--options Yes No", [1, 0, 1]),
        ("answer", [False], "--options True False", [1]),
        ("answer", ["N", "Y"], "--options Yes No", [1, 0]),
        ("label", [1, 0], "--options False True", [1, 0]),
        ("final_decision", ["maybe", "no"], "--options yes no maybe --label_column final_decision", [2, 1]),
    ],
)
def test_a_yes_or_no_file_is_told_both_options(command, message, tmp_path, name, labels, flags, expected):
    path = write_jsonl(tmp_path / "bank.jsonl", [{"passage": "C", "question": "Q", name: label} for label in labels])
    assert message(path).endswith(f" {flags}.")
    assert [row["label"] for row in read_jsonl(command("data", path, "--jsonl", *flags.split()))] == expected


def test_gpqa_is_told_its_final_options_and_no_column_about_the_answer_is_offered_to_the_model(
    command, message, caplog, tmp_path
):
    said = "It is the second of them, as any handbook says."
    final = {"Question": "Q", "Correct Answer": "y", "Incorrect Answer 1": "x", "Incorrect Answer 2": ""}
    row = {f"Pre-Revision {name}": said for name in final} | final
    row |= dict.fromkeys(["Explanation", "Feedback_EV_1", "Post hoc agreement_EV_1", "Canary String"], said)
    row |= {"Majority Non-Expert Vals Incorrect": "1.0"}
    (path := tmp_path / "gpqa.csv").write_text(written([row, row.values()]))
    advice = shlex.split(message(path).partition("Name them with ")[2].removesuffix("."))
    (found,) = read_jsonl(command("data", path, "--jsonl", *advice))
    assert (found["context"], found["options"], found["label"], caplog.text) == ("", XY, 1, "")


def test_a_workbook_with_two_sheets_of_questions_asks_which(message, tmp_path):
    book = openpyxl.Workbook()
    for sheet, label in ((book.active, "A"), (book.create_sheet("Week 2"), "B")):
        sheet.append(["question", "A", "B", "answer"])
        sheet.append(["Q", *XY, label])
    book.save(path := tmp_path / "bank.xlsx")
    assert "['Sheet', 'Week 2']. Choose one: --field 'Sheet'" in message(path)
    assert [load_questions(path, field=name)[0].label for name in book.sheetnames] == [0, 1]


@pytest.mark.parametrize("row", [{"question": "Q", "answer": "Paris"}, ["Q", "x", "y"], {"question": {"0": "Q"}}])
def test_where_no_flag_helps_the_message_shows_the_layouts(message, tmp_path, row):
    (tmp_path / "bank.json").write_text(json.dumps([row]))
    assert "These layouts work" in (said := message(tmp_path / "bank.json")) and " --" not in said


def test_no_message_names_a_flag_whose_advice_is_not_followed_in_a_test():
    named = {
        flag
        for path in (ROOT / "focal_questions/reading").glob("*.py")
        for flag in re.findall(r"--\w+", path.read_text())
    }
    followed = {flag for _, advice, added in ADVISED for flag in re.findall(r"--\w+", f"{advice} {added}")}
    elsewhere = {"--options", "--label_format", "--label_file", "--dataset_config_name", "--data_dir", "--train_file"}
    assert named - followed == elsewhere
