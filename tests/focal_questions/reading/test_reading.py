import json
import tarfile
from pathlib import Path

import pytest

from data_collators import load_questions
from focal_questions.reading.splits import find_splits
from tests.samples import CLERK, FERRY, HEIGHTS, as_row, read_jsonl, write_jsonl, write_mutual

CASES = Path(__file__).parents[2] / "cases"


def essentials(questions):
    return [{"context": q.context, "question": q.question, "options": q.options, "label": q.label} for q in questions]


@pytest.fixture
def read(tmp_path):
    return lambda *rows, **reading: load_questions(write_jsonl(tmp_path / "bank.jsonl", rows), **reading)


@pytest.mark.parametrize("case", sorted(CASES.glob("*.expected.jsonl")), ids=lambda path: path.name)
def test_cases_read_as_expected(command, case):
    (source,) = set(CASES.glob(f"{case.name.split('.')[0]}.*")) - {case}
    flags = json.loads((CASES / "flags.json").read_text()).get(source.name, [])
    rows = read_jsonl(command("data", source, "--jsonl", *flags))
    assert [row | {"id": 0} for row in rows] == [
        row | {"id": 0} for row in read_jsonl(case.read_text(encoding="utf-8"))
    ]


def test_logiqa_by_position_keeps_the_files_order():
    question = load_questions(CASES / "logiqa_irregular.txt", logiqa_option_order="position")[1]
    assert (question.options[1:3], question.label) == (["The ferry is late.", "It is not raining."], 1)


def test_a_logiqa_question_that_lacks_a_line_is_refused_not_shifted(tmp_path):
    text = (CASES / "logiqa_irregular.txt").read_text().replace("Which is true?\n", "")
    (tmp_path / "Eval.txt").write_text(text)
    with pytest.raises(ValueError, match="Eval.txt, line .*seven lines"):
        load_questions(tmp_path / "Eval.txt")


def test_reclor_keeps_its_ids_and_other_columns(tmp_path):
    row = {"context": "C", "question": "Q", "answers": ["w", "x", "y", "z"], "id_string": "test_0", "question_type": 3}
    (tmp_path / "test.json").write_text(json.dumps([row], indent=2))
    (question,) = load_questions(tmp_path / "test.json")
    assert (question.id, question.label, question.columns) == ("test_0", None, {"question_type": 3})


def test_mutual_is_read_in_numeric_order_past_stray_files(tmp_path):
    questions = load_questions(write_mutual(tmp_path / "dev", 11))
    assert [q.id for q in questions] == [f"dev_{number}" for number in range(1, 12)]
    assert [q.label for q in questions[:4]] == [1, 2, 3, 0]
    assert {q.label for q in load_questions(write_mutual(tmp_path / "test", 2))} == {None}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\n\n").encode(),
        lambda text: text.rstrip().encode(),
    ],
    ids=["bom", "crlf", "blank lines", "no last line end"],
)
@pytest.mark.parametrize("name", ["answer_as_text.jsonl", "logiqa_irregular.txt"])
def test_a_file_as_people_save_it_equals_the_clean_one(tmp_path, name, save):
    (tmp_path / name).write_bytes(save((CASES / name).read_text(encoding="utf-8")))
    assert load_questions(tmp_path / name) == load_questions(CASES / name)


def test_another_encoding_is_named_not_guessed(tmp_path):
    path = tmp_path / "bank.jsonl"
    path.write_bytes((CASES / "answer_as_text.jsonl").read_text(encoding="utf-8").encode("cp1252"))
    with pytest.raises(ValueError, match="--encoding cp1252"):
        load_questions(path)
    assert load_questions(path, encoding="cp1252")[0].options == ["Ali", "Renée", "Zoë"]


@pytest.mark.parametrize(
    ("label", "reading", "expected"),
    [
        *((label, {}, 1) for label in (1, 1.0, "1", "1,0", "1E+00", "B", " b ", "(B)", "No", "no")),
        *((label, {}, None) for label in (None, "", " ", -1)),
        (2, {"label_base": 1}, 1),
    ],
)
def test_labels(read, label, reading, expected):
    assert read(as_row(CLERK, label=label), **reading)[0].label == expected


