"""How the time to find an option's steps, and the chain layer's time and memory, grow with the number of steps."""

import argparse
from time import perf_counter

import torch

from focal_reasoner.loading import load_trained
from modeling_focal import GraphBatch, OptionViews
from modeling_focal.graphs.specs import graph_builder, spec_of
from modeling_focal.processing.chain_features import walk_features


def passage(rules: int) -> str:
    """Write rules that all lie on a walk of three steps to "Ann is calm"."""
    pairs = (f"If Ann is late, Ann is q{n}. If Ann is q{n}, Ann is calm." for n in range(rules // 2))
    return " ".join(["Ann is late.", *pairs])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model with chains, such as outputs/demo")
    model, processor = load_trained(parser.parse_args().model)
    settings, text_parser, layer = model.config.graph_settings(), processor.parser(), model.head.get_submodule("chains")
    assert text_parser is not None
    print("| rules | steps | building the graph, ms | the layer, ms | the layer, MB allocated |\n|---|---|---|---|---|")
    for rules in (64, 128, 256, 512):
        texts = [passage(rules), "", "Ann is calm."]
        context, asked, option = text_parser.parse(texts, spec_of(settings).repairs).values()
        start = perf_counter()
        (graph,) = graph_builder(settings).build(context, asked, [option])
        building = perf_counter() - start
        rows, claims = (torch.tensor([[each]]) for each in walk_features(graph.walks, lambda _: (0, 1)))
        words, mask = model.get_input_embeddings()(torch.zeros(1, 1, 2, dtype=torch.long)), torch.ones(1, 1, 2).bool()
        inputs = OptionViews(words, mask, mask.long(), mask[..., 0], words), GraphBatch(*[rows] * 6, claims)  # type: ignore[call-arg, arg-type]
        with torch.no_grad():
            with torch.profiler.profile(profile_memory=True) as profile:
                layer(*inputs)
            start = perf_counter()
            for _ in range(20):
                layer(*inputs)
        seconds = (perf_counter() - start) / 20
        allocated = sum(max(event.self_cpu_memory_usage, 0) for event in profile.events())
        print(f"| {rules} | {rows.shape[2]} | {1e3 * building:.0f} | {1e3 * seconds:.1f} | {allocated / 1e6:.1f} |")


if __name__ == "__main__":
    main()
