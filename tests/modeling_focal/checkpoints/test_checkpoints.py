"""Building on pretrained weights, saving and loading."""

import json

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModel, AutoModelForMultipleChoice, AutoProcessor

from modeling_focal import FocalReasonerForMultipleChoice, PlainEncoderForMultipleChoice
from modeling_focal.graphs.v2.supergraph import RELATIONS
from tests.processes import python
from tests.samples import CLERK, ENCODERS, HEIGHTS, batch_of, build


@pytest.mark.parametrize("model_type", ENCODERS)
def test_pretrained_weights_survive_building_saving_and_loading(encoders, model_type, tmp_path):
    stored = AutoModel.from_pretrained(encoders(model_type)).state_dict()
    pretrained = {name: weight for name, weight in stored.items() if not name.startswith("pooler.")}
    model, processor = build(encoders(model_type), option_interaction="none", max_seq_length=40)
    assert_close(dict(model.encoder.state_dict()), pretrained, rtol=0, atol=0)

    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    loaded, reloaded = AutoModelForMultipleChoice.from_pretrained(tmp_path), AutoProcessor.from_pretrained(tmp_path)
    assert_close(loaded.state_dict(), model.state_dict(), rtol=0, atol=0)
    expected = model(**batch_of(processor, HEIGHTS, CLERK)).logits
    assert_close(loaded(**batch_of(reloaded, HEIGHTS, CLERK)).logits, expected)


def test_a_new_model_is_in_training_mode_throughout_and_keeps_sdpa(bert, tmp_path):
    model = FocalReasonerForMultipleChoice.from_encoder_pretrained(bert)
    assert all(module.training for module in model.modules())
    model.save_pretrained(tmp_path)
    assert model.encoder.config._attn_implementation == "sdpa"
    assert AutoModel.from_pretrained(tmp_path).encoder.config._attn_implementation == "sdpa"
    assert (
        AutoModel.from_pretrained(tmp_path, attn_implementation="eager").encoder.config._attn_implementation == "eager"
    )


def test_the_config_records_how_the_graphs_were_made(bert, tmp_path):
    build(bert)[0].save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert (config["format_version"], config["graph_version"]) == (1, 2)
    assert config["relations"] == list(RELATIONS)
    assert (config["spacy_model"], config["coref_source"]) == ("en_core_web_sm", "rules")
    assert config["spacy_model_version"].startswith("3.8")


def test_another_architecture_takes_the_encoder_of_our_checkpoint(bert, tmp_path):
    model, _ = build(bert)
    torch.nn.init.normal_(model.get_input_embeddings().weight)
    model.save_pretrained(tmp_path)
    plain = PlainEncoderForMultipleChoice.from_encoder_pretrained(tmp_path)
    assert_close(plain.encoder.state_dict(), model.encoder.state_dict(), rtol=0, atol=0)


def test_from_pretrained_on_a_bare_encoder_shows_the_right_call(bert):
    with pytest.raises(ValueError, match="from_encoder_pretrained"):
        FocalReasonerForMultipleChoice.from_pretrained(bert)


def test_a_newer_format_is_refused(bert, tmp_path):
    model, _ = build(bert)
    model.config.format_version = 2
    model.save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="format version 2.*Upgrade"):
        AutoModel.from_pretrained(tmp_path)


def test_model_and_collator_run_without_spacy_datasets_and_evaluate(bert, tmp_path):
    model, processor = build(bert)
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    (tmp_path / "features.json").write_text(json.dumps(processor.features([HEIGHTS])))
    script = """
import json, sys
sys.modules.update({name: None for name in sys.modules if name.startswith("spacy")}, datasets=None, evaluate=None)
from data_collators import DataCollatorForFocal
from modeling_focal import FocalProcessor, FocalReasonerForMultipleChoice
batch = DataCollatorForFocal(FocalProcessor.from_pretrained("."))(json.load(open("features.json")))
print(FocalReasonerForMultipleChoice.from_pretrained(".")(**batch).logits.tolist())
"""
    done = python("-c", script, cwd=tmp_path)
    assert_close(torch.tensor(json.loads(done.stdout)), model(**batch_of(processor, HEIGHTS)).logits)


def test_no_kernels_come_from_the_hub_unless_they_are_asked_for(bert, trained):
    """transformers would fetch them for a model on a GPU, at the first `train()` or `eval()`."""
    for model in (FocalReasonerForMultipleChoice.from_encoder_pretrained(bert), AutoModel.from_pretrained(trained)):
        assert not any(getattr(module, "use_kernels", False) for module in model.modules())
    pytest.importorskip("kernels")  # Older releases of transformers do not install it.
    assert AutoModel.from_pretrained(trained, use_kernels=True).use_kernels
