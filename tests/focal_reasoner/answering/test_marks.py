"""Ties, passages that were cut and walks that met their limit."""

import csv
import json
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from transformers import AutoConfig, AutoProcessor, EvalPrediction, pipeline

from focal_reasoner.metrics import compute_metrics, credit
from modeling_focal import MultipleChoicePipeline
from modeling_focal.graphs import structure
from modeling_focal.processing.chain_features import has_longer_walk
from modeling_focal.processing.max_length import with_max_length
from tests.processes import ROOT
from tests.samples import FERRY, HEIGHTS, as_row, batch_of, build, read_jsonl, write_jsonl

ALONE = "--prove", "false"


def notes(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [(row["predicted_letter"], row["is_right"], row["note"]) for row in csv.DictReader(file)]


@pytest.mark.parametrize("scores", [[0.25] * 4, [0.4, 0.4, 0.2], [0.1, 0.3, 0.3, 0.3], [0.6, 0.2, 0.2], [0.7, 0.3]])
def test_a_tie_scores_the_mean_over_every_way_to_break_it(scores):
    for gold in range(len(scores)):
        orders = permutations(range(len(scores)))
        ranks = np.array([sorted(order, key=lambda option: -scores[option]).index(gold) + 1 for order in orders])
        assert credit(scores, gold) == pytest.approx(((ranks == 1).mean(), (ranks <= 2).mean(), (1 / ranks).mean()))


def test_training_scores_a_tie_as_its_share_and_not_with_the_padding():
    logits = np.array([[2.0, 2.0000002, -np.inf, -np.inf], [0.0, 0.001, -np.inf, -np.inf]])
    assert compute_metrics(EvalPrediction(logits, np.array([0, 0])))["accuracy"] == 0.25


def test_a_tie_is_marked_and_counts_as_its_share_in_every_command(command, trained, tmp_path):
    rows = [as_row(FERRY, id=n, options=["Red", "RED", "red", "rEd"], label=0) for n in range(2)]  # The same tokens.
    path = write_jsonl(tmp_path / "ties.jsonl", rows)
    assert [line["tie"] for line in read_jsonl(command("predict", trained, path, *ALONE))] == [True, True]
    found = json.loads(command("evaluate", trained, path, "--matcher", "none", "--output", tmp_path / "run"))
    assert (found["accuracy"], found["accuracy_with_proofs"], found["recall_at_2"]) == (0.25, 0.25, 0.5)
    assert found["ties"] == 2 and "| run | 1 | 25.0 |" in command("compare", tmp_path / "run")
    command("predict", trained, path, *ALONE, "--output", tmp_path / "ties.csv")
    assert notes(tmp_path / "ties.csv")[0] == ("A or B or C or D", "0.25", "The model's best options tie.")


def test_a_passage_is_read_as_far_as_the_backbone_can_and_marked_past_that(command, trained, tmp_path):
    questions = [replace(HEIGHTS, context=" ".join([HEIGHTS.context] * count)) for count in (4, 12)]
    whole = AutoProcessor.from_pretrained(trained, max_seq_length=10_000)
    lengths = [batch_of(whole, question)["input_ids"].shape[-1] for question in questions]
    assert 100 < lengths[0] < 258 < lengths[1]  # Its length in training, and its backbone's limit.
    path = write_jsonl(tmp_path / "long.jsonl", map(as_row, questions))
    default, short = (
        read_jsonl(command("predict", trained, path, *ALONE, *f)) for f in ([], ["--max_seq_length", 100])
    )
    assert [line.get("tokens_cut") for line in default] == [None, lengths[1] - 258]
    assert [line["tokens_cut"] for line in short] == [length - 100 for length in lengths]
    assert json.loads(command("evaluate", trained, path, *ALONE))["questions_cut"] == 1
    explained = read_jsonl(command("explain", trained, path, "--max_questions", 1, "--output", tmp_path / "page.html"))
    assert explained[0]["scores"] == pytest.approx(default[0]["scores"], abs=1e-5) and not explained[0]["tokens_cut"]
    command("predict", trained, path, *ALONE, "--output", tmp_path / "long.csv")
    assert [f"did not read {lengths[1] - 258} tokens" in row[2] for row in notes(tmp_path / "long.csv")] == [
        False,
        True,
    ]
    for length, message in ((259, "takes 258 tokens"), (3, "special tokens")):
        with pytest.raises(SystemExit, match=message):
            command("predict", trained, path, "--max_seq_length", length)


def test_the_pipeline_reads_the_whole_passage_and_saves_the_length_that_it_was_trained_at(trained, tmp_path):
    long = replace(HEIGHTS, context=HEIGHTS.context * 4)
    whole, short = (
        pipeline("multiple-choice", model=trained, pipeline_class=MultipleChoicePipeline, **length)
        for length in ({}, {"max_seq_length": 100})
    )
    assert whole(long)["tokens_cut"] == 0 < short(long)["tokens_cut"]
    whole.save_pretrained(tmp_path)
    assert AutoProcessor.from_pretrained(tmp_path).max_seq_length == 100


@pytest.mark.parametrize(("positions", "absolute", "expected"), [(512, False, 2048), (100_000, True, 8192)])
def test_a_backbone_without_a_near_limit_gets_one_that_memory_allows(trained, positions, absolute, expected):
    config = AutoConfig.from_pretrained(trained)
    config.encoder_config.update({"max_position_embeddings": positions, "position_biased_input": absolute})
    assert with_max_length(AutoProcessor.from_pretrained(trained), config).max_seq_length == expected


def test_a_batch_of_long_questions_holds_fewer(bert, monkeypatch):
    model, processor = build(bert)
    long, sizes = replace(HEIGHTS, context=HEIGHTS.context * 20), []
    monkeypatch.setattr("modeling_focal.processing.pipeline.USUAL_LENGTH", 129)
    model.register_forward_hook(lambda _, __, output: sizes.append(len(output.logits)))
    MultipleChoicePipeline(model, processor=processor)([long, FERRY] * 4, batch_size=4)
    assert sizes == [4, 2, 2]


@pytest.mark.parametrize("sentence", [FERRY.context, f"m : {FERRY.context.lower()} f : is it late ?"])
def test_a_passage_whose_graph_is_too_large_gets_that_of_the_part_which_is_read(bert, monkeypatch, sentence):
    _, processor = build(bert, max_seq_length=80)
    long = replace(FERRY, context=" ".join([sentence] * 40))
    (whole,) = processor.features([long])
    monkeypatch.setattr(structure, "MAX_GRAPH_SIZE", 2000)
    (part,) = processor.features([long])
    assert part["input_ids"] == whole["input_ids"] and part["cut"][3] < whole["cut"][3] / 10
    assert len(set(part["node_spans"][0]) ^ set(whole["node_spans"][0])) <= 2 < len(part["node_spans"][0])


def test_a_walk_past_the_limit_is_found_behind_a_shortcut_but_not_in_a_circle():
    def longer(edges, end, limit):
        return has_longer_walk([(0, source, target) for source, target in edges], [(end, -1)], limit)

    line = [(n, n + 1) for n in range(1, 6)]
    assert [longer([*line, (1, 6)], 6, limit) for limit in (4, 5)] == [True, False]
    assert not longer([*line, (6, 2)], 2, 3)


def test_a_row_whose_walk_met_the_limit_is_marked(command, tmp_path):
    names = "Ann Ben Kim Bo Max".split()
    context = " ".join(f"{first} is taller than {second}." for first, second in zip(names, names[1:], strict=False))
    rows = [{"context": context, "options": [f"Ann is taller than {name}.", "No"]} for name in ("Kim", "Max")]
    argv = "predict", ROOT / "tests/compatibility/v2/chains", write_jsonl(tmp_path / "deep.jsonl", rows), *ALONE
    assert [line.get("chain_cut") for line in read_jsonl(command(*argv, "--max_chain_steps", 3))] == [None, True]
    assert [line.get("chain_cut") for line in read_jsonl(command(*argv, "--max_chain_steps", 4))] == [None, None]
