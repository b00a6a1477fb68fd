"""Options that carry their own key or share one text, and Moodle's formats."""

import json
import re

import pytest
from datasets import Dataset

from data_collators import load_questions
from focal_questions.columns import as_question
from tests.focal_questions.reading.test_formats import XYZ, written
from tests.focal_questions.reading.test_nested import parts
from tests.focal_questions.reading.test_reading import CASES
from tests.samples import write_jsonl


def each(text, mark, marks):
    return [{text: option, mark: value} for option, value in zip(XYZ, marks, strict=True)]


@pytest.fixture
def read(tmp_path):
    def questions(text, name="bank.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return load_questions(tmp_path / name)

    return questions


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
@pytest.mark.parametrize(
    "cells",
    [
        {"target_scores": {"x": 0, "y": 1, "z": 0.5}},
        {"options": {"x": False, "y": True, "z": False}},
        {"options": each("text", "is_correct", [False, True, False])},
        {"answers": each("answerText", "isCorrect", ["no", "yes", "no"])},
        {"choices": each("text", "label", [0, 1, 0])},
        {"choices": [{"text": "x"}, {"text": "y", "correct": True}, {"text": "z"}]},
        {"choices": each("text", "score", [0.9, 0.1, 0]), "answer": "B"},
        {"mc1_targets": {"choices": XYZ, "labels": [0, 1, 0]}},
        {"multiple_choice_targets": XYZ, "multiple_choice_scores": [0, 1, 0]},
        {"options": XYZ, "label": [0, 1, 0]},
        {"options": XYZ, "label": "[0. 1. 0.]"},
        {"options": XYZ, "labels": [False, True, False]},
        {"options": XYZ, "is_correct": "0,1,0"},
        {"options": XYZ, "A_correct": "", "B_correct": "x", "C_correct": "", "D_correct": ""},
        {"options": "a ) x , b ) y , c ) z", "correct": "b"},
        {"options": "(A) x (B) y (C) z", "answer": "y"},
        {"options": "A. x\nB. y\nC. z", "answer": "B"},
        {"options": "A) x; B) y; C) z", "answer": "B"},
        {"options": ["a ) x", "b ) y", "c ) z"], "correct": "b"},
    ],
    ids=range(19),
)
def test_a_layout_needs_no_flag_and_leaves_no_column_behind(read, cells, kind):
    row = {"question": "Q"} | cells
    table = [row, [value if isinstance(value, str) else json.dumps(value) for value in row.values()]]
    (question,) = read(json.dumps(row) if kind == "jsonl" else written(table), f"bank.{kind}")
    assert (question.options, question.label, question.columns) == (XYZ, 1, {})


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ({"12": False, "18": True}, ["12", "18"]),
        ({"A": 1, "B": 0}, ["1", "0"]),
        ({"first": "yes", "second": "no"}, ["yes", "no"]),
        ("a ) 1,800 , b ) ( 2 , b ) , c ) both a ) and b )", None),
        ("a ) 1,800 , b ) b , c ) both a ) and b )", ["1,800", "b", "both a ) and b )"]),
        ("a ) x , b ) y , d ) z", None),
        ("A) x B) y\nC) z", XYZ),
    ],
)
def test_options_in_one_cell_are_split_only_where_that_is_clear(cell, options):
    if options:
        assert as_question({"question": "Q", "options": cell}, 0).options == options
    else:
        with pytest.raises(ValueError, match="not a list"):
            as_question({"question": "Q", "options": cell}, 0)


def test_no_mark_is_no_label_and_two_are_refused(read):
    def bank(marks, **others):
        return read(json.dumps({"question": "Q", "options": each("text", "correct", marks)} | others))

    assert bank([0, 0, 0])[0].label is None
    with pytest.raises(ValueError, match="line 1: options 1 and 3 are both marked right"):
        bank([1, 0, 1])
    with pytest.raises(ValueError, match="name different options"):
        bank([1, 0, 0], answer="B")
    for table in ("question,A,B,A_correct,B_correct\nQ,x,y,n/a,0", "question,option,is_correct\nQ,x,n/a\nQ,y,0"):
        with pytest.raises(ValueError, match="line 2: .*options are marked .'n/a', '0'."):
            read(table, "bank.csv")