def test_a_label_that_could_mean_two_options_is_refused_until_the_flag_decides(read):
    row = as_row(CLERK, options=["1", "2", "3"], label="2")
    with pytest.raises(ValueError, match=r"'3' \(--label_format index\) or '2' \(--label_format text\)"):
        read(row)
    assert [read(row, label_format=kind)[0].label for kind in ("index", "text")] == [2, 1]


def test_a_label_out_of_range_names_its_line_and_the_flag():
    with pytest.raises(ValueError, match="line 3.*Labels count from 0.*--label_base 1"):
        load_questions(CASES / "refused_label_out_of_range.jsonl")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["(A)Yes", "(B) No"], ["Yes", "No"]),
        (["A. A. Milne", "B. B. King"], ["A. Milne", "B. King"]),
        (["A. Milne", "C. Lewis"], ["A. Milne", "C. Lewis"]),
        (["A cat", "B vitamins"], ["A cat", "B vitamins"]),
        (["(A)", "(B)"], ["(A)", "(B)"]),
        *((each, each) for each in (["(a)(b)", "(b)(c)"], ["a:b", "b:c"], ["A:B = 1:2", "B:CD = 2:3"], ["A:/", "B:/"])),
        (["A:x = 2", "B:x = 3"], ["x = 2", "x = 3"]),
        (["A)21", "B)21.5"], ["21", "21.5"]),
        (["(A)(1) only", "(B)(1)(2)"], ["(1) only", "(1)(2)"]),
        (["A.D. 40", "B.C. 40"], ["A.D. 40", "B.C. 40"]),
    ],
)
def test_prefixes_go_once_and_only_when_they_are_prefixes(read, options, expected):
    assert read(as_row(CLERK, options=options))[0].options == expected


def test_initials_stay_on_request(read):
    options = ["A. Milne", "B. King"]
    assert read(as_row(CLERK, options=options), keep_option_prefixes=True)[0].options == options


def test_numbers_that_are_indices_in_one_row_and_texts_in_another_are_refused(read):
    rows = [as_row(FERRY, label="1"), as_row(FERRY, options=["4", "8", "12", "16"], label="4")]
    with pytest.raises(ValueError, match="line 2.*--label_format"):
        read(*rows)
    assert [q.label for q in read(*rows, label_format="index", label_base=1)] == [0, 3]


