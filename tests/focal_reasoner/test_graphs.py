import networkx
import pytest

from focal_reasoner.graphs import fact_graph
from tests.processes import ROOT, snippets

TEXT = "Léa has a cat.She doesn' t like it. It rains."


def test_a_texts_graph_has_its_words_spans_and_relation_names():
    graph = fact_graph(TEXT, graph_version=1)
    assert isinstance(graph, networkx.MultiDiGraph)
    assert [node["text"] for node in graph.nodes.values()] == [
        *("Léa", "has", "a cat"),
        *("She", "doesn' t like", "it"),
        *("It", "rains"),
    ]
    predicate = {"text": "doesn' t like", "start": 18, "end": 31, "role": "predicate", "fact": 1, "negated": True}
    assert graph.nodes[4] == predicate
    assert not graph.nodes[1]["negated"]
    edges = set(graph.edges(data="relation"))
    assert {(0, 1, "default-in"), (1, 2, "default-out"), (2, 1, "reverse-out"), (0, 3, "coref")} <= edges
    assert all(graph.graph["relations"][edge["relation_id"]] == edge["relation"] for edge in graph.edges.values())


def test_a_text_without_facts_has_an_empty_graph_and_other_input_is_refused():
    assert len(fact_graph("")) == len(fact_graph("Hello.")) == 0
    with pytest.raises(ValueError, match="must be text"):
        fact_graph(["A list."])
    with pytest.raises(ValueError, match="version 99"):
        fact_graph(TEXT, graph_version=99)


def test_the_docs_convert_it_to_pytorch_geometric():
    found = {}
    exec("\n".join(snippets((ROOT / "docs" / "graphs.md").read_text(encoding="utf-8"))), found)
    graph, data = found["graph"], found["data"]
    converted = zip(*data.edge_index.tolist(), data.relation_id.tolist(), strict=True)
    assert sorted(converted) == sorted(graph.edges(data="relation_id"))
    assert found["states"].shape == (len(graph), 16)
