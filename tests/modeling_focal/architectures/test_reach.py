"""The marks of `reach_hops`."""

import networkx
import pytest
import torch

from data_collators import Question
from modeling_focal.architectures.focal.reach import reachable_nodes
from modeling_focal.base.inputs import OPTION, GraphBatch
from tests.samples import QUESTIONS, batch_of, build

TWO_CHAINS = Question(
    context="Anna is taller than Ben. David is taller than Emma. Ben is taller than Carla.",
    options=["Anna is taller than Carla.", "Anna is taller than Emma."],
    label=0,
)


def marks_of(batch, hops):
    graph = GraphBatch(**{name: batch.get(name) for name in GraphBatch.__annotations__})
    return reachable_nodes(graph, graph.node_edges[..., 2] >= 0, batch["segment_ids"], hops=hops)


def test_only_a_chain_between_the_options_ends_is_reached_from_both(bert):
    from_both = marks_of(batch_of(build(bert)[1], TWO_CHAINS), 16)[0].all(-1)
    assert from_both[0].tolist() == [*[True] * 3, *[False] * 3, *[True] * 3, True, False, True]
    assert not from_both[1].any()


@pytest.mark.parametrize("hops", [1, 3, 16])
def test_the_marks_of_a_padded_batch_equal_a_breadth_first_search(bert, hops):
    processor, questions = build(bert)[1], [TWO_CHAINS, *QUESTIONS]
    marks = marks_of(batch_of(processor, *questions), hops)
    expected = torch.zeros_like(marks)
    for question, row in enumerate(processor.features(questions)):
        for option, segments in enumerate(row["segment_ids"]):
            own = {node for node, (start, _) in enumerate(row["node_spans"][option]) if segments[start] == OPTION}
            graph = networkx.DiGraph((a, b) for a, b, _ in row["node_edges"][option] if not {a, b} <= own)
            graph.add_nodes_from(own)
            for fact in row["supernodes"][option]:
                for end, node in enumerate(fact[::2]):
                    near = networkx.single_source_shortest_path_length(graph, node, hops) if node in own else []
                    expected[question, option, list(near), end] = 1
    assert expected.any()
    assert torch.equal(marks, expected)
