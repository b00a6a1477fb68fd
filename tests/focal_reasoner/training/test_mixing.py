"""Training on several files at once, and on one set after another."""

import json

import pytest
from huggingface_hub import ModelCard
from safetensors.torch import load_file
from torch.testing import assert_close

from data_collators import load_questions
from focal_reasoner.runs.record import RunRecord
from focal_reasoner.settings.recipes import parse_settings
from focal_reasoner.training.splits import load_splits
from tests.focal_reasoner.settings.test_recipes import RECIPES
from tests.samples import CLERK, FERRY, HEIGHTS, NO_FACTS, as_row, write_jsonl, write_reclor


@pytest.fixture
def files(tmp_path):
    (table := tmp_path / "mine.csv").write_text(f"passage,A,B,answer\n{CLERK.context},Yes,No,B\n")
    return write_reclor(tmp_path / "reclor.json"), table


def write_race(path):
    rows = [
        {"example_id": "high7.txt", "article": q.context, "question": q.question, "options": q.options, "answer": "B"}
        for q in (HEIGHTS, FERRY)
    ]
    return write_jsonl(path, rows)


def splits_of(*argv):
    return load_splits(parse_settings(list(map(str, argv))))


def test_the_overlap_check_the_digest_and_the_card_cover_every_file(train, files, bank, tmp_path, caplog):
    assert train("--train_file", *files, "--validation_file", bank)["train_samples"] == 3
    assert "3 of the 4 validation questions have a passage that is also in the training set" in caplog.text
    joined = write_jsonl(tmp_path / "joined.jsonl", map(as_row, [HEIGHTS, FERRY, CLERK]))
    expected = RunRecord.of({}, splits_of("--train_file", joined), 1).data["train"]
    assert RunRecord.read(tmp_path / "run").data["train"] == expected
    card = ModelCard.load(tmp_path / "run" / "README.md")
    assert "Trained on ReClor and the publisher's own questions (3 questions)" in card.text
    assert card.data["license_name"] == "non-commercial-research"


def test_python_mixes_a_list_of_paths_and_keeps_ids_apart(files, caplog):
    assert [q.id for q in load_questions(list(files))] == ["train_0", "train_1", 0]
    assert not caplog.text
    assert [q.id for q in load_questions([*files, str(files[1])])] == ["1:train_0", "1:train_1", "2:0", "3:0"]
    assert f"1 of the 1 questions of {files[1]} have a passage that is also in {files[1]}" in caplog.text


def test_a_limit_keeps_each_files_share(tmp_path):
    large = write_jsonl(tmp_path / "large.jsonl", [as_row(FERRY, id=f"a{n}") for n in range(8)])
    small = write_jsonl(tmp_path / "small.jsonl", [as_row(NO_FACTS, id=f"b{n}") for n in range(4)])
    kept = splits_of("--train_file", large, "--train_file", small, "--max_train_samples", 6)["train"]
    assert [question.id for question in kept.questions] == ["a0", "a1", "a2", "a3", "b0", "b1"]


def test_one_file_of_labels_cannot_serve_two_files(files):
    with pytest.raises(ValueError, match="--label_file is for one file"):
        splits_of("--train_file", *files, "--label_file", "labels.txt")


def test_the_reclor_recipe_goes_on_with_the_whole_model_of_the_race_recipe(train, files, tmp_path):
    first, short = tmp_path / "race", ["--max_seq_length", 64, "--validation_file", files[0]]
    train(
        "--train_file",
        write_race(tmp_path / "race.jsonl"),
        *short,
        "--output_dir",
        first,
        recipe=RECIPES / "race-roberta-large.yaml",
    )
    second = ["--model_name_or_path", first, "--train_file", files[0], "--learning_rate", 0]
    train(*second, *short, recipe="reclor-roberta-large")
    assert_close(*(load_file(folder / "model.safetensors") for folder in (first, tmp_path / "run")))
    lineage = json.loads((tmp_path / "run" / "config.json").read_text())["lineage"]
    assert [training["datasets"] for training in lineage] == [["race"], ["reclor"]]
