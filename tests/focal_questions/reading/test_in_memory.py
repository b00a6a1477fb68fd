"""Data in memory gives the questions, the refusals and the features that the same data gives in a file."""

import json

import datasets
import numpy
import pandas
import pyarrow
import pytest

from data_collators import featurize, load_questions
from tests.focal_questions.reading.test_nested import XY, parts
from tests.focal_questions.reading.test_reading import CASES, essentials
from tests.samples import QUESTIONS, as_row, build, read_jsonl, write_jsonl

ASKED = {"question": "Q", "options": XY, "answer": "B"}
FORMS = {
    "list": list,
    "generator": iter,
    "series": lambda rows: [row for _, row in pandas.DataFrame(rows).iterrows()],
    "frame": pandas.DataFrame,
    "frame of arrays": lambda rows: datasets.Dataset.from_list(rows).to_pandas(),
    "frame of nullable types": lambda rows: pandas.DataFrame(rows).convert_dtypes(),
    "arrow": pyarrow.Table.from_pylist,
    "columns": lambda rows: datasets.Dataset.from_list(rows)[:],
    "dataset": datasets.Dataset.from_list,
    "dataset of tensors": lambda rows: datasets.Dataset.from_list(rows).with_format("torch"),
    "dataset of frames": lambda rows: datasets.Dataset.from_list(rows).with_format("pandas"),
    "streamed dataset": lambda rows: datasets.Dataset.from_list(rows).to_iterable_dataset(),
}
READING = {
    "answer_as_text": {},
    "gold_as_list": {},
    "question_stem_choices": {},
    "folio_no_options": {"options": ["True", "False", "Uncertain"]},
    "medmcqa_cop": {"label_column": "cop"},
    "ruletaker_statements": {"options": ["True", "False"]},
}


def expected(name):
    return read_jsonl((CASES / f"{name}.expected.jsonl").read_text("utf-8"))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", READING)
def test_every_form_gives_the_questions_of_the_file(name, form):
    path = CASES / f"{name}.jsonl"
    found = load_questions(FORMS[form](read_jsonl(path.read_text("utf-8"))), **READING[name])
    assert essentials(found) == expected(name) and found == load_questions(path, **READING[name])


@pytest.mark.parametrize("name", ["arlsat_nested", "dream_nested", "bigbench_target_scores", "bbh_options_in_text"])
def test_loaded_json_reads_as_its_file_does(name):
    assert essentials(load_questions(json.loads((CASES / f"{name}.json").read_text("utf-8")))) == expected(name)


@pytest.mark.parametrize(
    ("name", "header", "reading"),
    [
        ("kaggle_prompt", 0, {}),
        ("instruction_row", 0, {"skip_rows": 1, "label_base": 1}),
        ("mmlu_headerless", None, {"column_names": ["question", *"ABCD", "answer"]}),
    ],
)
def test_a_table_that_pandas_read_gives_the_questions_of_its_file(name, header, reading):
    assert essentials(load_questions(pandas.read_csv(CASES / f"{name}.csv", header=header), **reading)) == expected(
        name
    )


def test_the_gaps_of_a_frame_are_empty_cells_and_leave_whole_numbers_whole(caplog):
    columns = {"id": [7, None, 9], "passage": ["P", None, None], "A": [1, None, 4], "B": [0.5, None, 2.0]}
    frame = pandas.DataFrame(columns | {"C": [3, None, None], "label": [0, None, None]})
    found = load_questions(frame.set_index("id"))
    assert parts(found) == [("P", "", ["1", "0.5", "3"], 0), ("", "", ["4", "2.0"], None)]
    assert [question.id for question in found] == [7, 9] and "index 9.0 has an empty passage" in caplog.text


