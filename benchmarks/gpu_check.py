"""Check this library on a GPU, with no network, spaCy or datasets, and write one JSON report.

It runs the CUDA tests, trains in bf16 and fp16, and compares the row layouts. It then times stock transformers and
our model, eagerly and in each compile mode, at the shapes of RoBERTa-large and DeBERTa-v3-large, and compares each
mode's accumulated gradients with the eager ones. The checks that matter most come first, and the report is written
after each. Without a GPU it runs on tiny shapes, and compiles only in the `--modes` that it is given.
"""

import argparse
import gc
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from time import perf_counter
from typing import Any
from xml.etree import ElementTree

import torch
import transformers
from contenders import LARGE, LARGE_DEBERTA, TINY, TINY_DEBERTA, on_device
from drawn import drawn_features
from timing import BASELINE, DTYPES, Job, contender, prediction, training

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
LAYOUTS = ("padded", "bucketed", "packed", "unpadded")
MODES = ["default", "reduce-overhead", "max-autotune-no-cudagraphs"]
VERSIONS = {"torch": torch.__version__, "cuda": torch.version.cuda, "transformers": transformers.__version__}
OURS, PADDING = "focal, shared", 1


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


def gradients_agree(shape: str, mode: str) -> dict[str, Any]:
    """Accumulate over three batches, for three steps, since a CUDA graph is only replayed from the third."""
    gradients = []
    for compile_mode in (None, mode):
        job = Job(contender(OURS, shape), DEVICE, torch.float32, drawn_features(12), [], "packed", False, compile_mode)
        job.entrant.batch_size, model = 4, job.model().eval()  # Without dropout.
        for _ in range(3):
            model.zero_grad()
            for (batch,) in job.entrant.steps(job.features, PADDING):
                model(**on_device(batch, model)).loss.backward()
        gradients.append(torch.cat([each.grad.flatten() for each in model.parameters() if each.grad is not None]))
    difference = ((gradients[1] - gradients[0]).norm() / gradients[0].norm()).item()
    return {"passed": difference < 1e-3, "relative_difference": difference}


def speed(shape: str, name: str, layout: str, batch_size: int = 16, mode: str | None = None) -> dict[str, Any]:
    """Time training and prediction. On a GPU it is in half precision, and too little memory is no failure."""
    is_gpu, figures = DEVICE == "cuda", dict[str, Any](passed=True)
    precision = "fp32" if not is_gpu else "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    features = drawn_features(4 * batch_size if is_gpu else 4)
    job = Job(contender(name, shape), DEVICE, DTYPES[precision], features, [], layout, False, mode)
    job.entrant.batch_size = batch_size
    for task in (training, prediction):
        gc.collect()
        if is_gpu:
            torch.cuda.empty_cache()
            torch.cuda.reset_peak_memory_stats()
        try:
            rate, memory, warm_up = task(job)
            figures[task.__name__] = {"questions_per_second": rate, "peak_gb": memory / 1e9 if is_gpu else None}
            figures[task.__name__]["warm_up_and_compiling_seconds"] = warm_up
        except torch.OutOfMemoryError:
            figures[task.__name__] = "out of memory"
    return figures | {"precision": precision}


def planned(shapes: Sequence[str], modes: Sequence[str]) -> dict[str, Callable[[], dict[str, Any]]]:
    checks: dict[str, Callable[[], dict[str, Any]]] = {
        "CUDA tests": cuda_tests,
        **{f"training in {precision}": partial(falling_loss, precision) for precision in ("bf16", "fp16")},
        "row layouts agree": partial(layouts_agree, shapes[0]),
        **{f"speed, {layout}": partial(speed, shapes[0], OURS, layout) for layout in LAYOUTS},
    }
    for mode in (None, *modes):
        checks |= {
            f"gradients, {it}, {mode}": partial(gradients_agree, it, mode) for it in (TINY, TINY_DEBERTA) if mode
        }
        for shape, size in product(shapes, (16, 64)):
            checks[f"speed, {shape}, batch {size}, {mode or 'eager'}"] = partial(speed, shape, OURS, "auto", size, mode)
            if not mode:
                checks[f"speed, stock, {shape}, batch {size}, eager"] = partial(speed, shape, BASELINE, "auto", size)
    for mode, shape, size in product(modes, shapes, (16, 64)):  # Stock compiles all its layers, which takes minutes.
        checks[f"speed, stock, {shape}, batch {size}, {mode}"] = partial(speed, shape, BASELINE, "auto", size, mode)
    return checks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path("outputs/gpu-check.json"))
    parser.add_argument("--modes", nargs="*", default=MODES if DEVICE == "cuda" else [], help="torch.compile's modes")
    parser.add_argument("--only", default="", help="a regular expression for the names of the checks to run")
    args, start = parser.parse_args(), perf_counter()
    shapes = (LARGE, LARGE_DEBERTA) if DEVICE == "cuda" else (TINY, TINY_DEBERTA)
    checks = {name: check for name, check in planned(shapes, args.modes).items() if re.search(args.only, name)}
    if not checks:
        parser.error(f"no check's name matches {args.only}")
    output, shape = args.output, shapes[0]
    results: dict[str, Any] = {}
    for name, check in checks.items():
        try:
            results[name] = check()
        except Exception as error:  # The report is most wanted when something breaks.
            results[name] = {"passed": False, "error": repr(error)}
        print(f"{name}: {results[name]}", file=sys.stderr)
        report = {
            "passed": all(result["passed"] for result in results.values()),
            "not_run": [name for name in checks if name not in results],
            "device": torch.cuda.get_device_name() if DEVICE == "cuda" else "cpu",
            "versions": VERSIONS,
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
