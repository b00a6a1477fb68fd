"""Several columns as the context, HTML's entities, and rows that are skipped."""

import json

import openpyxl
import pytest

from data_collators import load_questions
from focal_reasoner.commands.flags import model_and_file_parser
from focal_reasoner.settings.recipes import parse_settings
from tests.focal_questions.reading.test_nested import XY, parts
from tests.focal_questions.reading.test_reading import CASES
from tests.samples import read_jsonl, write_jsonl

ASKED = {"question": "Q", "options": XY, "answer": "B"}
HEADER = ["question", "A", "B", "answer"]


def test_columns_are_joined_in_the_order_given_and_an_empty_one_leaves_no_gap(tmp_path):
    (path := tmp_path / "bank.csv").write_text(
        "Rule,Case,A,B,key\nClerks sign.,Kim is a clerk,x,y,B\n,Lee ran.,x,y,A\n"
    )
    found = load_questions(path, context_column=["case", "rule"])
    assert [(q.context, q.columns) for q in found] == [("Kim is a clerk\nClerks sign.", {}), ("Lee ran.", {})]
    with pytest.raises(ValueError, match="--context_column names 'fact', but the columns are"):
        load_questions(path, context_column=["rule", "fact"])
    with pytest.raises(ValueError, match="names columns and also `none`"):
        load_questions(path, context_column=["rule", "none"])


def test_a_column_of_sentences_that_is_left_out_is_named(caplog):
    reading = {"options": ["entailed", "not entailed"], "context_column": "minor_premise"}
    assert load_questions(CASES / "two_premise_columns.jsonl", **reading)[1].context == "Ola reads music."
    (warning,) = caplog.messages
    assert "'major_premise' are left out" in warning and "--context_column major_premise minor_premise." in warning


def test_columns_about_the_question_or_with_a_rare_sentence_are_not_named(tmp_path, caplog):
    row = ASKED | {"context": "C", "explanation": "It is the second.", "title": "Who signed in?", "extra": "easy"}
    load_questions(write_jsonl(tmp_path / "bank.jsonl", [row | {"extra": "It was hard."}, row, row]))
    assert not caplog.text


@pytest.mark.parametrize(
    ("words", "columns"),
    [
        ("M F --context_column a", "a"),
        ("M F --context_column a b --one_pass", ["a", "b"]),
        ("--context_column a M F", "a"),
        ("M --context-column a F --one_pass", "a"),
        ("--context_column a b M F", ["a", "b"]),
    ],
)
def test_the_file_may_follow_the_columns(words, columns):
    reading, args = model_and_file_parser("predict", "").read(words.split())
    assert (reading.context_column, args.model, args.file.name) == (columns, "M", "F")


@pytest.mark.parametrize("columns", ["a", ["a", "b"]])
def test_a_run_records_its_columns_as_a_recipe_writes_them(tmp_path, columns):
    (recipe := tmp_path / "recipe.json").write_text(json.dumps({"context_column": columns}))
    assert parse_settings([str(recipe), "--use_cpu"]).given["context_column"] == columns


def test_entities_stay_without_the_flag(caplog):
    found = load_questions(CASES / "html_entities.json", option_columns=["incorrect_answers", "correct_answer"])
    assert found[0].question == "Which word means &quot;coffee shop&quot;?"
    (warning,) = caplog.messages
    assert "results 1 holds &quot;" in warning and "--unescape_html" in warning


def test_only_whole_entities_are_unescaped_and_only_once(tmp_path, caplog):
    plain = "R&notes ?a&copy=1 &unknown; <b>"
    rows = [
        {"question": f"{plain} &amp;lt;", "options": '["&quot;x&quot;", "&#x79;"]', "answer": "&#121;"},
        {"question": "Q", "target_scores": {"&lt;": 1, "&gt;": 0}, "topic": "A &amp; B"},
    ]
    found = load_questions(write_jsonl(tmp_path / "bank.jsonl", rows), unescape_html=True)
    assert parts(found) == [("", f"{plain} &lt;", ['"x"', "y"], 1), ("", "Q", ["<", ">"], 0)]
    load_questions(write_jsonl(tmp_path / "bank.jsonl", [ASKED | {"question": plain}]))
    assert (found[1].columns, caplog.text) == ({"topic": "A & B"}, "")


def test_a_workbook_skips_the_rows_that_its_sheet_shows_whatever_they_hold(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Quiz"], HEADER, [], ["Your question", "=1+1"], ["Q", *XY, "B"]):
        book.active.append(row)
    book.save(path := tmp_path / "bank.xlsx")
    assert parts(load_questions(path, skip_rows=2)) == [("", "Q", XY, 1)]
    with pytest.raises(ValueError, match="no questions after the rows that --skip_rows 3 leaves out"):
        load_questions(path, skip_rows=3)
    with pytest.raises(ValueError, match="--skip_rows is -1"):
        load_questions(path, skip_rows=-1)


def test_a_first_question_with_a_wrong_label_is_not_called_instructions(tmp_path):
    (path := tmp_path / "bank.csv").write_text("question,A,B,answer\nQ,x,y,C\nR,x,y,B\n")
    with pytest.raises(ValueError, match="names none of the 2 options") as refusal:
        load_questions(path)
    assert "--skip_rows" not in str(refusal.value)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("name", ["instruction_row.csv", "html_entities.json", "two_premise_columns.jsonl"])
def test_a_table_of_answers_reads_as_its_source_does_under_the_same_flags(command, tmp_path, caplog, name, suffix):
    flags = json.loads((CASES / "flags.json").read_text())[name]
    command("prove", CASES / name, *flags, "--matcher", "none", "--output", output := tmp_path / f"answers.{suffix}")
    caplog.clear()
    again, first = (read_jsonl(command("data", path, "--jsonl", *flags)) for path in (output, CASES / name))
    assert (again, caplog.text) == (first, "")


def test_our_csv_reads_back_without_its_apostrophes_and_any_other_keeps_its_own(command, tmp_path):
    options = ["=1+1", "-x", "'+'", "''@", "'Tis", "-1", "'-1"]
    row = {"question": "+ or -?", "=note": "@kim", "answer": "-x"} | dict(zip("ABCDEFG", options, strict=True))
    source = write_jsonl(tmp_path / "bank.jsonl", [row])
    for name in ("answers.csv", "again.csv"):
        command("prove", source, "--matcher", "none", "--output", source := tmp_path / name)
        assert "'=note" in (text := source.read_text("utf-8")) and "'=1+1,'-x,''+','''@,'Tis,-1,'-1," in text
        (found,) = load_questions(source)
        assert (*parts([found]), found.columns["=note"]) == (("", "+ or -?", options, 1), "@kim")
    source.write_text(text.replace("predicted_letter", "Predicted Letter"), "utf-8")
    assert load_questions(source)[0].options == options
    (source := tmp_path / "bank.csv").write_text("question,A,B\nWhich adds?,'+','-'\n")
    assert load_questions(source)[0].options == ["'+'", "'-'"]
