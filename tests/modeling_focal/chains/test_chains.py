"""The chain layer against a slow enumeration of walks, and a small model that has learnt to use it."""

import json
import math
from dataclasses import replace
from functools import cache

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModel, AutoProcessor

from focal_questions.puzzles import generate_splits
from focal_reasoner.cli import main
from modeling_focal import FocalReasonerConfig, MultipleChoicePipeline
from modeling_focal.base.inputs import OPTION, STEP_COLUMNS, OptionViews
from modeling_focal.layers.selection import Selection
from tests.processes import WITHOUT_THE_PACKAGE, python
from tests.samples import (
    FERRY,
    HEIGHTS,
    NO_FACTS,
    RULES,
    as_row,
    batch_of,
    build,
    read_jsonl,
    save_encoder,
    write_jsonl,
)

CYCLE = replace(HEIGHTS, context="Anna likes Ben. Ben likes Kim. Kim likes Carla. Anna helps Kim. Ben helps Carla.")
ASKED = [HEIGHTS, CYCLE, RULES, FERRY, NO_FACTS]
FAMILIES = ["ordering", "individual", "rules"]


def enumerated(layer, rows, words, claims, own_tokens, depth):
    """One option's best score and the rows of each walk that has it, from a list of every walk and run of states."""
    steps = layer.steps_of(rows[None], Selection.of(rows[None, :, 0] >= 0), words[None])
    ends, accepted, floor = (
        each[0] for each in layer.endings_of(claims[None, None], words[None], own_tokens[None, None])
    )
    tables, starts, states = steps.tables.tolist(), layer.automaton.starts().tolist(), range(layer.automaton.states)
    real = [row[:3] for row in rows.tolist() if row[0] >= 0]

    @cache
    def every_walk(vertex, state, left):
        found = [(starts[vertex][state], frozenset())] if vertex < 2 else []
        for step in {row[0] for row in real if row[2] == vertex and left}:
            partial = [(0.0, frozenset())]
            for number, (_, source, _) in ((n, row) for n, row in enumerate(real) if row[0] == step):
                ways = [
                    (s + tables[number][j][state], t | {number})
                    for j in states
                    for s, t in every_walk(source, j, left - 1)
                ]
                partial = [(a + b, taken | more) for a, taken in partial for b, more in ways]
            found += partial
        return found

    walks = [
        (score + accepted[side, state].item(), taken)
        for side in (0, 1)
        for state in states
        for score, taken in every_walk(ends[side].item(), state, depth)
    ]
    best = max((score for score, _ in walks), default=-math.inf)
    tied = [taken for score, taken in walks if score > best - 1e-5] if best > floor else [set()]
    return torch.tensor([best, floor]).logsumexp(0).item(), tied


@pytest.mark.parametrize("backend", ["native", "torch_scatter"])
@pytest.mark.parametrize("depth", [2, 4])
@torch.no_grad()
def test_the_score_and_the_chain_are_those_of_the_best_of_all_walks(bert, request, backend, depth):
    if backend == "torch_scatter":
        request.getfixturevalue(backend)
    model, processor = build(bert, use_chains=True, chain_states=2, max_chain_steps=depth, scatter_backend=backend)
    model.head.chains.automaton.floor.fill_(-30)
    batch, lengths = batch_of(processor, *ASKED), []
    output, words = model(**batch), model.get_input_embeddings()(batch["input_ids"])
    words = torch.nn.functional.layer_norm(words, words.shape[-1:])
    own = OptionViews(words, batch["attention_mask"].bool(), batch["segment_ids"], batch["option_mask"]).tokens_of(
        OPTION
    )
    for place in map(tuple, batch["option_mask"].nonzero().tolist()):
        parts = (batch["chain_steps"][place], words[place], batch["chain_claims"][place], own[place])
        score, tied = enumerated(model.head.chains, *parts, depth)
        assert output.chain_scores[place].item() == pytest.approx(score, abs=1e-4)
        assert (taken := set(output.chain[place].nonzero()[:, 0].tolist())) in tied
        lengths.append(len(taken))
    assert min(lengths) == 0 and max(lengths) == (5 if depth == 4 else 2)


def test_training_scores_as_prediction_does_and_both_back_ends_give_one_gradient(bert, torch_scatter):
    found = []
    for backend in ("native", "torch_scatter"):
        model, processor = build(bert, use_chains=True, scatter_backend=backend)
        batch = batch_of(processor, *ASKED)
        expected, output = model(**batch).chain_scores, model.train()(**batch)
        assert_close(output.chain_scores, expected)
        found.append(torch.autograd.grad(output.loss, list(model.head.chains.parameters())))
    assert_close(*found)


def test_chains_need_the_facts_of_a_graph_with_logic():
    for settings in ({"graph_version": 1}, {"graph_units": "entities"}):
        with pytest.raises(ValueError, match="use_chains needs"):
            FocalReasonerConfig(use_chains=True, **settings)