def test_numpy_values_and_tuples_in_dicts_are_plain_values():
    row = {"id": numpy.int64(4), "question": numpy.str_("Q"), "options": ("x", "y"), "label": numpy.int64(0)}
    (found,) = load_questions([row | {"weight": numpy.float32("nan"), "day": pandas.NaT}])
    assert json.dumps([found.id, *parts([found])[0], found.columns]) == json.dumps(
        [4, "", "Q", XY, 0, {"weight": None, "day": None}]
    )


def test_a_dataset_is_read_in_its_own_order_and_with_its_transform():
    data = datasets.Dataset.from_list([ASKED | {"question": text} for text in "abc"]).select([2, 0])
    assert [found.question for found in load_questions(data)] == ["c", "a"]
    data.set_transform(lambda batch: batch | {"question": [text.upper() for text in batch["question"]]})
    assert [found.question for found in load_questions(data)] == ["C", "A"]


@pytest.mark.parametrize("form", ["list", "frame", "dataset"])
@pytest.mark.parametrize(
    "change",
    [{"answer": "C"}, {"options": ["x"]}, {"options": ["x", ""]}, {"question": "Q" * 50_001}],
    ids=["label", "one option", "empty option", "length"],
)
def test_a_bad_row_gets_the_files_refusal_with_its_index(tmp_path, change, form):
    rows, causes = [ASKED, ASKED | change], []
    for data, place in ((write_jsonl(tmp_path / "bank.jsonl", rows), "line 2: "), (FORMS[form](rows), "index 1: ")):
        with pytest.raises(ValueError, match=place) as refusal:
            load_questions(data)
        causes.append(str(refusal.value).partition(place)[2])
    assert causes[0] == causes[1]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "the list holds no questions"),
        (pandas.DataFrame(), "the DataFrame holds no questions"),
        (
            pandas.DataFrame([ASKED | {"answer": 1}] * 2 + [ASKED | {"question": q, "answer": 1} for q in "RS"]),
            "no label is 0",
        ),
        (pandas.DataFrame([["Q", "x", "y"]], columns=["question", "A", "A"]), "two columns are named 'a'"),
        (["bank.csv", {}], "index 0 is a str, and not a dict"),
        ([QUESTIONS[0], ASKED], "index 1 is a dict, and those before it are Questions"),
        ({"train": [ASKED], "test": [ASKED]}, "--field train"),
        (None, "cannot be read from a NoneType"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, message):
    with pytest.raises((ValueError, TypeError), match=message):
        load_questions(data)


@pytest.mark.parametrize("form", ["list", "frame", "dataset"])
def test_features_equal_those_of_the_questions(bert, tmp_path, form):
    _, processor = build(bert)
    rows = [{"tale": q.context, "ask": q.question, "choices": list(q.options), "key": q.label + 1} for q in QUESTIONS]
    reading = {"context_column": "tale", "question_column": "ask", "label_base": 1}
    found = featurize(FORMS[form](rows), processor, cache_dir=tmp_path / "rows", **reading)
    assert list(found) == list(featurize(QUESTIONS, processor, cache_dir=tmp_path / "questions"))
    with pytest.raises(ValueError, match="read already, so it takes no reading flags"):
        featurize(QUESTIONS, processor, label_base=1)


def test_splits_stay_splits_and_a_shared_passage_is_named(bert, tmp_path, caplog):
    _, processor = build(bert)
    wanted = {"train": QUESTIONS[:2], "dev": QUESTIONS[1:]}
    splits = datasets.DatasetDict({n: datasets.Dataset.from_list(list(map(as_row, q))) for n, q in wanted.items()})
    found = load_questions(splits)
    assert {name: parts(each) for name, each in found.items()} == {name: parts(each) for name, each in wanted.items()}
    assert "1 of the 3 validation questions have a passage that is also in the training set" in caplog.text
    for data in (splits, found):
        features = featurize(data, processor, cache_dir=tmp_path / "splits")
        assert isinstance(features, datasets.DatasetDict)
        assert {name: list(each) for name, each in features.items()} == {
            name: list(featurize(each, processor, cache_dir=tmp_path)) for name, each in wanted.items()
        }
