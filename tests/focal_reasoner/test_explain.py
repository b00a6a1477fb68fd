from dataclasses import replace
from pathlib import Path

import pytest
import torch

from focal_reasoner.explain import evidence, explain
from focal_reasoner.explain.scoring import Scorer
from focal_reasoner.explain.units import links
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.graphs.structure import Graph
from tests.samples import FERRY, HEIGHTS, NO_FACTS, QUESTIONS, as_row, batch_of, build, read_jsonl


def without_facts(batch, doomed):
    """A batch in which the supernodes that `doomed` [1, options, facts] marks, and their nodes, have no edges."""
    batch = {name: values.clone() for name, values in batch.items()}
    for _, option, fact in doomed.nonzero():
        nodes = batch["supernodes"][0, option, fact]
        for name, members in (("node_edges", nodes[nodes >= 0]), ("supernode_edges", fact + 1)):
            edges = batch[name][0, option]
            edges[torch.isin(edges[:, :2], members).any(-1)] = -1
        nodes[:] = -1
    return batch


@pytest.mark.parametrize("encoding", ["separate", "shared"])
@torch.no_grad()
def test_each_reported_effect_equals_a_direct_second_forward_pass(bert, encoding):
    model, processor = build(bert, option_encoding=encoding)
    (record,), batch = explain(model, HEIGHTS, processor=processor, prove=False).records, batch_of(processor, HEIGHTS)

    def change(other):
        return pytest.approx((model(**other).logits.log_softmax(-1) - whole)[0].tolist(), abs=1e-5)

    whole = model(**batch).logits.log_softmax(-1)
    assert record["scores"] == pytest.approx(whole.exp()[0].tolist(), abs=1e-6)
    assert record["graph_removed"] == change(without_facts(batch, batch["supernodes"][..., 0] >= 0))
    assert {unit["option"] for unit in record["units"]} == {None, 0, 1, 2, 3}
    for number, unit in enumerate(record["units"]):
        doomed, ids = torch.zeros(batch["supernodes"].shape[:3], dtype=torch.bool), batch["input_ids"].clone()
        for option, graph in enumerate(record["graphs"]):
            if number in graph["units"]:
                fact = graph["units"].index(number)
                doomed[0, option, fact] = True
                for node, role in zip(batch["supernodes"][0, option, fact], unit["roles"].values(), strict=False):
                    start, end = batch["node_spans"][0, option, node]
                    words = processor.tokenizer.decode(batch["input_ids"][0, option, start:end])
                    assert words.replace(" ", "") == role["text"].lower().replace(" ", "")
                    ids[0, option, start:end] = processor.tokenizer.mask_token_id
        assert unit["removed"] == change(without_facts(batch, doomed))
        assert unit["masked"] == change(without_facts(batch, doomed) | {"input_ids": ids})
        odds = [
            torch.logit((whole[0] + torch.tensor(change)).double().exp())
            for change in (0.0, unit["removed"], unit["masked"])
        ]
        assert unit["graph_effect"] == pytest.approx((odds[0] - odds[1]).tolist(), abs=1e-4)
        assert unit["effect"] == pytest.approx((odds[0] - odds[2]).tolist(), abs=1e-4)
        assert min(max(map(abs, unit[name])) for name in ("removed", "masked")) > 1e-4


def test_a_confident_answer_still_has_effects(bert):
    model, processor = build(bert)
    model.head.score.weight.data *= 300
    (record,) = explain(model, HEIGHTS, processor=processor, prove=False).records
    assert max(record["scores"]) > 1 - 1e-7
    assert any(
        abs(u["removed"][record["label"]]) < 1e-6 and abs(u["graph_effect"][record["label"]]) > 0.1
        for u in record["units"]
    )


@pytest.mark.parametrize("model_type", ["bert", "t5"])
def test_past_the_budget_the_backbone_reads_only_the_top_facts_again(encoders, monkeypatch, model_type):
    model, processor = build(encoders(model_type), row_layout="padded")
    (whole,), tokens = explain(model, HEIGHTS, processor=processor, prove=False).records, []
    model.encoder.register_forward_pre_hook(
        lambda _, __, given: tokens.append(given["attention_mask"].sum()), with_kwargs=True
    )
    (row,) = processor.features([HEIGHTS])
    size = Scorer(model, row, 1).backbone_tokens
    tokens.clear()
    monkeypatch.setattr(evidence, "HEAD_BUDGET", 0)
    monkeypatch.setattr(evidence, "BACKBONE_BUDGET", size + 1)
    (record,) = explain(model, HEIGHTS, processor=processor, prove=False).records
    assert len(tokens) == 2 * (len(HEIGHTS.options) if model_type == "t5" else 1) and sum(tokens) == 2 * size
    removed = {number: unit for number, unit in enumerate(record["units"]) if unit["removed"]}
    assert len(removed) == 4 < len(record["units"])
    assert all(unit["removed"] == pytest.approx(whole["units"][n]["removed"], abs=1e-5) for n, unit in removed.items())
    passage = [unit for unit in removed.values() if unit["part"] == "context"]
    top = max(passage, key=lambda unit: abs(unit["graph_effect"][record["label"]]))
    assert [unit for unit in record["units"] if unit["masked"]] == [top]