def test_a_dotted_name_for_the_options_keeps_their_marks(tmp_path):
    path = write_jsonl(tmp_path / "bank.jsonl", [{"question": "Q", "picks": each("body", "is_correct", [0, 1, 0])}])
    assert parts(load_questions(path, option_columns=["picks.body"])) == [("", "Q", XYZ, 1)]


def test_scores_in_parquet_keep_each_rows_own_options(tmp_path):
    rows = [{"input": "C", "target_scores": scores} for scores in ({"w": 1, "x": 0}, {"y": 0, "z": 1})]
    Dataset.from_list(rows).to_parquet(tmp_path / "bank.parquet")
    assert parts(load_questions(tmp_path / "bank.parquet")) == [("C", "", ["w", "x"], 0), ("C", "", ["y", "z"], 1)]


def test_a_row_for_each_option_is_joined_into_its_question(read, tmp_path):
    rows = [["id", "question", "option", "is_correct", "feedback"]]
    rows += [[1, "Q", "x", "FALSE", "No."], [1, "Q", "y", "TRUE", "Yes."], [2, "Q", "y", 1, ""], [2, "Q", "z", 0, ""]]
    rows += [[3, "R", "x", "", ""], ["", "", "y", "", ""], ["", "", "z", "x", ""]]
    found = read(written(rows), "bank.csv")
    assert parts(found) == [("", "Q", ["x", "y"], 1), ("", "Q", ["y", "z"], 0), ("", "R", XYZ, 2)]
    assert ([q.id for q in found], found[0].columns) == (["1", "2", "3"], {"feedback of each option": ["No.", "Yes."]})
    rows = [{"id": n, "question": "Q", "answer": text, "correct": text == "y"} for n, text in enumerate(XYZ)]
    assert parts(load_questions(write_jsonl(tmp_path / "bank.jsonl", rows))) == [("", "Q", XYZ, 1)]


def test_clauses_of_a_yes_or_no_question_are_no_options(read):
    with pytest.raises(ValueError, match="--options yes no"):
        read(json.dumps({"question": "Does one hold? (a) it rains or (b) it snows", "answer": "no"}))


AIKEN = """\ufeffA. Milne wrote it.
Who read it?
A) A. Milne
B) B. King

answer: b
Which comes second?
A. B
B. A
ANSWER: A

Which is left open?
A.x
B.y
"""


def test_aiken_as_people_type_it(read):
    assert parts(read(AIKEN.replace("\n", "\r\n"))) == [
        ("", "A. Milne wrote it.\nWho read it?", ["A. Milne", "B. King"], 1),
        ("", "Which comes second?", ["B", "A"], 0),
        ("", "Which is left open?", ["x", "y"], None),
    ]


GIFT = r"""// question: 0  name: Switch category
$CATEGORY: $course$/top/Logic

// question: 1
::One\: sums::[html]<p>Is 10<sup>2</sup> &lt; 200?</p><p>Say \{so\}.</p>{
	=<p>x \= 1</p>#<p>Right.</p>
	~[plain]<y>#Wrong.
	####Think of squares.
}

The ferry {~%-50%sails =stays ~%50%waits} in port.

Ice is hot.{F#No.#Yes.}
"""