@pytest.fixture(scope="module")
def learnt(tmp_path_factory):
    """A model whose chains have trained on short puzzles, under LoRA. All else stays as random as it began."""
    folder = tmp_path_factory.mktemp("chains")
    bert = save_encoder("bert", tmp_path_factory.mktemp("bert"), num_hidden_layers=1)
    flags = (
        f"train demo --puzzle_families {' '.join(FAMILIES)} --puzzle_depths 1 2 --puzzle_train_size 480 --do_train "
        "--num_train_epochs 4 --learning_rate 0 --use_lora --use_cpu --preprocessing_num_workers 1 "
        "--config_overrides chain_states=8,num_graph_layers=1"
    )
    main([*flags.split(), "--model_name_or_path", bert, "--output_dir", str(folder)])
    return folder


@pytest.fixture(scope="module")
def deeper(learnt):
    """Puzzles with longer proofs, as far as the tiny tokenizer leaves them whole."""
    puzzles = generate_splits({"test": 60}, held_out_depths=[3], strict=True, families=FAMILIES)["test"]
    rows = AutoProcessor.from_pretrained(learnt).features(puzzles)
    return [puzzle for puzzle, row in zip(puzzles, rows, strict=True) if not any(row["cut"])]


def test_it_walks_longer_chains_than_it_trained_on_and_predict_gives_them_in_order(command, learnt, deeper, tmp_path):
    path = write_jsonl(tmp_path / "deeper.jsonl", map(as_row, deeper))
    answers = read_jsonl(command("predict", learnt, path, "--prove", "false"))
    walked = [
        answer["label"] == puzzle.label and sorted(answer["chain"]) == puzzle.columns["proof"]
        for answer, puzzle in zip(answers, deeper, strict=True)
    ]
    assert len(walked) > 25 and sum(walked) >= 0.9 * len(walked)
    assert [a["chain"] for a in read_jsonl(command("predict", learnt / "adapter", path, "--prove", "false"))] == [
        a["chain"] for a in answers
    ]
    assert not any("chain_cut" in answer for answer in answers)
    limited = read_jsonl(command("predict", learnt, path, "--max_chain_steps", 2, "--prove", "false"))
    assert all(answer["chain_cut"] and not answer["chain"] for answer in limited)

    context = "Poets are calm. Bo is a pilot. Bakers are poets. Max is a baker."
    write_jsonl(path, [{"context": context, "options": ["Max is not calm.", "Max is calm."]}])
    (answer,) = read_jsonl(command("predict", learnt, path, "--prove", "false"))
    sentences = [context[start:end] for start, end in answer["chain"]]
    assert sentences == ["Max is a baker.", "Bakers are poets.", "Poets are calm."]


@torch.no_grad()
def test_deleting_a_sentence_of_the_walk_lowers_the_chains_score_and_deleting_another_does_not(learnt, deeper):
    model, processor = AutoModel.from_pretrained(learnt), AutoProcessor.from_pretrained(learnt)
    for puzzle in deeper[:9]:
        answer = MultipleChoicePipeline(model, processor=processor)(puzzle)
        sentences = [f"{text}." for text in puzzle.context.removesuffix(".").split(". ")]
        shortened = [replace(puzzle, context=puzzle.context.replace(text, "")) for text in sentences]
        whole, *scores = model(**batch_of(processor, puzzle, *shortened)).chain_scores[:, answer["label"]].tolist()
        lowering = {text for text, score in zip(sentences, scores, strict=True) if score < whole - 1e-3}
        assert lowering == {puzzle.context[start:end] for start, end in answer["chain"]} != set()


def test_the_chain_comes_without_the_package_and_a_cut_sentence_is_in_none(learnt, deeper, tmp_path):
    question = {name: as_row(deeper[0])[name] for name in ("context", "question", "options")}
    script = """
import json
from transformers import pipeline
print(json.dumps(pipeline(model=sys.argv[1], trust_remote_code=True)(json.loads(sys.argv[2]))))
"""
    answer = json.loads(python("-c", WITHOUT_THE_PACKAGE + script, learnt, json.dumps(question), cwd=tmp_path).stdout)
    assert sorted(answer["chain"]) == deeper[0].columns["proof"]

    processor = AutoProcessor.from_pretrained(learnt, max_seq_length=60)
    (row,) = processor.features([deeper[0]])
    assert row["cut"][0] and not row["chain_steps"][deeper[0].label]
    assert len(STEP_COLUMNS) == processor.pad([row])["chain_steps"].shape[-1]


def test_a_limit_on_chains_is_refused_for_a_model_without_them(command, trained, bank):
    with pytest.raises(SystemExit, match="has none"):
        command("predict", trained, bank, "--max_chain_steps", 30)
    assert "chain" not in read_jsonl(command("predict", trained, bank))[0]