@torch.no_grad()
def test_a_model_without_a_graph_is_explained_by_the_passages_sentences(bert):
    model, processor = build(bert, ARCHITECTURES["plain"], pooling="mean")
    (record,) = explain(model, FERRY, processor=processor, prove=False).records
    texts = [each["roles"]["sentence"]["text"] for each in record["sentences"]]
    assert texts == ["If it rains, the ferry stays in port.", "The ferry has left port."]
    batch = batch_of(processor, FERRY)
    whole = model(**batch).logits.log_softmax(-1)
    batch["input_ids"][..., 1 : 1 + len(processor.tokenizer.tokenize(texts[0]))] = processor.tokenizer.mask_token_id
    assert record["sentences"][0]["masked"] == pytest.approx(
        (model(**batch).logits.log_softmax(-1) - whole)[0].tolist(), abs=1e-5
    )


def test_an_abbreviation_ends_no_sentence(bert):
    model, processor = build(bert, ARCHITECTURES["plain"])
    sentences = ["Dr. Smith lives in the U.S. and is rich.", "Anna is not."]
    (record,) = explain(model, replace(FERRY, context=" ".join(sentences)), processor=processor, prove=False).records
    assert [each["roles"]["sentence"]["text"] for each in record["sentences"]] == sentences


def test_two_rules_between_the_same_facts_keep_their_directions(bert):
    config = build(bert)[0].config
    implies = config.relations.index("implies")
    graph = Graph(nodes=[], node_edges=[], supernodes=[], supernode_edges=[(1, 2, implies), (2, 1, implies)])
    assert [(link["source"], link["target"]) for link in links(graph, {0: 0, 1: 1}, config)] == [(0, 1), (1, 0)]


def test_the_page_names_the_model_without_its_path_and_says_whether_it_is_trained(trained, backbone_for, flan, bert):
    model, processor = build(bert)
    assert "may be untrained" in explain(model, [], processor=processor).about
    assert "but not that an answer follows" in explain(model, [], processor=processor, prove=False).about
    expected = {
        trained: "a trained model (Focal Reasoner). It can show which facts",
        flan: "a language model, untrained",
        backbone_for("deberta-v3"): "an entailment model, untrained",
    }
    for folder, words in expected.items():
        found = explain(folder, [])
        assert found.title == Path(folder).name and words in found.about
        assert str(Path(folder).parent) not in found.to_html()


def test_links_are_those_that_the_model_uses(bert):
    def used(**settings):
        model, processor = build(bert, **settings)
        (record,) = explain(model, HEIGHTS, processor=processor, prove=False).records
        return {(link["source"], link["target"], link["relation"]) for link in record["graphs"][0]["links"]}

    assert {("global", 0, "aggregate"), (0, 1, "same")} <= used()
    assert {relation for *_, relation in used()} == {"aggregate", "same", "coref"}
    assert {relation for *_, relation in used(use_global_node=False, use_coref_edges=False)} == {"same"}


def test_facts_that_truncation_cut_are_not_evidence(bert):
    model, processor = build(bert, max_seq_length=40)
    (record,) = explain(model, replace(HEIGHTS, context=HEIGHTS.context * 3), processor=processor, prove=False).records
    starts = [role["start"] for unit in record["units"] if unit["part"] == "context" for role in unit["roles"].values()]
    assert record["tokens_cut"] > 0 and 0 < max(starts) < record["context_read"][1] < len(HEIGHTS.context)


@pytest.mark.parametrize(("architecture", "kind"), [*zip(ARCHITECTURES, ["fact", "unit", "word", None], strict=True)])
def test_every_architecture_is_explained_also_without_facts(bert, architecture, kind):
    model, processor = build(bert, ARCHITECTURES[architecture])
    explanations = explain(model.train(), [as_row(FERRY), NO_FACTS], processor=processor, prove=False)
    record = explanations.records[0]
    assert (record["kind"], record["id"], record["gold"], bool(record["units"])) == (kind, "ferry", 1, bool(kind))
    assert model.training
    assert explanations._repr_html_().startswith("<iframe")


def test_the_command_writes_the_page_and_prints_the_figures_of_predict(command, trained, bank, tmp_path):
    records = read_jsonl(command("explain", trained, bank, "--output", tmp_path / "new" / "page.html"))
    answers = read_jsonl(command("predict", trained, bank))
    assert [record["scores"] for record in records] == [pytest.approx(row["scores"], abs=1e-5) for row in answers]
    assert [record["prover"]["label"] for record in records] == [
        None if row["basis"] == "guessed" else row["label"] for row in answers
    ]
    assert QUESTIONS[0].context in (tmp_path / "new" / "page.html").read_text()