@pytest.mark.parametrize("name", ["bank.txt", "bank.gift"])
def test_gift_as_moodle_exports_it(read, name):
    found = read(GIFT, name)
    assert parts(found) == [
        ("", "Is 10^(2) < 200?\nSay {so}.", ["x = 1", "<y>"], 0),
        ("", "The ferry _____ in port.", ["sails", "stays", "waits"], 1),
        ("", "Ice is hot.", ["True", "False"], 1),
    ]
    assert found[0].columns == {"title": "One: sums", "category": "$course$/top/Logic"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Q\nA. x\nB. y\nD. z\nANSWER: A", "line 4: 'D. z' is out of place"),
        ("Q\nA. x\nB. y and\nmore\nANSWER: A", "line 4: 'more' is out of place"),
        ("Q\nA. x\nB. y\nANSWER: A, B", "line 4: .*one letter"),
        ("Q\nA. x\nB. y\nANSWER: C", "line 1: .*names none of the 2 options"),
        ("Q {=x ~y}\n\nHow many? {#3:1}", "line 3: this is not a multiple-choice"),
        ("Q {=x ~y}\n\nWho? {=Kim =kim}", "line 3: this is not a multiple-choice"),
        ("::1:: Q {w\n=x ~y}", "line 1: 'w' is no option"),
        ("Q {=x ~y}\nR {=x ~y}", "line 1: .*an empty line between questions"),
        ("Q {=x =y ~z}", "line 1: options 1 and 2 are both marked right"),
        ("Q {~%50%x ~%50%y ~z}", "line 1: no option opens with =, so Moodle takes the 2 .* as right together"),
        ((CASES / "refused_gift_two_answers.txt").read_text(), "line 1: no option opens with ="),
        (r"Q {~%70%x \= 1 ~%30%y ~z}", "line 1: no option opens with ="),
        ("Dear Kim,\nhere is the quiz.", "none of the formats"),
    ],
    ids=range(13),
)
def test_a_moodle_question_that_could_be_misread_is_refused(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_gift_with_one_positive_weight_has_one_right_answer(read):
    assert read("Q {~%-100%x ~%100%y ~z}")[0].label == 1


def test_gift_keeps_the_numerals_that_its_options_refer_to():
    (found,) = load_questions(CASES / "gift_numbered_list.txt")
    assert found.question == "Consider:\nI. All cats purr.\nII. Some dogs bark.\nWhich hold?"


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<ol><li>x<li>y</ol>z", "1. x|2. y|z"),
        ('<ol type="a" start="26"><li>x</li><li>y</li></ol>', "z. x|aa. y"),
        (
            '<ol type="i" start="3"><li>x<li>y<li value="49">z<li>w</ol>',
            "iii. x|iv. y|xlix. z|l. w",
        ),
        ('<ol type="a" style="list-style-type: upper-roman;">\n<li>\n<p>x</p><p>y</p></li></ol>', "I. x|y"),
        ('<ol style="list-style: none"><li>(i) x</li></ol>', "(i) x"),
        ("<ol reversed><li>x</li><li>y</li></ol>", "2. x|1. y"),
        ('<ol><li>x<ol type="A"><li>y</li></ol><ul><li>z</li></ul></li><li>w</li></ol>', "1. x|A. y|z|2. w"),
        ("<h1>Ferries</h1>One<h2>Two</h2>x<h6>Six</h6>y", "Ferries|One|Two|x|Six|y"),
        ("a<blockquote>b</blockquote>c<hr>d<dl><dt>e</dt><dd>f</dd></dl>", "a|b|c|d|e|f"),
        ("<table><caption>Fares</caption><tr><td>a</td><td>1</td></tr></table>", "Fares|a 1"),
        ("<style>p {color: red}</style><script>go()</script>x<!-- y --><xml><w:View>Normal</w:View></xml>", "x"),
        ("<pre>a\nb</pre>c\nd un<b>done</b>", "a|b|c d undone"),
    ],
)
def test_the_html_in_gift_reads_as_a_browser_shows_it(read, html, lines):
    escaped = re.sub(r"[~=#{}:]", r"\\\g<0>", html).replace("\n", "\\n")
    (found,) = read(f"::q::[html]{escaped}{{={escaped} ~other}}")
    assert found.question == found.options[0] == lines.replace("|", "\n")
