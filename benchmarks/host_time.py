"""The host's time for a training step, which sets the pace on a fast GPU.

The model has 24 layers of width 16, and a batch has two questions of a few tokens, so a CPU spends its time launching
operations. A larger batch would launch the same ones, and add arithmetic that a GPU takes off the host.
Batches are collated beforehand, as a data loader's workers would, and their rows are packed, as on a GPU.
"""

import argparse
import json
from statistics import median
from time import perf_counter

import torch
from contenders import NARROW
from drawn import drawn_features
from timing import BASELINE, contender


def time_steps(name: str, *, compiles: bool, profiles: bool) -> dict[str, object]:
    torch.manual_seed(0)
    entrant = contender(name, NARROW)
    entrant.batch_size = 2
    model = entrant.model().train()
    model.config.row_layout = "packed"
    if compiles:
        model.compile()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5, fused=True)
    batches = [batch for (batch,) in entrant.steps(drawn_features(40, shrink=60), 1)]

    def step(batch: dict[str, object]) -> float:
        start = perf_counter()
        model(**batch).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        return perf_counter() - start

    first, *others = [step(batch) for batch in 5 * batches]
    if profiles:
        with torch.profiler.profile() as profile:
            step(batches[0])
        print(profile.key_averages().table(sort_by="self_cpu_time_total", row_limit=25))
    return {"first_step_s": round(first, 1), "step_ms": round(1000 * median(others), 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[BASELINE, "plain, shared", "focal, shared"])
    parser.add_argument("--compile", action="store_true")
    parser.add_argument("--profile", action="store_true")
    args = parser.parse_args()
    torch.set_num_threads(1)
    for name in args.names:
        figures = time_steps(name, compiles=args.compile, profiles=args.profile)
        print(json.dumps({"model": name, "compiled": args.compile, **figures}), flush=True)


if __name__ == "__main__":
    main()
