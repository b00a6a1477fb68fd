"""DAGN and DepReasoner: their graphs, and their heads against slow versions written with loops."""

from dataclasses import replace

import pytest
import torch
from torch.nn.functional import gelu, layer_norm
from torch.testing import assert_close

from modeling_focal import DagnForMultipleChoice, DepReasonerForMultipleChoice
from modeling_focal.architectures.dagn.connectives import CONNECTIVES
from modeling_focal.architectures.dagn.graph import DiscourseBuilder
from modeling_focal.architectures.dependency.graph import PARTS_OF_SPEECH, RELATIONS, DependencyBuilder
from tests.samples import CLERK, FERRY, HEIGHTS, QUESTIONS, batch_of, build

REASONS = replace(FERRY, context="It rains because clouds came. However, we go and they stay.")
VARIANTS = [
    {},
    {"sequence_block": "lstm"},
    {"sequence_block": "transformer"},
    {"pool_first_token": True},
    {"use_unit_positions": True, "max_unit_positions": 3},
    {"use_connective_embeddings": True},
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rains, so we stay.", [(None, "It rains"), ("so", "we stay")]),
        (
            "It rains. HOWEVER, we go. Because we must.",
            [(None, "It rains"), ("however", "we go"), ("because", "we must")],
        ),
        ("It rains and ttherefore we stay.", [(None, "It rains"), ("therefore", "we stay")]),
        ("We go as soon as it stops.", [(None, "We go"), ("as soon as", "it stops")]),
        ("The so-called sandy land won; we lost.", [(None, "The so-called sandy land won"), (None, "we lost")]),
    ],
)
def test_discourse_units_end_at_connectives_and_punctuation(parse, text, expected):
    graph = next(DiscourseBuilder().build(parse(text), parse(""), [parse("")]))
    assert [((None, *CONNECTIVES)[node.type], text[node.start : node.end]) for node in graph.nodes] == expected


def test_units_form_one_chain_with_two_edge_types(parse):
    graph = next(DiscourseBuilder().build(parse("We stay because it rains."), parse("Why?"), [parse("Rain")]))
    assert [node.part for node in graph.nodes] == [0, 0, 1, 2]
    assert sorted(graph.node_edges) == [(0, 1, 0), (1, 0, 0), (1, 2, 1), (2, 1, 1), (2, 3, 1), (3, 2, 1)]


def test_the_dependency_graph_has_a_node_per_word_and_joins_the_roots(parse):
    graph = next(DependencyBuilder().build(parse("She sings songs"), parse(""), [parse("He sleeps")]))
    assert [PARTS_OF_SPEECH[node.type] for node in graph.nodes] == ["PRON", "VERB", "NOUN", "PRON", "VERB"]
    arcs = [(1, 0, "nsubj"), (1, 2, "dobj"), (4, 3, "nsubj"), (1, 4, "next-root")]
    expected = [*arcs, *((b, a, f"{name}-reverse") for a, b, name in arcs), *((n, n, "self") for n in range(5))]
    assert sorted((a, b, RELATIONS[relation]) for a, b, relation in graph.node_edges) == sorted(expected)


def unpadded_views(model, processor, question):
    """Per option: the encoder's states of it alone, and its features as lists."""
    (features,) = processor.features([question])
    for option in range(len(question.options)):
        view = {name: rows[option] for name, rows in features.items() if name not in ("cut", "lacks_facts")}
        segments = torch.tensor(view["segment_ids"])
        encoded = model.encoder(torch.tensor([view["input_ids"]]), token_type_ids=(segments >= 2).long()[None])
        yield encoded.last_hidden_state[0], segments, view


def pooled(layer, rows, values=None):
    return (rows @ layer.gate.weight[0]).softmax(0) @ (rows if values is None else values)


def slow_block(block, tokens):
    if hasattr(block, "layers"):
        for layer in block.layers:
            tokens = layer(tokens)
        return tokens
    stock = type(block.forwards[0])(16, 8, num_layers=2, bidirectional=True)
    for suffix, layers in (("", block.forwards), ("_reverse", block.backwards)):
        for depth, layer in enumerate(layers):
            for name, weight in layer.named_parameters():
                getattr(stock, f"{name[:-1]}{depth}{suffix}").data = weight
    return tokens + stock(tokens)[0]


