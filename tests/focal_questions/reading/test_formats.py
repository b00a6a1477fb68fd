"""Tables, Parquet, the Hub's layouts, and long JSON."""

import csv
import gc
import io
import json
import tracemalloc
from dataclasses import replace
from functools import partial

import pytest
from datasets import Dataset

from data_collators import load_questions
from focal_questions.reading import json_stream
from focal_questions.reading.questions import stream_questions
from focal_questions.reading.settings import ReadingOptions
from focal_questions.reading.splits import dataset_splits
from tests.samples import FERRY, HEIGHTS, QUESTIONS, as_row, write_jsonl

TABLE = [
    ["id", "context", "question", "A", "B", "C", "answer"],
    ["007", 'Zoë said: "no; never,\tever".\nThen she left.', "Who?", "NA", "007", "1e3", "B"],
    ["8", "None", "Why?", "TRUE", "1.50", "", "a"],
]
EXPECTED = [("007", TABLE[1][1], "Who?", ["NA", "007", "1e3"], 1), ("8", "None", "Why?", ["TRUE", "1.50"], 0)]
XYZ = ["x", "y", "z"]


def written(rows, **dialect):
    csv.writer(text := io.StringIO(), lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def parts(questions):
    return [(q.id, q.context, q.question, q.options, q.label) for q in questions]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("clean.csv", written(TABLE)),
        ("tabs.tsv", written(TABLE, delimiter="\t")),
        ("tabs.txt", written(TABLE, delimiter="\t")),
        ("semicolons.CSV", "sep=;\n" + written(TABLE, delimiter=";")),
        ("windows.csv", "\ufeff" + written(TABLE, quoting=csv.QUOTE_ALL).replace("\n", "\r\n")),
        ("mac.csv", written(TABLE).replace("\n", "\r")),
        (
            "header.csv",
            written([[" ID", "Passage ", "QUESTION", "Option A", "option b", "Option-C", "Correct Answer"]])
            + written(TABLE[1:]),
        ),
        ("title.csv", written([["Quiz, week 3", ""], [], TABLE[0], [""] * 7, TABLE[1], [], TABLE[2], [" "]])),
        ("margins.csv", written([["", *row, "", ""] for row in TABLE])),
        ("joined.csv", written([*TABLE[:2], TABLE[0], TABLE[2]])),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_table_as_people_save_it_gives_the_same_questions(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    questions = load_questions(tmp_path / name)
    assert parts(questions) == EXPECTED
    assert [question.columns for question in questions] == [{}, {}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("context,A,B,label\nOne, two,x,y,0\n", "line 2: the row has 5 cells, and the header 4"),
        ("context,A,B,C,label\nOne,x,y,B\n", "line 2: the row has 4 cells, and the header 5"),
        ('context,A,B,label\nOne,x,y,0\n"Two,x,y,0\nThree,x,y,0\n', "line 3: .*quote"),
        ("context,A,B,a\nOne,x,y,0\n", "line 1: two columns are named 'a'"),
        ("Quiz\nTale;Left;Right\nOne;x;y\n", "'Tale', 'Left', 'Right'.*--option_columns"),
        ("context,A,B\nOne,x,y\nTotal: 1,,\n", "line 3: the row has no options"),
        ("context,A,B\n", "holds no questions"),
        ("context,A,B\n" + "x" * 200_000 + ",y,z\n", "line 2: .*far too long"),
    ],
    ids=range(8),
)
def test_a_table_that_could_be_misread_is_refused(tmp_path, text, message):
    (tmp_path / "bank.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        load_questions(tmp_path / "bank.csv")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_table_in_another_encoding_needs_the_flag(tmp_path, encoding):
    (tmp_path / "bank.csv").write_bytes(written(TABLE).encode(encoding))
    with pytest.raises(ValueError, match="--encoding cp1252.*--encoding utf-16"):
        load_questions(tmp_path / "bank.csv")
    assert parts(load_questions(tmp_path / "bank.csv", encoding=encoding)) == EXPECTED


def test_column_flags_find_a_tables_header(tmp_path):
    (tmp_path / "bank.csv").write_text("Quiz\nTale;Left;Right;Text\nOne;x;y;y\n")
    flags = {"context_column": "tale", "option_columns": ["left", "right"], "label_column": "text"}
    assert parts(load_questions(tmp_path / "bank.csv", **flags)) == [(0, "One", "", ["x", "y"], 1)]


@pytest.mark.parametrize("method", ["to_csv", "to_json", "to_parquet"])
def test_what_datasets_writes_reads_back(tmp_path, method):
    questions = [*QUESTIONS, replace(FERRY, options=['It\'s "late"', "A long\\way, " * 9 + "no"])]
    path = tmp_path / f"bank.{method[3:]}"
    getattr(Dataset.from_list([as_row(question) for question in questions]), method)(path)
    assert load_questions(path) == questions


def test_half_a_parquet_file_is_refused(tmp_path):
    Dataset.from_list([as_row(FERRY)]).to_parquet(path := tmp_path / "bank.parquet")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ValueError, match="not a whole Parquet file"):
        load_questions(path)


@pytest.mark.parametrize(
    ("row", "context", "question", "label"),
    [
        ({"context": "C", "question": "Q", "answers": XYZ, "label": 2, "id_string": "a"}, "C", "Q", 2),
        ({"context": "C", "query": "Q", "options": XYZ, "correct_option": "2"}, "C", "Q", 2),
        ({"context": "C", "question": "Q", "options": XYZ, "label": "c"}, "C", "Q", 2),
        ({"article": "C", "options": XYZ, "answers": "C", "id": "a"}, "C", "", 2),
        ({"example_id": "a", "article": "C", "answer": "C", "question": "Q", "options": XYZ}, "C", "Q", 2),
        ({"sent1": "C", "sent2": "Q", "ending0": "x", "ending1": "y", "ending2": "z", "label": -1}, "C", "Q", None),
        ({"question": "Q", "choices": {"label": list("ABC"), "text": XYZ}, "answerKey": "C"}, "", "Q", 2),
        ({"question": "Q", "choices": {"label": list("ABC"), "text": XYZ}, "answerKey": ""}, "", "Q", None),
        ({"question": "Q", "choices": {"label": list("123"), "text": XYZ}, "answerKey": "2"}, "", "Q", 1),
    ],
)
def test_the_hubs_layouts_need_no_flags(tmp_path, row, context, question, label):
    (tmp_path / "data").mkdir()
    Dataset.from_list([row]).to_parquet(tmp_path / "data" / "validation-00000-of-00001.parquet")
    ((split, read),) = dataset_splits(str(tmp_path), None, ReadingOptions()).items()
    assert (split, parts(read().questions)[0][1:]) == ("validation", (context, question, XYZ, label))


def test_a_label_names_its_option_in_whatever_order_datasets_gives_the_letters(tmp_path):
    row = {"question": "Q", "options": dict(zip("BAC", XYZ, strict=True)), "answer": "a"}
    Dataset.from_list([row]).to_parquet(tmp_path / "train.parquet")
    (found,) = dataset_splits(str(tmp_path), None, ReadingOptions())["train"]().questions
    assert sorted(found.options) == XYZ and found.options[found.label] == "y"


def test_the_cells_of_a_csv_dataset_stay_text(tmp_path):
    (tmp_path / "train.csv").write_text(written(TABLE), encoding="utf-8")
    assert parts(dataset_splits(str(tmp_path), None, ReadingOptions())["train"]().questions) == EXPECTED


@pytest.mark.parametrize("chunk", [1, 7, 100])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_reads_the_same_wherever_the_buffer_ends(tmp_path, monkeypatch, chunk, indent):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    rows = [as_row(question, flag=True, note="é\n") for question in QUESTIONS]
    for text in (json.dumps(rows, indent=indent), "\n".join(json.dumps(row, indent=indent) for row in rows)):
        (tmp_path / "bank.json").write_text(text)
        assert parts(load_questions(tmp_path / "bank.json")) == parts(QUESTIONS)
        (tmp_path / "bank.json").write_text(text[:-1])
        with pytest.raises(ValueError, match=f"line {text.count(chr(10)) + 1}: not valid JSON"):
            load_questions(tmp_path / "bank.json")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"context": ' + "[" * 100_000, "nested too deeply"),
        ('{"context": "' + "x" * 1_000_000, "no JSON value ends within"),
        (json.dumps(as_row(FERRY, note="x" * 100_000)), "no JSON value ends within 100,000"),
        (json.dumps(as_row(FERRY, context="Cut \ud83d")), "half of a character"),
    ],
    ids=range(4),
)
def test_json_beyond_reason_is_refused(tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(json_stream, "MAX_ROW_CHARACTERS", 100_000)
    (tmp_path / "bank.jsonl").write_text(text)
    with pytest.raises(ValueError, match=f"line 1: .*{message}"):
        load_questions(tmp_path / "bank.jsonl")


def test_json_is_read_to_the_stated_depth_and_no_further(tmp_path):
    def bank(depth):
        return write_jsonl(tmp_path / "bank.jsonl", [as_row(FERRY, note=json.loads("[" * depth + "]" * depth))])

    assert parts(load_questions(bank(99))) == parts([FERRY])
    with pytest.raises(ValueError, match="line 1: .*The limit is 100 levels"):
        load_questions(bank(100))


def test_a_json_array_may_hold_nan_and_its_numbers_keep_their_spelling(tmp_path):
    (path := tmp_path / "bank.json").write_text('[{"question": "How much?", "options": [1e3, 1.50], "note": NaN}]')
    assert list(load_questions(path)[0].options) == ["1e3", "1.50"]


@pytest.mark.parametrize("suffix", ["json", "jsonl", "csv"])
def test_streaming_holds_a_small_part_of_the_file(tmp_path, suffix, request):
    request.addfinalizer(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(700)  # Python's own, which the tests raise.
    rows, path = [as_row(HEIGHTS, context="word " * 2000)] * 500, tmp_path / f"bank.{suffix}"
    if suffix == "jsonl":
        write_jsonl(path, rows)
    else:
        path.write_text(json.dumps(rows) if suffix == "json" else written([rows[0], *(r.values() for r in rows)]))
    tracemalloc.start()
    count = sum(1 for _ in stream_questions(path, ReadingOptions()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (count, peak < path.stat().st_size / 4) == (500, True)
