import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.testing import assert_close

from tests.samples import CLERK, FERRY, HEIGHTS, QUESTIONS, as_row, read_jsonl, write_jsonl, write_mutual


def stored(folder, name):
    return json.loads((folder / name).read_text())


def test_a_run_learns_and_writes_its_results_and_predictions_without_text(trained):
    results = stored(trained, "eval_results.json")
    assert (results["eval_accuracy"], results["eval_recall_at_2"], results["eval_mrr"]) == (1, 1, 1)
    assert (results["eval_accuracy[topic=topic 0]"], results["eval_questions[topic=topic 0]"]) == (1, 2)
    assert stored(trained, "all_results.json") == stored(trained, "train_results.json") | results
    rows = read_jsonl((trained / "eval_predictions.jsonl").read_text())
    for row, question in zip(rows, QUESTIONS, strict=True):
        scores = row.pop("scores")
        assert row == {"id": question.id, "label": question.label, "gold": question.label}
        assert (len(scores), sum(scores)) == (len(question.options), pytest.approx(1))


def test_the_logged_loss_is_the_weighted_sum_of_its_logged_parts(train, bank, tmp_path):
    train("--train_file", bank, "--logging_steps", 1, "--total_batch_size", 6, "--per_device_train_batch_size", 3)
    logs = [entry for entry in stored(tmp_path / "run", "trainer_state.json")["log_history"] if "loss" in entry]
    assert len(logs) == 2
    for entry in logs:
        assert entry["loss"] == pytest.approx(entry["answer_loss"] + 0.01 * entry["regulariser_loss"], rel=1e-4)


def test_reclor_gets_its_npy_and_no_accuracy(train, tmp_path):
    rows = [
        {"context": q.context, "question": q.question, "answers": q.options, "id_string": q.id}
        for q in (HEIGHTS, FERRY)
    ]
    (tmp_path / "test.json").write_text(json.dumps(rows * 2))
    (tmp_path / "train.json").write_text(json.dumps([row | {"label": 1} for row in rows]))
    results = train("--data_dir", tmp_path)
    assert results["test_samples"] == 4
    assert not [name for name in results if "accuracy" in name or "mrr" in name]
    predictions = read_jsonl((tmp_path / "run" / "test_predictions.jsonl").read_text())
    assert np.load(tmp_path / "run" / "test_submission.npy").tolist() == [np.argmax(p["scores"]) for p in predictions]
    assert {row["gold"] for row in predictions} == {None}


def test_mutual_gets_its_ranked_letters(train, tmp_path):
    for split in ("train", "dev", "test"):
        write_mutual(tmp_path / "mutual" / split, 3)
    assert "eval_mrr" in train("--data_dir", tmp_path / "mutual", "--architecture", "plain")
    predictions = read_jsonl((tmp_path / "run" / "test_predictions.jsonl").read_text())
    expected = [[row["id"], *("ABCD"[i] for i in np.argsort(row["scores"])[::-1])] for row in predictions]
    assert [
        line.split("\t") for line in (tmp_path / "run" / "test_submission.txt").read_text().splitlines()
    ] == expected


def test_our_checkpoint_keeps_its_encoding_length_and_head(train, trained, bank, tmp_path):
    train("--model_name_or_path", trained, "--validation_file", bank, "--per_device_eval_batch_size", 2)
    new, old = (read_jsonl((folder / "eval_predictions.jsonl").read_text()) for folder in (tmp_path / "run", trained))
    assert [row["scores"] for row in new] == [pytest.approx(row["scores"], abs=1e-6) for row in old]
    train("--model_name_or_path", trained, "--train_file", bank, "--output_dir", tmp_path / "more")
    assert stored(tmp_path / "more", "processor_config.json") == stored(trained, "processor_config.json")


def test_another_architecture_takes_only_the_encoder_and_says_so(train, trained, bank, tmp_path, caplog):
    train("--model_name_or_path", trained, "--architecture", "plain", "--train_file", bank, "--learning_rate", 0)
    assert "Taking only its encoder" in caplog.text
    new, old = (load_file(folder / "model.safetensors") for folder in (tmp_path / "run", trained))
    assert new.pop("head.score.weight").shape == (1, 16)
    assert_close(new, {name: weight for name, weight in old.items() if name.startswith("encoder.")})


