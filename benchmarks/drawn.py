"""Features with random tokens and graphs, for timings that need neither spaCy nor a data set."""

import random

from contenders import Features

from modeling_focal import graph_spec
from modeling_focal.base.inputs import CONTEXT, FIRST, OPTION, QUESTION


def drawn_features(count: int, *, shrink: int = 1) -> Features:
    """Draw four-option questions of about ReClor's lengths, with random tokens and a fact for every eight.

    `shrink` divides the lengths.
    """
    draw, relations, features = random.Random(0), len(graph_spec("facts", 2).relations), []

    def length(least: int, most: int) -> int:
        return -(-draw.randint(least, most) // shrink)

    def edges(nodes: int) -> list[list[int]]:
        return [[draw.randrange(nodes), draw.randrange(nodes), draw.randrange(relations)] for _ in range(4 * nodes)]

    for _ in range(count):
        common = [FIRST] + [CONTEXT] * length(40, 150) + [QUESTION] * length(10, 25)
        shared, segments = (
            draw.choices(range(3, 1000), k=len(common)),
            [common + [OPTION] * length(8, 40) for _ in "ABCD"],
        )
        facts = [max(len(row) // 8, 1) for row in segments]
        features.append(
            {
                "input_ids": [shared + draw.choices(range(3, 1000), k=len(row) - len(shared)) for row in segments],
                "segment_ids": segments,
                "node_spans": [[[2 * node // shrink, 2 * node // shrink + 2] for node in range(3 * n)] for n in facts],
                "node_types": [[0] * 3 * n for n in facts],
                "node_edges": [edges(3 * n) for n in facts],
                "supernodes": [[[3 * fact, 3 * fact + 1, 3 * fact + 2] for fact in range(n)] for n in facts],
                "supernode_edges": [edges(n + 1) for n in facts],
                "labels": draw.randrange(4),
            }
        )
    return features
