"""What would give plausible, wrong scores: another model's processor, and weights that a config leaves unused."""

from itertools import permutations

import pytest
from torch.testing import assert_close
from transformers import AutoModel

from data_collators import DataCollatorForFocal, featurize
from focal_reasoner.explain import explain
from modeling_focal import MultipleChoicePipeline
from modeling_focal.architectures.registry import ARCHITECTURES
from tests.samples import FERRY, HEIGHTS, batch_of, build

GRAPHS = {
    "focal": ("focal", {}),
    "dagn": ("dagn", {}),
    "dependency": ("dependency", {}),
    "first version": ("focal", {"graph_version": 1}),
    "chains": ("focal", {"use_chains": True}),
    "shuffled": ("focal", {"shuffle_edges": True}),
    "entities": ("focal", {"graph_units": "entities"}),
}


def test_no_model_takes_the_graphs_of_another(bert):
    built = [build(bert, ARCHITECTURES[name], **settings) for name, settings in GRAPHS.values()]
    for (model, _), (_, processor) in permutations(built, 2):
        collated = DataCollatorForFocal(processor)(list(featurize([HEIGHTS, FERRY], processor)))
        for batch in (batch_of(processor, HEIGHTS), {name: values[1:] for name, values in collated.items()}):
            with pytest.raises(ValueError, match="another model's processor.*config=model.config"):
                model(**batch)
        with pytest.raises(ValueError, match="does not belong.*graph"):
            MultipleChoicePipeline(model, processor=processor)
        with pytest.raises(ValueError, match="does not belong.*graph"):
            explain(model, HEIGHTS, processor=processor)


def test_the_checksum_is_padding_and_a_batch_without_it_scores_the_same(bert):
    model, processor = build(bert, reach_hops=2)
    batch = batch_of(processor, HEIGHTS, FERRY)
    assert (batch["node_edges"][:, :, -1] < 0).all()
    assert_close(model(**batch).logits, model(**batch | {"node_edges": batch["node_edges"][:, :, :-1]}).logits)


def test_the_pipeline_refuses_another_tokenizer_encoding_or_prompt(bert, encoders):
    model, processor = build(bert, option_encoding="shared")
    other = build(encoders("roberta"), option_encoding="shared")[1]
    for wrong, what in ((other, "vocabulary"), (build(bert)[1], "option encoding")):
        with pytest.raises(ValueError, match=f"does not belong.*{what}"):
            MultipleChoicePipeline(model, processor=wrong)
    processor.tokenizer.add_tokens(["a-new-token"])
    assert MultipleChoicePipeline(model, processor=processor)(HEIGHTS)["answer"] in HEIGHTS.options
    model.add_prompt_tokens(2)
    with pytest.raises(ValueError, match="does not belong.*prompt tokens"):
        MultipleChoicePipeline(model, processor=processor)


@pytest.mark.parametrize(
    ("architecture", "trained_with", "override"),
    [
        ("focal", {}, "num_graph_layers=1"),
        ("focal", {"reach_hops": 2}, "reach_hops=0"),
        ("dagn", {"pool_first_token": True}, "pool_first_token=false"),
        ("plain", {}, "encoder_config.num_hidden_layers=1"),
    ],
)
def test_an_override_that_leaves_trained_weights_unused_is_refused(
    train, bert, bank, tmp_path, architecture, trained_with, override
):
    for part in build(bert, ARCHITECTURES[architecture], **trained_with):
        part.save_pretrained(tmp_path / "model")
    with pytest.raises(SystemExit, match="would leave unused"):
        train("--model_name_or_path", tmp_path / "model", "--validation_file", bank, "--config_overrides", override)


def test_so_it_is_in_python_and_for_an_adapter(train, trained, bank, tmp_path):
    train("--train_file", bank, "--use_lora")
    for folder in (trained, tmp_path / "run" / "adapter"):
        with pytest.raises(ValueError, match="would leave unused: .*layers.1"):
            AutoModel.from_pretrained(folder, num_graph_layers=1)