def test_the_head_has_its_own_learning_rate(train, trained, bank, tmp_path):
    train("--model_name_or_path", trained, "--train_file", bank, "--learning_rate", 0, "--head_learning_rate", 0.01)
    new, old = (load_file(folder / "model.safetensors") for folder in (tmp_path / "run", trained))
    assert {name for name in old if not torch.equal(new[name], old[name])} == {n for n in old if n.startswith("head.")}


def test_a_count_that_was_zero_stays_whole(train, bank, tmp_path):
    train("--train_file", bank, "--config_overrides", "reach_hops=4")
    assert '"reach_hops": 4,' in (tmp_path / "run" / "config.json").read_text()


def test_overrides_reach_the_model_and_its_encoder(train, bank, tmp_path):
    train("--train_file", bank, "--config_overrides", "use_coref_edges=false,encoder_config.hidden_dropout_prob=0.25")
    config = stored(tmp_path / "run", "config.json")
    assert (config["use_coref_edges"], config["encoder_config"]["hidden_dropout_prob"]) == (False, 0.25)


def test_a_finished_run_is_overwritten_only_on_request(train, bank, tmp_path, caplog):
    folder = tmp_path / "run"
    train("--train_file", bank, "--validation_file", bank)
    (folder / "notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    for flags in (["--train_file", bank], ["--model_name_or_path", folder, "--validation_file", bank]):
        with pytest.raises(SystemExit, match="finished run.*--overwrite_output_dir"):
            train(*flags)
    assert before == {path: path.read_bytes() for path in before}

    train("--train_file", bank, "--overwrite_output_dir", "--seed", 1)
    assert "Replacing the run" in caplog.text
    assert (folder / "model.safetensors").read_bytes() != before[folder / "model.safetensors"]
    assert not (folder / "eval_results.json").exists()
    assert "eval_accuracy" not in stored(folder, "all_results.json")
    assert (folder / "notes.txt").read_text() == "mine"


def test_an_unfinished_run_resumes_to_the_same_weights(train, bank, tmp_path):
    flags = ["--train_file", bank, "--save_steps", 1, "--per_device_train_batch_size", 1, "--head_learning_rate", 0.01]
    train(*flags)
    (tmp_path / "cut").mkdir()
    checkpoint = (tmp_path / "run" / "checkpoint-1").rename(tmp_path / "cut" / "checkpoint-1")
    with pytest.raises(SystemExit, match=f"unfinished run.*--resume_from_checkpoint {checkpoint}"):
        train(*flags, "--output_dir", tmp_path / "cut")
    train(*flags, "--output_dir", tmp_path / "cut", "--resume_from_checkpoint", checkpoint)
    assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("run", "cut")), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("row", "flags", "message"),
    [
        (as_row(FERRY), ["--validation_file", "absent.json"], "absent.json does not exist"),
        (as_row(FERRY), ["--data_dir", "absent"], "absent is not a folder"),
        (as_row(FERRY), ["--do_train", "--do_predict"], "Add --test_file"),
        (as_row(FERRY), ["--spacy_model", "en_absent"], "python -m spacy download en_absent"),
        (as_row(FERRY), ["--model_name_or_path", "./absent"], "absent holds no config.json"),
        (as_row(FERRY), ["--architecture", "other"], "focal, dagn, dependency, plain"),
        (as_row(FERRY), ["--config_overrides", "use_coref=false"], "use_coref_edges"),
        (as_row(FERRY), ["--config_overrides", "num_graph_layers=many"], "num_graph_layers is 2"),
        (as_row(FERRY), ["--validation_fraction", "2"], "between 0 and 1"),
        (as_row(FERRY), ["--dataset_name", "absent/set"], "absent/set"),
        (as_row(FERRY), ["--max_train_samples", "-1"], "Use 1 or more"),
        (as_row(FERRY), ["--early_stopping_patience", "2"], "Add --eval_strategy"),
        (as_row(FERRY), ["--use_lora", "--lora_target_modules", "q_proj"], "the encoder has .*'query'"),
        (as_row(FERRY, label=4), [], "train.jsonl, line 2.*--label_base 1"),
        (as_row(FERRY, label=None), [], "train.jsonl: 1 of 2 questions have no label.*'ferry'"),
        (as_row(FERRY, options=["One"]), [], "train.jsonl, line 2.*2 to 26"),
        (as_row(CLERK), ["--config_overrides", "option_interaction=concat"], "train.jsonl.*'clerk' has 2 options"),
    ],
)
def test_bad_input_stops_before_training(train, tmp_path, monkeypatch, row, flags, message):
    monkeypatch.delattr("transformers.trainer.Trainer.train")
    with pytest.raises(SystemExit, match=message):
        train("--train_file", write_jsonl(tmp_path / "train.jsonl", [as_row(HEIGHTS), row]), *flags)


