"""Whether a Focal Reasoner uses its graph on strict puzzles, and whether that graph holds the proof."""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any

import networkx
import torch

from data_collators import DataCollatorForFocal, Question, featurize
from data_collators.puzzles import generate_splits
from focal_reasoner.loading import load_trained
from modeling_focal import FocalProcessor
from modeling_focal.graphs.v1.supergraph import AGGREGATE, COREF, SAME

Batch = dict[str, torch.Tensor]


def head_figures(model: Any, batches: Sequence[Batch]) -> dict[str, float]:
    """Average over the batches: the gradient's norm by module, the gates, and accuracy with and without the links."""
    figures = defaultdict(list)
    head = model.eval().head

    def note_gate(module: Any, inputs: Any, output: torch.Tensor) -> None:
        figures["fusion gate"].append(output.sigmoid().mean().item())

    def note_share(module: Any, inputs: Any, output: torch.Tensor) -> None:
        before, after = map(inputs[1].take, (inputs[0], output))
        figures["graph's size beside a token's"].append(((after - before).norm() / before.norm()).item())

    for batch in batches:
        batch = {name: values.to(model.device) for name, values in batch.items()}
        with head.fusion.gate.register_forward_hook(note_gate), head.fusion.register_forward_hook(note_share):
            output = model(**batch)
        model.zero_grad()
        output.answer_loss.backward()
        for name, module in {"encoder": model.encoder, **dict(head.named_children())}.items():
            if gradients := [weight.grad for weight in module.parameters() if weight.grad is not None]:
                figures[f"gradient, {name}"].append(torch.nn.utils.get_total_norm(gradients).item())
        with torch.no_grad():
            unlinked = model(**_without_links(batch)).logits
        for name, logits in (("accuracy", output.logits), ("accuracy without links", unlinked)):
            figures[name] += (logits.argmax(-1) == batch["labels"]).tolist()
        figures["answers that the links change"] += (unlinked.argmax(-1) != output.logits.argmax(-1)).tolist()
    return {name: fmean(values) for name, values in figures.items()}


def _without_links(batch: Batch) -> Batch:
    def kept(edges: torch.Tensor) -> torch.Tensor:
        return edges.masked_fill((edges[..., 2:] == SAME) | (edges[..., 2:] == COREF), -1)

    return batch | {name: kept(batch[name]) for name in ("node_edges", "supernode_edges")}


def link_figures(processor: FocalProcessor, puzzles: Sequence[Question]) -> dict[str, dict[str, float]]:
    """Measure by family how often links join the proof's sentences and the answer, and over how many hops.

    Also the share of puzzles with a coref edge in any option's graph.
    """
    spans, has_coref = defaultdict(list), defaultdict(list)
    for puzzle, graphs in zip(puzzles, processor.graphs(puzzles), strict=True):
        graph = graphs[puzzle.label or 0]
        links = networkx.Graph(edge[:2] for edge in graph.supernode_edges if edge[2] != AGGREGATE)
        facts = {number: graph.nodes[roles[0]] for number, roles in enumerate(graph.supernodes, start=1)}
        by_sentence = [
            [number for number, node in facts.items() if node.part == 0 and start <= node.start < end]
            for start, end in puzzle.columns["proof"]
        ]
        proof = links.subgraph(sum(by_sentence, []))
        answer = [number for number, node in facts.items() if node.part == 2]
        meets_answer = any(networkx.edge_boundary(links, answer, proof))
        is_joined = all(by_sentence) and networkx.is_connected(proof) and meets_answer
        spans[puzzle.columns["family"]].append(networkx.diameter(proof) if is_joined else None)
        edges = [edge for each in graphs for edge in (*each.node_edges, *each.supernode_edges)]
        has_coref[puzzle.columns["family"]].append(any(edge[2] == COREF for edge in edges))
    return {
        family: {
            "joined": fmean(hops is not None for hops in found),
            "hops": median([hops for hops in found if hops is not None] or [0]),
            "with a coref edge": fmean(has_coref[family]),
        }
        for family, found in spans.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a Focal Reasoner that was trained on strict puzzles, such as outputs/puzzles")
    parser.add_argument("--puzzles", type=int, default=2000)
    parser.add_argument("--depths", type=int, nargs="+", default=[4, 5])
    args = parser.parse_args()
    puzzles = generate_splits({"validation": args.puzzles}, held_out_depths=args.depths, strict=True)["validation"]
    model, processor = load_trained(args.model)
    rows, collate = list(featurize(puzzles, processor)), DataCollatorForFocal(processor)
    batches = [collate(rows[start : start + 64]) for start in range(0, len(rows), 64)]
    print(json.dumps(head_figures(model, batches) | link_figures(processor, puzzles), indent=2))


if __name__ == "__main__":
    main()
