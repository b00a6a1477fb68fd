"""Each equation against a slow version, written from the paper with loops."""

import math

import pytest
import torch
from torch.testing import assert_close

from modeling_focal.layers import scatter
from modeling_focal.layers.fusion import GraphFusion
from modeling_focal.layers.interaction import OptionInteraction
from modeling_focal.layers.regulariser import fact_regulariser
from modeling_focal.layers.rgcn import GatedRelationalConv, Neighbourhoods
from modeling_focal.layers.selection import Selection
from tests.samples import CLERK, HEIGHTS, batch_of, build

WIDTH = 6


def randomised(module):
    torch.manual_seed(1)
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return module


def slow_equation_1(layer, nodes, query, edges):
    rows = []
    for i in range(len(nodes)):
        total = torch.zeros(nodes.shape[-1])
        for r in range(len(layer.weight)):
            neighbours = [source for source, target, relation in edges if target == i and relation == r]
            for j in neighbours:
                score = layer.source_gate.weight[r] @ nodes[j] + layer.query_gate.weight[r] @ query
                gate = torch.sigmoid(score + layer.source_gate.bias[r])
                total = total + gate * (layer.weight[r] @ nodes[j]) / len(neighbours)
        rows.append(total.relu())
    return torch.stack(rows)


def slow_equation_2(layer, options):
    results = []
    for i, own in enumerate(options):
        rows = []
        for token in own:
            terms = []
            for rival in options[:i] + options[i + 1 :]:
                scores = torch.stack([layer.v_product @ (token * other) + layer.v_rival @ other for other in rival])
                attended = (scores / math.sqrt(len(token))).softmax(0) @ rival
                terms.append(torch.cat([token - attended, token * attended]))
            terms = terms if layer.num_options else [sum(terms) / len(terms)]
            rows.append(torch.tanh(layer.combine.weight @ torch.cat([token, *terms]) + layer.combine.bias))
        results.append(torch.stack(rows))
    return results


def slow_fusion(layer, tokens, nodes):
    attention = torch.nn.MultiheadAttention(tokens.shape[-1], layer.num_heads)
    attention.in_proj_weight.data = torch.cat([layer.query.weight, layer.key.weight, layer.value.weight])
    attention.in_proj_bias.data = torch.cat([layer.query.bias, torch.zeros(tokens.shape[-1]), layer.value.bias])
    attention.out_proj.weight.data = layer.output.weight
    attended = attention(tokens, nodes, nodes)[0]
    w, u = layer.gate.weight.chunk(2, dim=1)
    return tokens + torch.sigmoid(attended @ w.T + tokens @ u.T + layer.gate.bias) * attended


def random_graphs():
    torch.manual_seed(0)
    edges = torch.cat([torch.randint(4, (3, 14, 2)), torch.randint(3, (3, 14, 1))], -1)
    edges[1, 6:] = edges[2] = -1  # One graph is padded and one is empty. Node 4 and relation 3 have no edges.
    return torch.randn(3, 5, WIDTH, requires_grad=True), torch.randn(3, WIDTH, requires_grad=True), edges


def with_gradients(output, *inputs):
    return output, torch.autograd.grad((output * torch.arange(output.numel()).view_as(output).sin()).sum(), inputs)


@pytest.mark.parametrize("backend", ["native", "torch_scatter"])
def test_equation_1_matches_loops_in_values_and_gradients(backend, request):
    if backend == "torch_scatter":
        request.getfixturevalue(backend)
    layer = randomised(GatedRelationalConv(width=WIDTH, num_relations=4, scatter_backend=backend))
    nodes, query, edges = random_graphs()
    fast = layer(nodes, query, Neighbourhoods.from_edges(edges, num_nodes=5, num_relations=4))
    slow = torch.stack([slow_equation_1(layer, *graph) for graph in zip(nodes, query, edges.tolist(), strict=True)])
    inputs = (nodes, query, *layer.parameters())
    assert_close(with_gradients(fast, *inputs), with_gradients(slow, *inputs))


@pytest.mark.usefixtures("torch_scatter")
def test_a_checkpoint_gives_the_same_loss_and_gradients_on_both_backends(bert, tmp_path, monkeypatch):
    library, calls = scatter._torch_scatter(), []
    real = library.scatter_mean
    monkeypatch.setattr(library, "scatter_mean", lambda *args, **kwargs: calls.append(1) or real(*args, **kwargs))
    model, processor = build(bert)
    model.save_pretrained(tmp_path)
    results = {}
    for backend in ("native", "torch_scatter"):
        loaded = type(model).from_pretrained(tmp_path, scatter_backend=backend)
        loss = loaded(**batch_of(processor, HEIGHTS, CLERK)).loss
        results[backend] = loss, torch.autograd.grad(loss, list(loaded.parameters()))
        assert bool(calls) == (backend == "torch_scatter")
    assert_close(results["native"], results["torch_scatter"])


def test_without_torch_scatter_auto_is_native_and_asking_for_it_says_how_to_build_it(monkeypatch):
    monkeypatch.setattr(scatter, "_torch_scatter", lambda: None)
    assert scatter.resolve_backend("auto") == "native"
    with pytest.raises(ImportError, match="no-build-isolation"):
        scatter.resolve_backend("torch_scatter")


