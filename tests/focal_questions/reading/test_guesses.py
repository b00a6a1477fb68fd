"""What a file leaves open is read right or refused with the flag, and an ordinary small file needs none."""

import pytest

from data_collators import load_questions
from focal_questions.columns import as_question
from tests.focal_questions.reading.test_formats import written
from tests.samples import write_jsonl

WXYZ = list("wxyz")
STORY = "Kim did not sign the book."


@pytest.fixture
def read(tmp_path):
    def questions(rows, kind="jsonl", **reading):
        path = tmp_path / f"bank.{kind}"
        if kind == "csv":
            path.write_text(written([rows[0], *(row.values() for row in rows)]), encoding="utf-8")
        return load_questions(path if kind == "csv" else write_jsonl(path, rows), **reading)

    return questions


def numbered(name, labels, options=WXYZ):
    cells = dict(zip("ABCD", options, strict=False))
    return [{"question": f"Q{number}", **cells, name: label} for number, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("name", "labels", "kind"),
    [("answer", [2], "csv"), ("correct", [1, 3, 2], "jsonl"), ("label", [1, 2, 3] * 4, "jsonl")],
)
def test_labels_without_a_0_are_refused_until_the_flag_says_where_they_start(read, name, labels, kind):
    with pytest.raises(ValueError, match="no label is 0.*--label_base 1.*--label_base 0"):
        read(numbered(name, labels), kind)
    for base in (0, 1):
        assert [q.label + base for q in read(numbered(name, labels), kind, label_base=base)] == labels


@pytest.mark.parametrize(
    ("rows", "kind", "is_warned"),
    [
        (numbered("label", [1, 2, 3]), "jsonl", True),
        (numbered("label", [1, 2, 3]), "csv", True),
        (numbered("label", [1]) * 30, "jsonl", True),
        (numbered("answer", [1, 2]), "jsonl", True),
        (numbered("answer", [1, 2, 3] * 9 + [0]), "csv", False),
        ([{"question": "Q", "ending0": "x", "ending1": "y", "answer": 1}], "csv", False),
        ([row | {"correct_answer": "x"} for row in numbered("answer", [1] * 20)], "csv", False),
    ],
    ids=range(7),
)
def test_labels_count_from_0_in_a_small_usual_file_and_where_the_file_shows_it(read, caplog, rows, kind, is_warned):
    assert (read(rows, kind)[0].label, "--label_base 1" in caplog.text) == (1, is_warned)


def test_a_typed_number_beside_columns_that_count_from_1_is_refused(read):
    with pytest.raises(ValueError, match="--label_base 1"):
        read([{"question": "Q", "Option 1": "x", "Option 2": "y", "label": 1}], "csv")


@pytest.mark.parametrize(("name", "count"), [("answer", 1), ("label", 5)])
def test_numbers_that_are_all_options_texts_are_refused(read, name, count):
    rows = numbered(name, [2] * count, options=[1, 2, 3, 4])
    with pytest.raises(ValueError, match="positions or texts.*--label_format text.*--label_format index"):
        read(rows)
    assert read(rows, label_format="text")[0].label == 1
    assert read(rows, label_format="index", label_base=0)[0].label == 2


def test_a_few_rows_of_our_own_layout_and_numbers_that_are_no_texts_are_positions(read):
    assert read(numbered("label", [2], options="1234"))[0].label == 2
    assert [q.label for q in read(numbered("answer", [2, 0], options=[1, 2, 3, 4]))] == [2, 0]


def test_a_1_is_never_taken_for_false(read, caplog):
    rows = [{"statement": "S", "label": label} for label in (1, 0)]
    with pytest.raises(ValueError, match="the label 1 means 'False'.*--options False True.*--label_format index"):
        read(rows, options=["True", "False"])
    assert [q.options[q.label] for q in read(rows, options=["False", "True"])] == ["True", "False"]
    assert read(rows, options=["True", "False"], label_format="index")[0].label == 1
    assert not caplog.text


PLAIN = {"question": "Q", "options": ["Red", "Blue"]}
LETTERED = {"question": "Q", "options": ["A. Red", "B. Blue"]}


