"""The field's layouts: nested records, statements to judge, and labels and options in unusual places."""

import json
import tracemalloc

import pytest
from datasets import Dataset

from data_collators import load_questions
from focal_questions.reading.questions import stream_questions
from focal_questions.reading.settings import ReadingOptions
from tests.focal_questions.reading.test_reading import CASES
from tests.samples import FERRY, as_row, read_jsonl, write_jsonl

XY = ["x", "y"]
ASKED = {"question": "Q", "options": XY, "answer": "B"}
VERDICTS = {"options": ["True", "False", "Unknown"]}


def parts(questions):
    return [(q.context, q.question, q.options, q.label) for q in questions]


@pytest.mark.parametrize(
    ("record", "context", "question"),
    [
        (
            {
                "axiom": "a",
                "samples": [
                    {
                        "context": "C",
                        "question": "Q",
                        "choices": {"choice_1": "x", "choice_2": "y"},
                        "answer": "choice_2",
                    }
                ],
            },
            "C",
            "Q",
        ),
        ({"data": [{"title": "T", "paragraphs": [{"context": "C", "qas": [ASKED]}]}]}, "C", "Q"),
        ({"data": {"items": [ASKED]}, "context": "C"}, "C", "Q"),
        ({"rows": [{"row_idx": 0, "row": ASKED}], "total": 1}, "", "Q"),
        ({"text": "C", "questions": [{"text": "Q", "options": XY, "label": 1}]}, "C", "Q"),
        ({"context": "About the set", "examples": [ASKED | {"passage": "C"}]}, "C", "Q"),
        ({"passage": "C", "options": XY, "questions": [{"question": "Q", "answer": "y"}]}, "C", "Q"),
        (ASKED | {"question": {"text": "Q"}}, "", "Q"),
        (ASKED | {"context": ["One.", " Two. "]}, "One. Two.", "Q"),
        (ASKED | {"context": ["Ann sings", "Bo hums.", "Cy claps"]}, "Ann sings\nBo hums. Cy claps", "Q"),
        (ASKED | {"dialogue": ["M: Hi.", "W: Bye."]}, "M: Hi.\nW: Bye.", "Q"),
        (
            ASKED | {"context": [{"speaker": "M", "text": "Hi."}, {"speaker": "W", "text": "Bye."}]},
            "M: Hi.\nW: Bye.",
            "Q",
        ),
        (ASKED | {"sources": [{"text": "Not a question."}], "prompt": "A template", "input": "Mine"}, "", "Q"),
        ({"ctx": "C", "ctx_a": "", "endings": XY, "label": "1"}, "C", ""),
        ({"question_stem": "Q", "choices": XY, "gold_label": "[1]"}, "", "Q"),
        ({"goal": "Q", "sol1": "x", "sol2": "y", "label": 1}, "", "Q"),
        ({"input": "C\nOptions:\n- x \n- y", "target": "y"}, "C", ""),
        ({"question": "Q (A) or (B)?\nA. x\nB. y\nAnswer:", "answer": "B"}, "", "Q (A) or (B)?"),
        ({"context": "C", "question": "Q? (a) x (b) y", "answer": "b"}, "C", "Q?"),
        ({"query": "Q? Answer Choices: (A)x (B)y", "gold": [1]}, "", "Q?"),
        ([["M: Hi."], [{"question": "Q", "choice": XY, "answer": "y"}], "1-1"], "M: Hi.", "Q"),
    ],
)
def test_a_layout_needs_no_flag(tmp_path, record, context, question):
    (tmp_path / "bank.json").write_text(json.dumps([record]))
    assert parts(load_questions(tmp_path / "bank.json")) == [(context, question, XY, 1)]


def test_a_passages_questions_inherit_its_columns_and_get_ids_of_their_own(tmp_path):
    record = {"id": "p", "passage": "C", "topic": "t", "meta": 1, "questions": [ASKED | {"meta": 2}, ASKED]}
    Dataset.from_list([record]).to_parquet(tmp_path / "bank.parquet")
    first, second = load_questions(tmp_path / "bank.parquet")
    assert (first.id, second.id) == ("p-1", "p-2")
    assert first.columns == {"meta": 2, "outer_id": "p", "topic": "t", "outer_meta": 1}


def test_dreams_labels_are_texts_even_where_they_look_like_positions(tmp_path):
    (tmp_path / "dev.json").write_text(
        json.dumps([[["M: Hi."], [{"question": "Q", "choice": ["1", "2"], "answer": "1"}], "a"]])
    )
    assert load_questions(tmp_path / "dev.json")[0].label == 0


def test_races_folders_are_read_in_order_and_its_splits_are_not_mixed(command, tmp_path):
    record = json.loads((CASES / "race_raw.txt").read_text())
    for name in ("dev/middle/10.txt", "dev/middle/9.txt", "dev/high/11.txt", "test/high/1.txt"):
        write_jsonl(tmp_path / name, [record | {"id": name}])
    write_jsonl(tmp_path / "dev/high/2.txt", [record | {"questions": [], "options": [], "answers": []}])
    ids = [question.id for question in load_questions(tmp_path / "dev")]
    assert ids[::3] == ["dev/high/11.txt-1", "dev/middle/9.txt-1", "dev/middle/10.txt-1"]
    assert [each["labelled"] for each in json.loads(command("data", tmp_path)).values()] == [9, 3]
    with pytest.raises(ValueError, match="several splits"):
        load_questions(tmp_path)
    with pytest.raises(ValueError, match="line 1: 3 questions have 3 option lists and 2 answers"):
        load_questions(write_jsonl(tmp_path / "1.txt", [record | {"answers": ["A", "B"]}]))


