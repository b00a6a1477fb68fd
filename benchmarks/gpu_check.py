"""Check this library on a GPU, with no network, spaCy or datasets, and write one JSON report.

It runs the CUDA tests, trains in bf16 and fp16, and compares the row layouts and stock transformers at RoBERTa-large's
shape. Without a GPU it does the same on a tiny shape, and the CUDA tests are skipped.
"""

import argparse
import gc
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any
from xml.etree import ElementTree

import torch
import transformers
from contenders import LARGE, TINY, Features, on_device
from timing import BASELINE, DTYPES, Job, contender, prediction, training

from modeling_focal import graph_spec
from modeling_focal.base.inputs import CONTEXT, FIRST, OPTION, QUESTION

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
LAYOUTS = ("padded", "bucketed", "packed", "unpadded")
OURS, PADDING = "focal, shared", 1


def drawn_features(count: int) -> Features:
    """Draw four-option questions of about ReClor's lengths, with random tokens and a fact for every eight."""
    draw, relations, features = random.Random(0), len(graph_spec("facts", 2).relations), []

    def edges(nodes: int) -> list[list[int]]:
        return [[draw.randrange(nodes), draw.randrange(nodes), draw.randrange(relations)] for _ in range(4 * nodes)]

    for _ in range(count):
        common = [FIRST] + [CONTEXT] * draw.randint(40, 150) + [QUESTION] * draw.randint(10, 25)
        shared, segments = (
            draw.choices(range(3, 1000), k=len(common)),
            [common + [OPTION] * draw.randint(8, 40) for _ in "ABCD"],
        )
        facts = [len(row) // 8 for row in segments]
        features.append(
            {
                "input_ids": [shared + draw.choices(range(3, 1000), k=len(row) - len(shared)) for row in segments],
                "segment_ids": segments,
                "node_spans": [[[1 + 2 * node, 3 + 2 * node] for node in range(3 * n)] for n in facts],
                "node_types": [[0] * 3 * n for n in facts],
                "node_edges": [edges(3 * n) for n in facts],
                "supernodes": [[[3 * fact, 3 * fact + 1, 3 * fact + 2] for fact in range(n)] for n in facts],
                "supernode_edges": [edges(n + 1) for n in facts],
                "labels": draw.randrange(4),
            }
        )
    return features


def cuda_tests() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "tests.xml")
        command = [sys.executable, "-m", "pytest", "-q", "-rfE", "tests/test_gpu.py", f"--junitxml={report}"]
        code = subprocess.run(command, cwd=Path(__file__).parents[1], stdout=sys.stderr).returncode
        cases = list(ElementTree.parse(report).iter("testcase"))
    failed = [case.get("name") for case in cases if any(each.tag in ("failure", "error") for each in case)]
    skipped = sum(case.find("skipped") is not None for case in cases)
    return {"passed": code == 0, "ran": len(cases) - skipped, "skipped": skipped, "failed": failed}


def falling_loss(precision: str) -> dict[str, Any]:
    """Fit one batch under autocast, in packed rows as on a GPU, with loss scaling for fp16."""
    torch.manual_seed(0)
    job = Job(contender(OURS, TINY), DEVICE, DTYPES[precision], drawn_features(4), [], "packed")
    model, (batch,) = job.model().train(), next(job.entrant.steps(job.features, PADDING))
    optimizer, losses = torch.optim.AdamW(model.parameters(), lr=3e-3), []
    scaler = torch.amp.GradScaler(DEVICE, init_scale=1024, enabled=precision == "fp16")
    for _ in range(20):
        with job.autocast():
            output = model(**on_device(batch, model))
        scaler.scale(output.loss).backward()
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        losses.append(output.answer_loss.item())
    return {"passed": losses[-1] < losses[0] / 2, "first_loss": losses[0], "last_loss": losses[-1]}


@torch.no_grad()
def layouts_agree(shape: str) -> dict[str, Any]:
    job, logits = Job(contender(OURS, shape), DEVICE, torch.float32, drawn_features(8), [], "auto"), []
    model, (batch,) = job.model().eval(), next(job.entrant.steps(job.features, PADDING))
    for layout in LAYOUTS:
        model.config.row_layout = layout
        logits.append(model(**on_device(batch, model)).logits)
    difference = (torch.stack(logits) - logits[0]).abs().max().item()
    return {"passed": difference < 1e-3, "largest_difference": difference}


def speed(shape: str, name: str, layout: str) -> dict[str, Any]:
    """Time training and prediction. On a GPU it is in half precision, and too little memory is no failure."""
    is_gpu, figures = DEVICE == "cuda", dict[str, Any](passed=True)
    precision = "fp32" if not is_gpu else "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    job = Job(contender(name, shape), DEVICE, DTYPES[precision], drawn_features(64 if is_gpu else 4), [], layout)
    for task in (training, prediction):
        gc.collect()
        if is_gpu:
            torch.cuda.empty_cache()
            torch.cuda.reset_peak_memory_stats()
        try:
            rate, memory = task(job)
            figures[task.__name__] = {"questions_per_second": rate, "peak_gb": memory / 1e9 if is_gpu else None}
        except torch.OutOfMemoryError:
            figures[task.__name__] = "out of memory"
    return figures | {"precision": precision}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path("outputs/gpu-check.json"))
    output, start, shape = parser.parse_args().output, perf_counter(), LARGE if DEVICE == "cuda" else TINY
    checks: dict[str, Callable[[], dict[str, Any]]] = {
        "CUDA tests": cuda_tests,
        **{f"training in {precision}": partial(falling_loss, precision) for precision in ("bf16", "fp16")},
        "row layouts agree": partial(layouts_agree, shape),
        **{f"speed, {layout}": partial(speed, shape, OURS, layout) for layout in LAYOUTS},
        "speed, stock": partial(speed, shape, BASELINE, "auto"),
    }
    results = {}
    for name, check in checks.items():
        try:
            results[name] = check()
        except Exception as error:  # The report is most wanted when something breaks.
            results[name] = {"passed": False, "error": repr(error)}
        print(f"{name}: {results[name]}", file=sys.stderr)
    report = {
        "passed": all(result["passed"] for result in results.values()),
        "device": torch.cuda.get_device_name() if DEVICE == "cuda" else "cpu",
        "versions": {"torch": torch.__version__, "cuda": torch.version.cuda, "transformers": transformers.__version__},
        "shape": shape,
        "seconds": round(perf_counter() - start),
        "checks": results,
    }
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    print(f"{'Passed' if report['passed'] else 'FAILED'}. The report is in {output}.")
    raise SystemExit(not report["passed"])


if __name__ == "__main__":
    main()
