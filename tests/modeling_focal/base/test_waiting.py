"""With a collator's sizes, `forward` reads nothing back from the device."""

import copy
from contextlib import nullcontext
from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

from data_collators import DataCollatorForFocal
from modeling_focal.architectures.registry import ARCHITECTURES
from modeling_focal.base.sizes import EdgeCounts
from modeling_focal.chains.search import Steps, walk
from modeling_focal.layers.rgcn import Neighbourhoods
from tests.samples import FERRY, HEIGHTS, QUESTIONS, RULES, build


def collated(processor, questions, **settings):
    rows = [row | {"labels": q.label} for row, q in zip(processor.features(questions), questions, strict=True)]
    return DataCollatorForFocal(processor, **settings)(rows)


@pytest.mark.parametrize(
    ("model_type", "architecture", "settings"),
    [
        ("bert", "focal", {"option_encoding": "shared", "use_chains": True, "max_chain_steps": 2, "reach_hops": 1}),
        ("bert", "focal", {"option_interaction": "concat", "use_edge_types": False, "use_global_node": False}),
        ("bert", "dependency", {"option_encoding": "shared"}),
        ("bert", "dagn", {"sequence_block": "transformer", "num_block_heads": 2}),
        ("bert", "plain", {"pooling": "mean"}),
        ("deberta-v2", "plain", {"option_encoding": "shared"}),
    ],
)
def test_forward_runs_on_a_device_whose_values_cannot_be_read(
    encoders, model_type, architecture, settings, monkeypatch
):
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # The meta device has none to switch off.
    native = {} if architecture == "plain" else {"scatter_backend": "native"}
    model, processor = build(encoders(model_type), ARCHITECTURES[architecture], **settings, **native)
    batch = collated(processor, [HEIGHTS, FERRY], with_sizes=True)
    batch = {name: values.to("meta") for name, values in batch.items()}
    for is_training in (False, True):
        moved = copy.deepcopy(model).train(is_training).to("meta")
        assert moved(**batch).logits.shape == (2, 4)
    with pytest.raises(NotImplementedError, match="meta"):
        moved(**batch | {"sizes": None})


def test_sizes_are_only_added_on_request_and_change_no_score(bert):
    model, processor = build(bert, option_encoding="shared", use_chains=True)
    plain, sized = (collated(processor, [*QUESTIONS, RULES], with_sizes=wanted) for wanted in (False, True))
    assert sized.keys() - plain.keys() == {"sizes"} and all(map(torch.is_tensor, plain.values()))
    assert_close(model(**sized).logits, model(**plain).logits)


@pytest.mark.parametrize("matrices", [[0, 1, 2], [-1, 1, 0], [0, 0, -1]])
def test_counted_neighbourhoods_are_those_read_from_the_tensors(matrices):
    torch.manual_seed(0)
    edges = torch.cat([torch.randint(5, (2, 3, 9, 2)), torch.randint(-1, 3, (2, 3, 9, 1))], -1)
    mapped = torch.cat([edges[..., :2], torch.tensor([*matrices, -1])[edges[..., 2:]]], -1).flatten(0, 1)
    shape = {"num_nodes": 5, "num_relations": max(matrices) + 1}
    read = Neighbourhoods.from_edges(mapped, **shape)
    counted = Neighbourhoods.from_edges(mapped, **shape, sizes=EdgeCounts.of(edges.numpy()).by_matrix(matrices))
    assert (len(counted.target) > len(read.target)) == (matrices == [0, 0, -1])
    counted = replace(counted, target=counted.target[: len(read.target)])
    assert all(getattr(counted, name).equal(getattr(read, name)) for name in ("source", "relation", "group", "target"))


def test_the_rounds_that_an_accelerator_runs_on_change_no_walk(monkeypatch):
    """The hard walk stops after one round, where the soft one would find more."""
    start = torch.tensor([[0.0, 0.0], [-0.5, -0.5], [-0.5, -0.5]])
    steps = Steps(torch.tensor([0, 1]), torch.tensor([1, 2]), torch.tensor([0, 1]), torch.full((2, 2, 2), -0.8))
    settings = {"rounds": 4, "backend": "native"}
    _, history = walk(start, steps, soft=False, **settings)
    expected, _ = walk(start, steps, soft=True, **settings | {"rounds": len(history)})
    assert len(history) == 1 and not walk(start, steps, soft=True, **settings)[0].equal(expected)
    monkeypatch.setattr(torch.compiler, "is_exporting", lambda: True)  # It too cannot stop early.
    values, history = walk(start, steps, soft=False, **settings)
    assert len(history) == 4 and values.equal(start)
    assert walk(start, steps, soft=True, **settings, no_longer_than=history)[0].equal(expected)
