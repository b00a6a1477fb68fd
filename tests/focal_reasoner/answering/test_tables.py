"""The user's own table comes back as it was, with the answers beside it."""

import csv
import re
from datetime import datetime
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import PatternFill
from openpyxl.utils.escape import unescape

from data_collators import load_questions
from focal_reasoner.answering.workbooks import add_columns
from tests.processes import ROOT
from tests.samples import FERRY, as_row, read_jsonl, write_jsonl

NONE, SHEET = ("--matcher", "none"), "xl/worksheets/sheet2.xml"
CONTEXT = "Rosa is taller than Omar. Omar is taller than Peter."
ASKED = ["Which must be true?", "Peter is taller than Rosa.", "Rosa is taller than Peter.", "B"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_users_table_comes_back_with_its_answers_and_no_formula(command, tmp_path, suffix):
    argv = "predict", ROOT / "tests/compatibility/v2/chains", tmp_path / "bank.csv", "--prove", "false"
    header = ["Passage", "A", "B", "Key", "Probability"]
    rows = [
        ["Ann is red. Red things are big.", "Ann is big.", "Ann is not big.", "A", "=1+1"],
        ["Zoë _x0041_\v!", "-1", "@x", "", "007"],
        ["-2+3", "+1.5", "-cmd", "", "0.456"],
    ]
    with (tmp_path / "bank.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    assert command(*argv, "--output", path := tmp_path / f"new/answers.{suffix}") == ""
    if suffix == "csv":
        titles, *found = csv.reader(path.open(encoding="utf-8-sig", newline=""))
    else:
        sheet = openpyxl.load_workbook(path).active
        titles, *found = ([("" if c.value is None else unescape(str(c.value))) for c in row] for row in sheet.rows)
        assert "f" not in {cell.data_type for row in sheet.rows for cell in row}
    assert titles == [*header, "predicted_letter", "predicted_answer", "new_probability", "is_right", "chain", "note"]
    formulas = ["=1+1", "@x", "-2+3", "-cmd"] if suffix == "csv" else []
    for row, given, answer in zip(found, rows, read_jsonl(command(*argv)), strict=True):
        chosen = ["AB"[answer["label"]], answer["answer"], str(round(max(answer["scores"]), 4))]
        walk = " ".join(given[0][start:end] for start, end in answer["chain"])
        expected = [*given, *chosen, str(answer["label"] == 0) if given[3] else "", walk, ""]
        assert row == [f"'{cell}" if cell in formulas else cell for cell in expected]


def changed(workbook, name, change):
    with ZipFile(BytesIO(workbook)) as old, ZipFile(saved := BytesIO(), "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return saved.getvalue()


@pytest.fixture
def workbook(tmp_path):
    """A teacher's workbook: a title, a merged passage, a gap, formats, a formula with its value, and a chart."""
    book = openpyxl.Workbook()
    book.active.append(["Notes", 1])
    sheet = book.create_sheet("Bank & more")
    header = ["Passage", "Question", "A", "B", "Key", "Share", "Set", "Twice"]
    for row in (["Term 1"], header, [CONTEXT, *ASKED, 0.456, datetime(2024, 2, 1), "=F3*2"], [], [CONTEXT, *ASKED]):
        sheet.append(row)
    sheet.append([None, *ASKED, 1 / 3])
    sheet.merge_cells("A5:A6")
    sheet["F3"].number_format, sheet["F6"].number_format = "0.0", "# ?/?"
    for place in ("I3", "K5", "AZ5", "A900"):
        sheet[place].fill = PatternFill("solid", fgColor="FFFF00")
    (chart := BarChart()).add_data(Reference(sheet, 6, 3, 6, 6))
    sheet.add_chart(chart)
    book.save(saved := BytesIO())
    with_value = changed(saved.getvalue(), SHEET, lambda xml: re.sub(rb"</f><v ?/?>(</v>)?", b"</f><v>0.912</v>", xml))
    (tmp_path / "bank.xlsx").write_bytes(with_value)
    return tmp_path / "bank.xlsx"


def test_a_workbook_comes_back_with_every_cell_as_it_was(command, workbook, tmp_path):
    command("prove", workbook, *NONE, "--output", output := tmp_path / "answers.xlsx")
    with ZipFile(workbook) as old, ZipFile(output) as new:
        assert [name for name in old.namelist() if old.read(name) != new.read(name)] == [SHEET]
    for values in (False, True):
        before, after = (openpyxl.load_workbook(path, data_only=values).worksheets[1] for path in (workbook, output))
        cells = [[(c.value, c.number_format) for row in sheet["A1:H6"] for c in row] for sheet in (before, after)]
        assert cells[0] == cells[1] and after.merged_cells.ranges == before.merged_cells.ranges
    assert (after["F3"].value, after["H3"].value, after["AZ5"].fill.fgColor.rgb) == (0.456, 0.912, "00FFFF00")
    added = [[cell.value for cell in row] for row in after["I1:L6"]]
    names, answer = ["predicted_letter", "predicted_answer", "is_right", "finding"], ["B", ASKED[2], True, "confirmed"]
    assert added == [[None] * 4, names, answer, [None] * 4, answer, answer]
    assert openpyxl.load_workbook(output, read_only=True).worksheets[1]["L6"].value == "confirmed"
    assert [q.context for q in load_questions(output)] == [CONTEXT] * 3


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
    ],
    ids=["prefixed tags", "no references"],
)
def test_columns_are_added_to_a_sheet_as_other_programs_write_it(tmp_path, change):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, 2]):
        book.active.append(row)
    book.save(saved := BytesIO())
    cells = {1: ["=1+1 <é>", "x" * 40_000], 2: [None, 0.5]}
    add_columns(changed(saved.getvalue(), "xl/worksheets/sheet1.xml", change), "Sheet", cells, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(sheet.values) == [("a", "b", "=1+1 <é>", "x" * 32_766 + "…"), (1, 2, None, 0.5)]
    assert sheet["C1"].data_type == "s"


def test_an_output_never_replaces_the_questions_nor_cuts_a_cell(command, trained, tmp_path, capsys):
    path = write_jsonl(tmp_path / "bank.jsonl", [as_row(FERRY, note="x" * 40_000)])
    with pytest.raises(SystemExit):
        command("predict", trained, path, "--output", path)
    assert "would replace the questions" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="line 1: 'note' is too long"):
        command("predict", trained, path, "--output", tmp_path / "answers.xlsx")
    assert list(tmp_path.iterdir()) == [path]
