"""The two levels of an option's graph in networkx, with the model's states on the nodes and its gates on the edges."""

from collections.abc import Sequence
from typing import Any

import networkx
import torch
from torch import Tensor

from modeling_focal import Graph
from modeling_focal.graphs.specs import spec_of, unit_kind
from modeling_focal.graphs.structure import Edge

from ..graphs import PARTS, ROLES

GLOBAL_NODE = "(global node)"


def levels(
    graph: Graph, texts: Sequence[str], config: Any, output: Any, option: int
) -> dict[str, networkx.MultiDiGraph]:
    """Give the `nodes` and the `supernodes` of an option's graph. `output` is of a batch of that one question."""
    settings = config.graph_settings()
    spec = spec_of(settings)
    types = dict(enumerate(spec.node_types))
    nodes: list[dict[str, Any]] = [
        {"text": texts[node.part][node.start : node.end], "part": PARTS[node.part], "start": node.start}
        | {"end": node.end, "type": types.get(node.type, node.type)}
        for node in graph.nodes
    ]
    supernodes: list[dict[str, Any]] = [{"text": GLOBAL_NODE, "members": []}]
    for number, group in enumerate(graph.supernodes, start=1):
        members = {role: node for role, node in zip(ROLES, group, strict=True) if node >= 0}
        text = " ".join(nodes[node]["text"] for node in members.values())
        supernodes.append({"text": text, "part": nodes[max(group)]["part"], "members": list(members.values())})
        if unit_kind(settings) == "fact":
            for role, node in members.items():
                nodes[node] |= {"supernode": number, "role": role}

    def level(name: str, described: list[dict[str, Any]], edges: list[Edge]) -> networkx.MultiDiGraph:
        states, gates = (_by_layer(output.get(f"{name}_{kind}"), option) for kind in ("states", "gates"))
        found = networkx.MultiDiGraph(relations=list(spec.relations))
        for number, node in enumerate(described):
            found.add_node(number, **node, states=None if states is None else states[:, number])
        for number, (source, target, relation) in enumerate(edges):
            if spec.is_used(spec.relations[relation], config):
                own = None if gates is None else gates[:, number].tolist()
                found.add_edge(source, target, relation=spec.relations[relation], gates=own)
        return found

    has_two = bool(graph.supernodes or graph.supernode_edges)
    upper = {"supernodes": level("supernode", supernodes, graph.supernode_edges)} if has_two else {}
    return {"nodes": level("node", nodes, graph.node_edges), **upper}


def _by_layer(layers: Sequence[Tensor] | None, option: int) -> Tensor | None:
    return torch.stack([layer[0, option].float().cpu() for layer in layers]) if layers else None