def test_verdicts_may_be_texts_or_booleans(tmp_path, caplog):
    rows = [{"premises": ["C"], "conclusion": "Q", "label": label} for label in (True, "FALSE", "Uncertain", "no")]
    assert [q.label for q in load_questions(write_jsonl(tmp_path / "a.jsonl", rows), **VERDICTS)] == [0, 1, 2, 1]
    assert not caplog.text


def test_labels_in_a_file_of_their_own_must_match_the_questions_in_number(command, tmp_path):
    path = write_jsonl(tmp_path / "valid.jsonl", [{"goal": "Q", "sol1": "x", "sol2": "y"}] * 2)
    (tmp_path / "valid-labels.lst").write_text("1\r\n0\r\n\r\n", encoding="utf-8-sig")
    assert [q.label for q in load_questions(path)] == [1, 0]
    (tmp_path / "key.txt").write_text("A\nB")
    assert [q.label for q in load_questions(path, label_file=str(tmp_path / "key.txt"))] == [0, 1]
    for text in ("A", "A\nB\nA"):
        (tmp_path / "key.txt").write_text(text)
        with pytest.raises(ValueError, match="key.txt has [13] labels"):
            load_questions(path, label_file=str(tmp_path / "key.txt"))
    write_jsonl(tmp_path / "train.jsonl", [ASKED])
    with pytest.raises(SystemExit, match="--label_file is for one file"):
        command("data", tmp_path, "--label_file", tmp_path / "key.txt")


def test_the_right_answers_column_names_its_own_place_whatever_it_holds(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"question": "Q", "wrong": ["1", "A"], "correct_answer": "0"}])
    assert parts(load_questions(path, option_columns=["wrong", "correct_answer"])) == [("", "Q", ["1", "A", "0"], 2)]


def test_a_table_without_a_header_may_have_cells_of_several_lines(tmp_path):
    (tmp_path / "a.csv").write_text('"One, two\nthree";x;y;B\n')
    found = load_questions(tmp_path / "a.csv", column_names=["question", "A", "B", "answer"])
    assert parts(found) == [("", "One, two\nthree", XY, 1)]


def test_a_list_of_passages_streams(tmp_path):
    (path := tmp_path / "bank.json").write_text(
        json.dumps([{"passage": "word " * 2000, "questions": [ASKED] * 2}] * 500)
    )
    tracemalloc.start()
    count = sum(1 for _ in stream_questions(path, ReadingOptions()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (count, peak < path.stat().st_size / 4) == (1000, True)


def test_every_split_is_compared_with_every_other(command, train, caplog):
    for run in (
        lambda folder: command("data", folder),
        lambda folder: train("--data_dir", folder, "--architecture=plain"),
    ):
        caplog.clear()
        run(CASES / "test_inside_val")
        assert "2 of the 2 test questions have a passage that is also in the validation set" in caplog.text
        assert "in the training set" not in caplog.text


def test_predict_prints_null_for_what_json_cannot_hold(command, trained, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [as_row(FERRY, a=float("nan"), b={"c": [float("inf"), 1.5]})])
    (row,) = read_jsonl(command("predict", trained, path))
    assert (row["a"], row["b"]) == (None, {"c": [None, 1.5]})


HUB_DATASETS = """
from focal_reasoner.cli import main

for flags in (["set/plain", "--dataset_revision", "v2"], ["set/script"], ["set/script", "--dataset_config_name", "zh"]):
    main(["data", "--jsonl", "--dataset_name", *flags])
main(["data", "--dataset_name", "set/script", "--dataset_config_name", "fr"])
"""


def test_a_hub_dataset_is_read_at_its_revision_and_a_script_from_its_parquet_copy(hub, tmp_path):
    def parquet(name):
        Dataset.from_list([as_row(FERRY, id=name)]).to_parquet(tmp_path / "part.parquet")
        return (tmp_path / "part.parquet").read_bytes()

    hub.datasets |= {
        ("set/plain", "main"): {"train.parquet": parquet("old")},
        ("set/plain", "v2"): {"train.parquet": parquet("new")},
        ("set/script", "main"): {"script.py": b"raise SystemExit"},
        ("set/script", "refs/convert/parquet"): {
            f"{name}/test/0000.parquet": parquet(name) for name in ("default", "zh")
        },
    }
    done = hub.python("-c", HUB_DATASETS, check=False)
    assert [row["id"] for row in read_jsonl(done.stdout)] == ["new", "default", "zh"], done.stderr
    assert "has no subset fr. Name one with --dataset_config_name" in done.stderr


@pytest.mark.parametrize("name", ["train.json", "dev.json"])
def test_dream_is_read_row_for_row(public_data, name):
    records = json.loads((public_data / "dream" / name).read_bytes())
    expected = [
        (
            "\n".join(turns).strip(),
            q["question"].strip(),
            [c.strip() for c in q["choice"]],
            q["choice"].index(q["answer"]),
        )
        for turns, questions, _ in records
        for q in questions
    ]
    assert parts(load_questions(public_data / "dream" / name)) == expected


@pytest.mark.parametrize("name", ["folio/folio-train.jsonl", "folio/folio-validation.jsonl", "ruletaker/dev.jsonl"])
def test_folio_and_ruletaker_are_read_row_for_row(public_data, name):
    def ended(premise):
        return premise.strip() + ("\n" if premise.strip()[-1:].isalnum() else " ")

    expected = [
        (
            row.get("context") or "".join(map(ended, row["premises"])).strip(),
            (each.get("text") or each["conclusion"]).strip(),
            VERDICTS["options"],
            "TFU".index(str(each["label"])[0]),
        )
        for row in read_jsonl((public_data / name).read_text(encoding="utf-8"))
        for each in row.get("questions", [row])
    ]
    assert parts(load_questions(public_data / name, **VERDICTS)) == expected
