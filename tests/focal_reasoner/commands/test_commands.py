"""`predict`, `facts`, `data`, and the metrics."""

import json
import os

import numpy as np
import pytest
from transformers import EvalPrediction

from focal_reasoner.answering import prediction
from focal_reasoner.metrics import compute_metrics
from tests.samples import CLERK, FERRY, QUESTIONS, as_row, read_jsonl, write_jsonl, write_mutual


def test_metrics_on_known_ranks():
    scores = np.array([[4, 3, 2, 1], [4, 3, 2, 1], [4, 3, 2, 1], [0, 0, 0, 0]], dtype=np.float32)
    metrics = compute_metrics(EvalPrediction(scores, np.array([0, 1, 3, 2])))
    mrr = (1 + 1 / 2 + 1 / 4 + (1 + 1 / 2 + 1 / 3 + 1 / 4) / 4) / 4  # The last question's options share all places.
    assert metrics == pytest.approx({"accuracy": 1.25 / 4, "recall_at_2": 2.5 / 4, "mrr": mrr})


def test_predict_agrees_with_evaluation_in_order_and_keeps_the_users_columns(command, trained, bank):
    rows = read_jsonl(command("predict", trained, bank, "--batch_size", 3, "--prove", "false"))
    evaluated = read_jsonl((trained / "eval_predictions.jsonl").read_text())
    for number, (row, expected, question) in enumerate(zip(rows, evaluated, QUESTIONS, strict=True)):
        assert row == {
            "id": question.id,
            "label": question.label,
            "answer": question.options[question.label],
            "scores": pytest.approx(expected["scores"], abs=1e-5),
            "topic": f"topic {number % 2}",
            "gold": question.label,
        }


def test_predict_loses_no_column_whose_name_it_uses_itself(command, trained, tmp_path):
    path = write_jsonl(tmp_path / "new.jsonl", [as_row(CLERK, label=None, scores="mine", answer="mine too")])
    (row,) = read_jsonl(command("predict", trained, path))
    assert (row["answer"], row["input_answer"], row["input_scores"]) == ("No", "mine too", "mine")


def test_predict_refuses_a_bare_encoder(command, bert, bank):
    with pytest.raises(SystemExit, match="no trained focal head"):
        command("predict", bert, bank)


def test_facts_gives_a_line_per_line_with_offsets_into_it(command, tmp_path):
    (tmp_path / "text.txt").write_text("Léa has a cat.She doesn' t like it.\r\n\r\nA\u2028B", encoding="utf-8-sig")
    first, empty, _ = (json.loads(line) for line in command("facts", tmp_path / "text.txt").split("\n")[:-1])
    assert first["facts"][1] == {
        "subject": {"text": "She", "start": 14, "end": 17, "head": "She"},
        "predicate": {"text": "doesn' t like", "start": 18, "end": 31, "head": "like"},
        "object": {"text": "it", "start": 32, "end": 34, "head": "it"},
        "negated": True,
        "quantifier": None,
    }
    assert first["coref"] == [[[0, 3], [14, 17]], [[8, 13], [32, 34]]]
    assert empty == {"facts": [], "coref": [], "rules": []}
    old = json.loads(command("facts", tmp_path / "text.txt", "--graph_version", 1).split("\n")[0])
    assert old == {"facts": [dict(list(fact.items())[:-1]) for fact in first["facts"]], "coref": first["coref"]}


def test_data_prints_the_questions_as_read(command, bank):
    assert read_jsonl(command("data", bank, "--jsonl")) == [as_row(question) for question in QUESTIONS]


def test_data_summarises_a_file(command, tmp_path):
    rows = [as_row(FERRY), as_row(CLERK), as_row(CLERK, label=None)]
    summary = json.loads(command("data", write_jsonl(tmp_path / "bank.jsonl", rows)))
    assert (summary["questions"], summary["labelled"], summary["labels"]) == (3, 2, {"1": 2})
    assert summary["option_counts"] == {"2": 2, "4": 1}
    assert summary["baselines"] == {"chance": 0.375, "majority_label": 1, "longest_option": 0.5, "word_overlap": 0.25}


