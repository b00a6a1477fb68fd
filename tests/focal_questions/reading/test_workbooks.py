"""A workbook reads as its sheet shows. The expected texts follow from Excel's rules for number formats."""

import datetime
import random
import tracemalloc
import zipfile
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from data_collators import load_questions
from focal_questions.reading import sheets
from focal_questions.reading.cell_formatting import CellFormatter
from focal_questions.reading.questions import file_rows, question_rows
from focal_questions.reading.settings import ReadingOptions
from tests.focal_questions.reading.test_nested import XY, parts
from tests.focal_questions.reading.test_reading import CASES
from tests.processes import ROOT

HEADER = ["question", "A", "B", "answer"]


@pytest.fixture
def saved(tmp_path):
    def save(*rows, merged=(), form=None, epoch=None):
        book = openpyxl.Workbook()
        book.epoch = epoch or book.epoch
        book.active.append(["Notes", "=1+1"])
        sheet = book.create_sheet("Quiz")
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
        if form:
            sheet["B2"].number_format = form
        book.save(tmp_path / "bank.xlsx")
        return tmp_path / "bank.xlsx"

    return save


def rewrite(path, *changes):
    """Changes a workbook's XML, for what openpyxl does not write."""
    with zipfile.ZipFile(path) as archive:
        found = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in changes:
        assert any(old in text for text in found.values())
        found = {name: text.replace(old, new) for name, text in found.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in found.items():
            archive.writestr(name, text)
    return path


def raised(*runs):
    heights = {"^": "superscript", "_": "subscript"}
    return CellRichText([TextBlock(InlineFont(vertAlign=heights[r[0]]), r[1:]) if r[0] in heights else r for r in runs])


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (0.5, "0%", "50%"),
        (3.1, "0.00", "3.10"),
        (1.5, "# ?/?", "1 1/2"),
        (-0.5, "# ?/?", "-1/2"),
        (-1.5, "# ??/??", "-1 1/2"),
        (-0.5, "0 ?/?", "-0 1/2"),
        (-0.75, "# ?/4", "-3/4"),
        (-0.5, "?/?", "-1/2"),
        (-0.5, "#/#", "-1/2"),
        (-0.5, '# ?/?" in"', "-1/2 in"),
        (-0.5, '"x "# ?/?', "-x 1/2"),
        (-0.5, "# ?/?;-# ?/?", "-1/2"),
        (-0.5, "# ?/?;(# ?/?)", "(1/2)"),
        (1234.5, "0.000000000000", "1234.500000000000"),
        (1 / 3, "0.000000000000000000", "0.333333333333333000"),
        (0.5, "0.0##", "0.5"),
        (0.5, "[<=0.5]0.0;0.000", "0.5"),
        (1005000, "0.00,,", "1.01"),
        (2500, "0E+00", "3E+03"),
        (1.005, "0.00E+00", "1.01E+00"),
        (12350, "##0.0E+0", "12.4E+3"),
        (-0.001, "$0.00", "$0.00"),
        (-0.5, "[<1]# ?/?;0", "-1/2"),
        (-0.01, "# ?/?;@", "0"),
        (datetime.date(2024, 2, 1), "dd.mm.yyyy", "01.02.2024"),
        (datetime.date(2024, 2, 1), "[$-407]D.M.YY;@", "1.2.24"),
        (datetime.date(2024, 2, 1), 'mmm. d "a.k.a." yyyy\\.', "Feb. 1 a.k.a. 2024."),
        (datetime.datetime(2024, 2, 1, 9, 5, 7, 250_000), "dd.mm.yyyy hh.mm.ss.00", "01.02.2024 09.05.07.25"),
        (2.5, "0", "3"),
        (-0.125, "0.00", "-0.13"),
        (1.005, "0.00", "1.01"),
        (0.285, "0%", "29%"),
        (5, '0"%"', "5%"),
        (5, "0\\%", "5%"),
        (-5, "0.00;(0.00)", "(5.00)"),
        (12.5, BUILTIN_FORMATS[44], "$12.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (1.5, 'General" m"', "1.5 m"),
        (-1.5, 'General" m"', "-1.5 m"),
        (0.1 + 0.2, "General", "0.3"),
        (9780141439518, "General", "9780141439518"),
        (2, ";;;", "2"),
        (True, "General", "True"),
        (datetime.time(9, 30), "h:mm", "9:30"),
        (datetime.timedelta(hours=26), "[h]:mm", "26:00"),
        (datetime.date(2024, 2, 1), BUILTIN_FORMATS[14], "2024-02-01"),
        (datetime.date(2024, 2, 1), "mmmm yyyy", "February 2024"),
        ("NA", "0.00", "NA"),
        ("One._x000D_\nTwo._x000D_", "General", "One.\nTwo."),
        (raised("10", "^-2", " m"), "General", "10⁻² m"),
        (raised("H", "_2", "O"), "General", "H₂O"),
        (raised("e", "^x+1", " or a", "_k"), "General", "e^(x+1) or a_k"),
        (raised("the 1", "^st"), "General", "the 1st"),
    ],
    ids=str,
)
def test_a_cell_reads_as_it_is_shown(saved, value, form, shown):
    assert load_questions(saved(HEADER, ["Q", value, "y", "B"], form=form))[0].options == [shown, "y"]