@pytest.mark.parametrize(("num_options", "lengths"), [(4, [3, 5, 1, 4]), (None, [3, 5, 1, 4]), (None, [2, 5, 4, 0])])
def test_equation_2_matches_loops(num_options, lengths):
    layer = randomised(OptionInteraction(width=WIDTH, num_options=num_options))
    tokens = torch.randn(2, 4, 5, WIDTH)
    fast = layer(tokens, Selection.of((torch.arange(5) < torch.tensor(lengths)[:, None]).expand(2, 4, 5)))
    for question in range(2):
        options = [tokens[question, option, :length] for option, length in enumerate(lengths) if length]
        for option, slow in enumerate(slow_equation_2(layer, options)):
            assert_close(fast[question, option, : len(slow)], slow)


def test_equation_2_to_the_letter_is_7d_wide():
    assert OptionInteraction(width=WIDTH, num_options=4).combine.weight.shape == (WIDTH, 7 * WIDTH)


@pytest.mark.parametrize(("reduction", "expected"), [("mean", (0 + 1 + 2) / 3), ("sum", (0 + 1 + 2) / 2)])
def test_equation_3_on_known_angles(reduction, expected):
    x, y = [1.0, 0.0], [0.0, 1.0]
    along, across, against = [x, y, [3.0, 3.0]], [x, y, [1.0, -1.0]], [x, y, [-2.0, -2.0]]
    roles = torch.tensor([[along, across], [against, against], [against, against]]).expand(2, 3, 2, 3, 2)
    complete = torch.tensor([[[1, 1], [1, 0], [1, 1]], [[0, 0], [0, 0], [0, 0]]]).bool()
    option_mask = torch.tensor([[True, True, False]] * 2)
    assert_close(fact_regulariser(roles, complete, option_mask, reduction=reduction), torch.tensor([expected, 0.0]))


def test_fusion_matches_torch_attention_and_an_empty_graph_adds_nothing():
    layer = randomised(GraphFusion(width=WIDTH, num_heads=2))
    tokens, nodes = torch.randn(2, 4, WIDTH), torch.randn(2, 3, WIDTH)
    heard = Selection.of(torch.tensor([[True, True, False], [False, False, False]]))
    fused = layer(tokens, Selection.of(torch.ones(2, 4, dtype=torch.bool)), nodes, heard)
    assert_close(fused[0], slow_fusion(layer, tokens[0], nodes[0, :2]))
    assert_close(fused[1], tokens[1])


def test_the_whole_model_matches_the_equations_applied_to_one_option_at_a_time(bert):
    model, processor = build(bert)
    head, batch = model.head, batch_of(processor, HEIGHTS)
    levi = {0: 0, 1: 1, 2: 2, 3: 3, 4: 4, 6: 5, 7: 6}
    upper = {4: 0, 5: 1, 6: 2, 7: 3}

    def reason(encoder, nodes, query, edges, matrices):
        for layer in encoder.layers:
            nodes = slow_equation_1(layer, nodes, query, [(a, b, matrices[r]) for a, b, r in edges if r >= 0])
        return nodes

    pooled, question_options, distances = [], [], []
    for option in range(4):
        view = {name: values[0, option] for name, values in batch.items() if values.dim() > 2}
        real = view["attention_mask"].bool()
        segments = view["segment_ids"][real]
        states = model.encoder(view["input_ids"][real][None], token_type_ids=(segments >= 2).long()[None])[0][0]
        nodes = torch.stack([states[start:end].mean(0) for start, end in view["node_spans"].tolist() if end])
        facts = [fact for fact in view["supernodes"].tolist() if max(fact) >= 0]
        distances += [1 - torch.cosine_similarity(nodes[s] + nodes[p], nodes[o], 0) for s, p, o in facts if o >= 0]
        query = states[segments >= 2].mean(0)
        nodes = nodes + view["node_types"][: len(nodes), None] * head.supergraph.negation
        nodes = reason(head.supergraph.inside_facts, nodes, query, view["node_edges"].tolist(), levi)
        joined = [torch.cat([nodes[n] if n >= 0 else torch.zeros(16) for n in fact]) for fact in facts]
        supernodes = torch.stack([query, *map(head.supergraph.join, joined)])
        supernodes = reason(head.supergraph.between_facts, supernodes, query, view["supernode_edges"].tolist(), upper)
        pooled.append(slow_fusion(head.fusion, states, supernodes)[(segments == 0) | (segments == 3)].mean(0))
        question_options.append(states[segments >= 2])
    compared = slow_equation_2(head.interaction, question_options)
    logits = torch.cat([head.score(torch.cat([h, o.mean(0)])) for h, o in zip(pooled, compared, strict=True)])

    output = model(**batch)
    assert_close(output.logits[0], logits)
    assert_close(output.answer_loss, -logits.log_softmax(0)[HEIGHTS.label])
    assert_close(output.regulariser_loss, sum(distances) / len(distances))
    assert_close(output.loss, output.answer_loss + 0.01 * output.regulariser_loss)