def test_data_finds_duplicates_truncation_and_passages_shared_with_another_file(command, bert, bank, tmp_path):
    rows = [as_row(FERRY, context=FERRY.context.upper()), as_row(FERRY, context="No.", question="", options=["x", "x"])]
    flags = ["--against", bank, "--model_name_or_path", bert, "--max_seq_length", 30]
    summary = json.loads(command("data", write_jsonl(tmp_path / "new.jsonl", rows), *flags))
    assert summary["duplicate_ids"] == summary["duplicate_options"] == {"count": 1, "first_ids": ["ferry"]}
    assert summary["shared_passages"] == {"with": str(bank), "count": 1, "ids": ["ferry"]}
    assert (summary["truncation"]["cut"], summary["truncation"]["tokens_kept"]["longest"]) == (1, 30)


def test_reclors_shared_passages_are_found(command, public_data):
    folder = public_data / "reclor"
    found = json.loads(command("data", folder / "val.json", "--against", folder / "train.json"))["shared_passages"]
    listed = json.loads((folder / "val_ids_seen_in_train.json").read_text())
    assert len(set(found["ids"]) ^ set(listed)) <= 5  # The list also has passages that were freely reworded.


def test_predict_answers_a_window_before_it_reads_on(command, trained, tmp_path, monkeypatch, capsys):
    path, printed = write_jsonl(tmp_path / "long.jsonl", [as_row(CLERK, id=n) for n in range(7)]), []
    real = prediction.stream_questions

    def watched(*args, **kwargs):
        for question in real(*args, **kwargs):
            printed.append(capsys.readouterr().out.count("\n"))
            yield question

    monkeypatch.setattr("modeling_focal.processing.pipeline.WINDOW", 3)
    monkeypatch.setattr("focal_logic.prover._BATCH", 3)
    monkeypatch.setattr(prediction, "stream_questions", watched)
    assert [row["id"] for row in read_jsonl(command("predict", trained, path))] == [6]
    assert printed[7:] == [0, 0, 0, 3, 0, 0, 3]


def test_a_flag_sets_the_number_of_workers_and_changes_no_answer(command, trained, bank, monkeypatch):
    monkeypatch.setattr("modeling_focal.processing.pipeline.PART", 1)
    asked = []
    monkeypatch.setattr("modeling_focal.processing.workers.FeatureWorkers.start", lambda it, _: asked.append(it.count))
    argv = ["predict", trained, bank, "--prove", "false", "--batch_size", 1]
    assert command(*argv, "--num_workers", 3) == command(*argv) and asked == [3, None]


def test_commands_turn_off_onnxruntimes_telemetry(command, bank, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    command("data", bank)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_commands_bound_torchs_kernel_caches_unless_the_user_did(command, trained, bank, monkeypatch):
    monkeypatch.delenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", raising=False)
    monkeypatch.setenv("LRU_CACHE_CAPACITY", "7")
    command("predict", trained, bank)
    assert (os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"], os.environ["LRU_CACHE_CAPACITY"]) == ("32", "7")


@pytest.mark.parametrize("is_fast", [False, True])
def test_a_run_in_fp32_names_the_flags_for_fast_bf16(command, train, trained, bank, monkeypatch, caplog, is_fast):
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"amx_bf16": False, "avx512_bf16": is_fast})
    train("--train_file", bank)
    command("predict", trained, bank)
    command("predict", trained, bank, "--dtype", "bfloat16")
    advice = [message.rpartition(": ")[2] for message in caplog.messages if "fast bfloat16" in message]
    assert advice == ["--use_cpu --bf16", "--dtype bfloat16"] * is_fast


def test_data_summarises_each_split_of_a_folder(command, tmp_path):
    write_mutual(tmp_path / "dev", 3)
    write_mutual(tmp_path / "test", 2)
    summary = json.loads(command("data", tmp_path))
    assert {split: (s["questions"], s["labelled"]) for split, s in summary.items()} == {
        "validation": (3, 3),
        "test": (2, 0),
    }