@pytest.mark.parametrize(
    ("options", "question", "others", "are_kept"),
    [
        (["A. Smith", "B. Smith"], "Q", [LETTERED] * 3, True),
        (["A. Smith", "B. Smith", "C. Jones"], "Q", [], True),
        (["A. Smith", "B. van Dyke"], "Q", [PLAIN], True),
        (["A. niger", "B. subtilis"], "Q", [PLAIN], True),
        (["A. Smith is taller.", "B. Jones is taller."], "B. Jones is tall. And so?", [], True),
        (["A. Smith", "B. Jones"], "Who wrote it?", [], True),
        (["A. Smith", "B. Jones"], "Who wrote it?", [LETTERED], False),
        (["A. Paris", "B. Rome"], "Q", [], False),
        (["A. Paris", "B. Rome"], "Q", [LETTERED, PLAIN], False),
        (["A. Paris", "B. Rome"], "Which? A. Paris B. Rome", [], False),
        (["A. Yes", "B. No"], "Q", [PLAIN], False),
        (["A) Smith", "B) Jones"], "Q", [PLAIN], False),
        (["A. It is late.", "B. It is not."], "Q", [PLAIN], False),
    ],
)
def test_initials_are_told_from_the_options_letters(read, options, question, others, are_kept):
    found = read([{"question": question, "options": options, "answer": options[1]}, *others])[0]
    assert (found.options, found.label) == (options if are_kept else [option[3:] for option in options], 1)


def test_options_that_were_cut_from_a_text_lose_no_second_letter(read):
    assert read([{"question": "Who?\nA. A. Milne\nB. B. King"}])[0].options == ["A. Milne", "B. King"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((name, STORY) for name in ("scenario", "Reading", "source_text", "caseStudy", "description")),
        ("facts", [STORY, STORY]),
        ("stimulus", "kim did not sign it"),
        ("situation", "Kim signed."),
        ("source", STORY * 7),
    ],
)
def test_a_passage_under_an_unknown_name_is_refused_in_a_file_and_in_the_pipeline(read, name, text):
    row = {name: text} | PLAIN
    with pytest.raises(ValueError, match=f"line 1: .*pass --context_column {name}. If not, pass --context_column none"):
        read([row])
    assert "sign" in read([row], context_column=name)[0].context
    assert read([row], context_column="none")[0].columns == {name: text}
    with pytest.raises(ValueError, match=f"there is no context, and '{name}' holds a text"):
        as_question(row, 0)
    assert as_question(row | {"context": ""}, 0).question == "Q"


def test_a_question_or_an_outer_passage_under_an_unknown_name_is_refused(read):
    with pytest.raises(ValueError, match="--question_column claim"):
        read([{"context": "C", "claim": STORY}], options=["True", "False"])
    with pytest.raises(ValueError, match="--context_column scenario"):
        read([{"scenario": STORY, "questions": [PLAIN]}])


@pytest.mark.parametrize(
    "rows",
    [
        [PLAIN | dict.fromkeys(["explanation", "Rationale", "support", "teacher_notes", "answer_text"], STORY)],
        [PLAIN | {"topic": "What is a clerk?", "source": "Smith and Jones, 2020, p. 3.", "level": "very hard"}],
        [PLAIN | {"heading": heading} for heading in ("Clerks", "Ferries", STORY)],
        [{"description": STORY, "questions": [PLAIN]}],
        [{"ctx": f"{STORY} She", "ctx_a": STORY, "endings": ["Red", "Blue"]}],
    ],
    ids=range(5),
)
def test_a_users_own_columns_need_no_flag(read, rows):
    assert {tuple(question.options) for question in read(rows)} == {("Red", "Blue")}


def test_a_passage_that_is_left_empty_under_another_is_pointed_out(read, caplog):
    rows = [{"passage": passage, "question": "Q", "A": "x", "B": "y"} for passage in (STORY, "")]
    assert [question.context for question in read(rows, "csv")] == [STORY, ""]
    assert "line 3 has an empty passage" in caplog.text