def test_numbers_round_as_their_decimals_do_at_any_count_of_places():
    display, draw = CellFormatter(WINDOWS_EPOCH), random.Random(0)
    for _ in range(3000):
        digits = draw.randrange(10 ** draw.randrange(14)) * 10 + draw.choice([5, 5, 1, 7])
        number, places = Decimal(digits).scaleb(-draw.randrange(16)) * draw.choice([1, -1]), draw.randrange(1, 21)
        form, spec = draw.choice([("0.{}", ".{}f"), ("#,##0.{}", ",.{}f"), ("0.{}%", ".{}%")])
        with localcontext(rounding=ROUND_HALF_UP):
            expected = format(number, spec.format(places))
        unsigned_zero = expected.lstrip("-") if set(expected) <= set("-0.%") else expected
        assert display.text(float(number), form.format("0" * places)) == unsigned_zero


def test_fractions_and_times_keep_their_value():
    display = CellFormatter(WINDOWS_EPOCH)
    for number in (Fraction(above, below) for above in range(-30, 30) for below in range(1, 13)):
        text = display.text(float(number), "# ??/??")
        assert sum(map(Fraction, text.removeprefix("-").split())) * (-1 if text[0] == "-" else 1) == number
    for minutes in range(0, 3000, 7):
        moment = datetime.datetime(2024, 2, 28) + datetime.timedelta(minutes=minutes)
        assert display.text(moment, "dd.mm.yyyy hh:mm") == moment.strftime("%d.%m.%Y %H:%M")


@pytest.mark.parametrize(("form", "shown"), [(BUILTIN_FORMATS[14], "2024-02-01"), ("d mmm yyyy", "1 Feb 2024")])
def test_dates_may_count_from_1904(saved, form, shown):
    path = saved(HEADER, ["Q", datetime.date(2024, 2, 1), "y", "B"], form=form, epoch=MAC_EPOCH)
    assert load_questions(path)[0].options[0] == shown


def test_merged_cells_fill_their_rows_and_make_no_question_of_their_own(saved):
    rows = [["Week 3"], [], ["Passage", "Question", "Options", None, "Answer"], [None, None, "A", "B"]]
    rows += [["P", "Q1", *XY, "A"], [], [None, "Q2", *XY, "B"], [None, "Q3", *XY, "B"]]
    path = saved(*rows, merged=["A1:E1", "A3:A4", "B3:B4", "C3:D3", "E3:E4", "A5:A7", "B5:B6"])
    assert parts(load_questions(path)) == [("P", "Q1", XY, 0), ("P", "Q2", XY, 1), ("", "Q3", XY, 1)]
    found = question_rows(file_rows(path, ReadingOptions()), ReadingOptions(), path)
    assert [row.origin for row in found] == [("Quiz", 4, 5), ("Quiz", 4, 7), ("Quiz", 4, 8)]


def test_a_formula_reads_as_its_saved_value_and_is_refused_without_one(saved):
    def bank(kind, value, *changes):
        path = saved([*HEADER, "note"], ["Q", *XY, "B", "=Z9"])
        return rewrite(path, ('r="E2"><f>Z9</f><v />', f'r="E2" t="{kind}"><f>Z9</f><v>{value}</v>'), *changes)

    calculated = (' fullCalcOnLoad="1"', "")
    for arguments, shown in ((("str", "hard"), "hard"), (("str", ""), ""), (("n", 0, calculated), "0")):
        assert load_questions(bank(*arguments))[0].columns == {"note": shown}
    with pytest.raises(ValueError, match="the cell E2 has a formula with no saved value"):
        load_questions(bank("n", 0))
    with pytest.raises(ValueError, match="row 3: the cell A3 .*Open the workbook in Excel, and save it"):
        load_questions(CASES / "refused_formula_without_value.xlsx")


def test_cells_that_are_only_coloured_cost_nothing():
    tracemalloc.start()
    questions = load_questions(CASES / "far_formatting.xlsx")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (questions, peak < 5_000_000) == (load_questions(ROOT / "examples" / "bank.csv"), True)


def test_a_workbook_that_is_cut_or_too_large_is_refused(saved, monkeypatch):
    path = saved(HEADER, *[["Q" * 30_000, *XY, "B"]] * 4)
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 100_000)
    assert path.stat().st_size < 100_000
    with pytest.raises(ValueError, match="unpacks to 1..,... bytes, and the limit is 100,000"):
        load_questions(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ValueError, match="not a whole Excel workbook"):
        load_questions(path)
