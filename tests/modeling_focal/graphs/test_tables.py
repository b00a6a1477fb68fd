"""What follows from a row of the tables of graph specs and backbone families."""

import logging
from dataclasses import replace

import pytest
from torch.testing import assert_close
from transformers import AutoModel, AutoProcessor, GPT2Config, GPT2Model

from focal_reasoner.explain import explain
from modeling_focal import FocalReasonerConfig, PlainEncoderForMultipleChoice, graph_spec
from modeling_focal.base.backbone_families import BACKBONE_FAMILIES
from modeling_focal.graphs import specs as specs_module
from tests.golden import corpus
from tests.samples import ENCODERS, HEIGHTS, LANGUAGE_MODELS, batch_of, build

FIRST = graph_spec("facts", 1)
REPAIRS = [
    (kind, number)
    for kind in ("text", "tree")
    for number, repair in enumerate(getattr(FIRST.repairs, kind))
    if kind == "tree" or repair[1] != "?"  # That one is for half a character, which no question may hold.
]


def test_a_later_graph_version_changes_its_own_models_and_no_stored_one(bert, tmp_path, monkeypatch):
    stored, processor = build(bert, graph_version=1)
    stored.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    later = replace(
        FIRST,
        relations=(*FIRST.relations, "causes"),
        supernode_relations=(*FIRST.supernode_relations, "causes"),
        unit_kind="claim",
        repairs=replace(FIRST.repairs, text=()),
    )
    monkeypatch.setitem(specs_module._SPECS, ("facts", 99), later)

    new, new_processor = build(bert, graph_version=99)
    assert new.config.relations[-1] == "causes"
    assert [model.head.supergraph.between_facts.layers[0].weight.shape[0] for model in (stored, new)] == [4, 5]
    rough = replace(HEIGHTS, context="<b>Anna</b> don' t like Ben.Ben is tall.")
    old_record, new_record = (
        explain(m, rough, processor=p).records[0] for m, p in [(stored, processor), (new, new_processor)]
    )
    assert (old_record["kind"], new_record["kind"]) == ("fact", "claim")
    assert old_record["units"][0]["note"] == "negated" != new_record["units"][0]["note"]

    loaded = AutoModel.from_pretrained(tmp_path)(**batch_of(AutoProcessor.from_pretrained(tmp_path), rough))
    assert_close(loaded.logits, stored(**batch_of(processor, rough)).logits)
    with pytest.raises(ValueError, match="version 99 of the graph builder writes"):
        AutoModel.from_pretrained(tmp_path, graph_version=99)


def test_a_graph_version_from_a_later_release_is_refused():
    with pytest.raises(ValueError, match="facts builder version 99.*Upgrade"):
        FocalReasonerConfig(graph_version=99)


@pytest.mark.parametrize(("kind", "number"), REPAIRS)
def test_the_golden_corpus_notices_each_repair_that_is_switched_off(kind, number, monkeypatch):
    spec, texts = graph_spec("dependency", 1), corpus.read(1, "texts")
    others = tuple(repair for index, repair in enumerate(getattr(spec.repairs, kind)) if index != number)
    without = replace(spec, repairs=replace(spec.repairs, **{kind: others}))
    monkeypatch.setitem(specs_module._SPECS, ("dependency", 1), without)
    stored, parts = corpus.read(1, "dependency"), [slice(start, start + 40) for start in range(0, len(texts), 40)]
    assert any(corpus.graphs(1, "dependency", texts[part]) != stored[part] for part in parts)


def test_every_family_in_the_table_is_one_that_the_tests_build():
    assert BACKBONE_FAMILIES.keys() == ENCODERS.keys() | LANGUAGE_MODELS.keys()


def test_a_backbone_that_reads_left_to_right_gets_a_warning(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    GPT2Model(GPT2Config(n_embd=8, n_layer=1, n_head=1, vocab_size=10)).save_pretrained(tmp_path)
    PlainEncoderForMultipleChoice.from_encoder_pretrained(tmp_path, option_encoding="separate")
    assert "reads from left to right" in caplog.text