def test_one_bank_is_split_by_passage_and_the_ids_are_saved(train, tmp_path, caplog):
    rows = [as_row(q, id=f"{q.id} {number}") for number in range(2) for q in QUESTIONS]
    write_jsonl(tmp_path / "set" / "train.jsonl", rows)
    results = train("--dataset_name", tmp_path / "set", "--validation_fraction", 0.25, "--architecture", "plain")
    ids = stored(tmp_path / "run", "split_ids.json")
    assert (results["train_samples"], len({name.split()[0] for name in ids["validation"]})) == (6, 1)
    assert sorted(ids["train"] + ids["validation"]) == sorted(row["id"] for row in rows)
    assert [row["id"] for row in read_jsonl((tmp_path / "run" / "eval_predictions.jsonl").read_text())] == ids[
        "validation"
    ]
    assert "also in the training set" not in caplog.text


def test_passages_that_training_has_seen_get_a_warning(train, bank, tmp_path, caplog):
    rows = [as_row(FERRY, question="Why?"), as_row(CLERK, context="New.")]
    train("--train_file", bank, "--validation_file", write_jsonl(tmp_path / "val.jsonl", rows))
    assert "1 of the 2 validation questions have a passage that is also in the training set" in caplog.text


def test_a_random_head_is_never_evaluated(train, trained, bank):
    with pytest.raises(SystemExit, match="no trained focal head"):
        train("--validation_file", bank)
    with pytest.raises(SystemExit, match="no weights for head.*override changes the head's shape"):
        train("--model_name_or_path", trained, "--validation_file", bank, "--config_overrides", "num_graph_layers=3")


def test_a_packed_data_folder_says_to_unpack_it(train, tmp_path):
    (tmp_path / "mutual.tar.gz").touch()
    with pytest.raises(SystemExit, match="Unpack mutual.tar.gz"):
        train("--data_dir", tmp_path)


def test_early_stopping_ends_the_run_and_the_best_model_is_kept(train, bank, tmp_path):
    # The validation labels contradict the training ones, so the first evaluation has the lowest loss.
    wrong = write_jsonl(tmp_path / "wrong.jsonl", [as_row(q, label=(q.label + 1) % 2) for q in (HEIGHTS, FERRY, CLERK)])
    flags = (
        "--max_steps 60 --learning_rate 5e-3 --eval_strategy steps --eval_steps 5 --save_steps 5 --architecture plain "
        "--metric_for_best_model loss --load_best_model_at_end --early_stopping_patience 2"
    )
    results = train("--train_file", bank, "--validation_file", wrong, *flags.split())
    state = stored(tmp_path / "run", "trainer_state.json")
    assert (state["best_global_step"], state["global_step"]) == (5, 15)
    assert results["eval_loss"] == pytest.approx(state["best_metric"])


def test_mixed_precision_checkpointing_smoothing_and_reporting_together(train, bank, tmp_path):
    flags = "--bf16 --activation_checkpointing --label_smoothing_factor 0.1 --report_to tensorboard --logging_steps 1"
    results = train("--train_file", bank, "--validation_file", bank, *flags.split())
    assert 0.5 < results["train_loss"] < 2
    assert stored(tmp_path / "run", "config.json")["label_smoothing"] == 0.1
    tags = set()
    for events in (tmp_path / "run").rglob("events.out.*"):
        tags |= set(EventAccumulator(str(events)).Reload().Tags()["scalars"])
    assert {"train/answer_loss", "train/regulariser_loss", "eval/accuracy"} <= tags