def slow_dagn(head, states, segments, view):
    layer, spans, nodes = head.discourse, view["node_spans"], []
    for number, (start, end) in enumerate(spans):
        position = 0 if layer.positions is None else layer.positions.weight[min(number, 2)]
        nodes.append(sum(token + position for token in states[start:end]))
    for _ in range(2):
        updated = []
        for i, node in enumerate(nodes):
            total, edges = layer.own(node), [(j, kind) for j, target, kind in view["node_edges"] if target == i]
            for j, kind in edges:
                message = layer.by_relation.weight.chunk(2)[kind] @ nodes[j]
                if layer.connectives is not None and kind == 0:
                    message = message + layer.connectives.weight[view["node_types"][max(i, j)]]
                total = total + torch.sigmoid(layer.importance(nodes[j])) * message / len(edges)
            updated.append(total.relu())
        nodes = updated
    tokens = states.clone()
    for (start, end), node in zip(spans, nodes, strict=True):
        tokens[start:end] += node
    tokens = slow_block(head.block, head.norm(tokens))
    first = tokens[0] if isinstance(head.first_token, torch.nn.Identity) else head.first_token[0](tokens[0]).tanh()
    parts = [pooled(head.pool_context, tokens[segments == 1]), pooled(head.pool_question_option, tokens[segments > 1])]
    return head.score(layer_norm(gelu(head.hidden[0](torch.cat([*parts, first]))), [16], head.hidden[2].weight))


def slow_dependency(head, states, segments, view):
    words = zip(view["node_spans"], view["node_types"], strict=True)
    nodes = [head.project(torch.cat([states[a:b].mean(0), head.part_of_speech.weight[tag]])) for (a, b), tag in words]
    for layer in head.layers:
        totals = [0] * len(nodes)
        for j, i, relation in view["node_edges"]:
            matrix = sum(share * basis for share, basis in zip(layer.mixture[relation], layer.weight, strict=True))
            totals[i] += matrix @ nodes[j] / sum(edge[1:] == (i, relation) for edge in view["node_edges"])
        nodes = [total.relu() for total in totals]
    return head.score(pooled(head.pool, torch.stack(nodes), head.features(torch.stack(nodes)).tanh()))


@pytest.mark.parametrize(
    ("model_class", "slow", "settings"),
    [
        *((DagnForMultipleChoice, slow_dagn, variant) for variant in VARIANTS),
        (DepReasonerForMultipleChoice, slow_dependency, {"graph_width": 12}),
    ],
)
@torch.no_grad()
def test_a_padded_batch_equals_the_slow_head_on_each_option_alone(bert, model_class, slow, settings):
    model, processor = build(bert, model_class, **settings)
    questions = [HEIGHTS, REASONS, CLERK]
    for row, question in zip(model(**batch_of(processor, *questions)).logits, questions, strict=True):
        expected = torch.cat([slow(model.head, *view) for view in unpadded_views(model, processor, question)])
        assert_close(row[: len(expected)], expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("variant", VARIANTS[1:], ids=str)
def test_every_weight_of_a_dagn_variant_trains_and_loads(bert, variant, tmp_path):
    model, processor = build(bert, DagnForMultipleChoice, **variant)
    batch = batch_of(processor, REASONS, *QUESTIONS)
    output = model(**batch)
    output.loss.backward()
    assert all(weight.grad.isfinite().all() and weight.grad.any() for weight in model.head.parameters())
    assert model.num_parameters() != build(bert, DagnForMultipleChoice)[0].num_parameters()
    model.save_pretrained(tmp_path)
    assert_close(DagnForMultipleChoice.from_pretrained(tmp_path)(**batch).logits, output.logits)


@pytest.mark.parametrize("model_class", [DagnForMultipleChoice, DepReasonerForMultipleChoice])
def test_both_scatter_back_ends_agree(bert, model_class, torch_scatter):
    results = []
    for backend in ("native", "torch_scatter"):
        model, processor = build(bert, model_class, scatter_backend=backend)
        output = model(**batch_of(processor, *QUESTIONS))
        results.append([output.logits, *torch.autograd.grad(output.loss, list(model.parameters()))])
    assert_close(*results, atol=1e-4, rtol=1e-4)