def test_column_flags_name_unusual_columns(read):
    row = {"Tale": "C", "Ask": "Q", "x": "Yes", "y": "No", "z": "", "Key": "B"}
    flags = {
        "context_column": "tale",
        "question_column": "Ask",
        "option_columns": ["x", "y", "z"],
        "label_column": "key",
    }
    assert essentials(read(row, **flags)) == [{"context": "C", "question": "Q", "options": ["Yes", "No"], "label": 1}]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (as_row(FERRY, options=["Only"], label=0), "option count is 1.*2 to 26"),
        (as_row(FERRY, options=["Many"] * 27), "option count is 27.*2 to 26"),
        (as_row(FERRY, options=["Yes", " ", "No"]), "option 2 is empty"),
        (as_row(FERRY, options="Yes, No"), "not a list"),
        (as_row(FERRY, label="Maybe"), "names none of the 4 options"),
        (as_row(FERRY, label="E"), "letter from A to D"),
        (as_row(FERRY, context=[["One."], ["Two."]]), "context is a list"),
        (as_row(FERRY, label=[0, 2]), "one right answer"),
        ({"context": "C", "picks": ["a", "b"]}, "'context', 'picks'.*--option_columns"),
        (as_row(FERRY, options=["Yes", "Yes"], label="Yes"), "more than one option"),
        (as_row(FERRY, answer="C"), "'label' and 'answer' name different options.*--label_column"),
        (as_row(FERRY, Label=0), "'label' and 'Label' differ only in case"),
        (as_row(FERRY, context="x" * 50_001), "context has 50,001 characters.*50,000"),
        ({"context": "C", "A": "x", "B": "y", "D": "z"}, "options are unclear.*--option_columns"),
        (7, "expected a JSON object"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(read, row, message):
    with pytest.raises(ValueError, match=f"bank.jsonl, line 2: .*{message}"):
        read(as_row(HEIGHTS), row)


def test_broken_json_and_an_empty_file_are_refused(tmp_path):
    path = write_jsonl(tmp_path / "bank.jsonl", [as_row(HEIGHTS), as_row(FERRY)])
    path.write_text(path.read_text()[:-9])
    with pytest.raises(ValueError, match="line 2: not valid JSON"):
        load_questions(path)
    path.write_text("")
    with pytest.raises(ValueError, match="holds no questions"):
        load_questions(path)


@pytest.mark.parametrize(
    "names", [("train.json", "val.json", "test.json"), ("Train.txt", "Eval.txt", "Test.txt"), ("train", "dev", "test")]
)
def test_the_published_folders_map_to_splits(tmp_path, names):
    for name in (*names, "zh_train.txt", "use_items.txt"):
        (tmp_path / name).touch() if "." in name else (tmp_path / name).mkdir()
    assert {split: path.name for split, path in find_splits(tmp_path).items()} == dict(
        zip(("train", "validation", "test"), names, strict=True)
    )


@pytest.mark.parametrize(
    ("name", "count", "options"),
    [
        ("reclor/train.json", 4638, 4),
        ("reclor/val.json", 500, 4),
        ("logiqa/Eval.txt", 651, 4),
        ("logiqa2/dev.txt", 1569, 4),
        ("lsat/val_lr.json", 506, 5),
        ("lsat/val_rc.json", 270, 5),
        ("agieval/lsat-ar.jsonl", 230, 5),
        ("race/race.jsonl", 200, 4),
    ],
)
def test_no_row_of_the_public_files_is_dropped(public_data, name, count, options):
    questions = load_questions(public_data / name)
    assert len(questions) == count
    assert {(len(q.options), q.label) for q in questions} == {(options, label) for label in range(options)}
    assert not any(q.options[0].startswith("(A)") for q in questions)


def test_the_published_mutual_folders_are_read_whole(public_data, tmp_path):
    with tarfile.open(public_data / "mutual" / "mutual.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    counts = {split: len(load_questions(path)) for split, path in find_splits(tmp_path).items()}
    assert counts == {"train": 7088, "validation": 886, "test": 886}


CLUTRR = """\ufeff,id,story,query,target,target_text,story_edges,task_name
0,k1,"[Ida] met her son [Emil]. [Emil]'s wife, [Vera], came.","('Ida', 'Vera')",9,daughter-in-law,"[(0, 1)]",task_1.2
"""


def test_a_row_of_clutrr_gets_an_option_for_each_relation_and_keeps_its_gold_graph_out_of_the_text(tmp_path):
    (tmp_path / "test.csv").write_text(CLUTRR, encoding="utf-8")
    (question,) = load_questions(tmp_path / "test.csv")
    assert question.context == "Ida met her son Emil. Emil's wife, Vera, came."
    assert (question.id, question.question, len(question.options)) == ("k1", "How is Vera related to Ida?", 21)
    assert question.options[question.label] == "Vera is the daughter-in-law of Ida."
    assert (question.columns["steps"], question.columns["story_edges"]) == (2, "[(0, 1)]")
    for right, wrong, message in (("daughter-in-law", "cousin", "none of CLUTRR's"), ("'Ida', ", "", "two names")):
        (tmp_path / "test.csv").write_text(CLUTRR.replace(right, wrong), encoding="utf-8")
        with pytest.raises(ValueError, match=f"line 2.*{message}"):
            load_questions(tmp_path / "test.csv")
