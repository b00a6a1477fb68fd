"""Training and prediction against stock transformers: the same questions, encoder, dropout and optimiser.

The contenders take turns, pass by pass, so that a change in the machine's load meets them all.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import harmonic_mean

import torch
from contenders import BATCH_SIZE, LARGE, Features, chunks, encoder_config
from floor import forward_operations, matrix_rate, row_lengths
from timing import BASELINE, COMPILED, DTYPES, Job, Timed, alone, contender, prediction, training

from data_collators import Question, load_questions
from focal_reasoner.settings.precision import has_fast_bf16
from modeling_focal.base.backbone_families import backbone_family
from modeling_focal.base.config import ReasonerConfig

TASKS = {"training": training, "prediction": prediction}
ON_ENCODERS = [BASELINE, "stock, grouped", "focal, separate", "focal, shared", "chains, shared"]
IN_INT8 = ["stock, int8", "focal, int8"]
ON_LANGUAGE_MODELS = [BASELINE, "stock, grouped", "plain, listed"]
HEADS = ("plain", "focal", "chains", "dagn", "dependency")
NAMES = {*ON_ENCODERS, *IN_INT8, *ON_LANGUAGE_MODELS, "stock, fixed", "stock, bf16", "plain, int8", "chains, int8"}
NAMES |= {f"{head}, {encoding}" for head in HEADS for encoding in ("separate", "shared")}
NAMES |= {name + COMPILED for name in NAMES if "int8" not in name}

Pass = tuple[int, float, float]  # Questions, seconds and peak bytes.


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", help="labelled questions with one option count, such as ReClor's val.json")
    source.add_argument("--features", type=Path, help="what --save_features wrote; then spaCy is not needed")
    parser.add_argument("--save_features", type=Path, help="write the features, and time nothing")
    parser.add_argument("--encoder", default="FacebookAI/roberta-base", help=f"or a T5, or with --features {LARGE}")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--questions", type=int, default=128, help="how many to draw from the file")
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--deal", action="store_true", help="in training, deal the batches among the passes")
    parser.add_argument("--dtype", choices=DTYPES, default="fp32")
    parser.add_argument("--row_layout", choices=ReasonerConfig.choices["row_layout"], default="auto")
    parser.add_argument("--only", nargs="+", choices=NAMES, metavar="NAME", help=f"such as 'focal, shared{COMPILED}'")
    parser.add_argument("--profile", action="store_true", help="print the operations that take most of each pass")
    args = parser.parse_args()
    if args.deal and args.questions < args.passes * BATCH_SIZE:
        parser.error(f"--deal needs {BATCH_SIZE} questions or more for each pass")
    return args


def _usual_names(args: argparse.Namespace, device: str) -> list[str]:
    if backbone_family(encoder_config(args.encoder)).is_language_model:
        return ON_LANGUAGE_MODELS
    if device != "cpu" or args.features or args.save_features:
        return ON_ENCODERS
    return ON_ENCODERS + ["stock, bf16"] * has_fast_bf16(torch.device(device)) + IN_INT8


def _share(job: Job, number: int, passes: int) -> Job:
    batches = list(chunks(job.entrant.in_order(job.features), BATCH_SIZE))
    return replace(job, features=[row for batch in batches[number::passes] for row in batch])


def _time(task: Callable[[Job], Timed], jobs: dict[str, Job], args: argparse.Namespace) -> dict[str, list[Pass]]:
    passes: dict[str, list[Pass]] = {name: [] for name in jobs}
    for number in range(args.passes):
        for name, whole in jobs.items():
            job = _share(whole, number, args.passes) if args.deal and task is training else whole
            rate, memory, warm_up = alone(task, job, device=job.device)
            count = len(job.features or job.questions)
            passes[name].append((count, count / rate, memory))
            figures = f"{rate:.3f} questions/s, {memory / 1e9:.1f} GB, warm-up {warm_up:.0f} s"
            print(f"{task.__name__}, {name}: {figures}", file=sys.stderr)
    return passes


def _report(title: str, passes: dict[str, list[Pass]], floors: dict[str, float]) -> None:
    """Print a table. A ratio is to the baseline's speed, over all passes and then in its lowest and highest one."""
    print(f"\n| {title} | questions/s | speed ratio | by pass | peak GB | time / floor |\n|---|---|---|---|---|---|")
    rates = {name: [count / seconds for count, seconds, _ in each] for name, each in passes.items()}
    totals = {name: harmonic_mean(rates[name], [count for count, *_ in each]) for name, each in passes.items()}
    base = BASELINE if BASELINE in passes else next(iter(passes))
    for name, rate in totals.items():
        ratios = [own / other for own, other in zip(rates[name], rates[base], strict=True)]
        cells = [f"{rate:.3f}", f"{rate / totals[base]:.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}"]
        cells.append(f"{max(memory for *_, memory in passes[name]) / 1e9:.1f}")
        cells.append(f"{1 / rate / floors[name]:.2f}" if name in floors else "")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _floor(job: Job, rate: float) -> float:
    """Give the least seconds that a question's forward pass can take."""
    lengths = row_lengths(job.features, is_shared=job.entrant.encoding == "shared")
    return forward_operations(encoder_config(job.entrant.encoder), lengths) / rate / len(job.features)


def run(args: argparse.Namespace, exports: Path) -> None:
    device, dtype = "cuda" if torch.cuda.is_available() else "cpu", DTYPES[args.dtype]
    entrants = {name: contender(name, args.encoder, exports) for name in args.only or _usual_names(args, device)}
    questions: list[Question] = []
    features: dict[str, Features] = json.loads(args.features.read_bytes()) if args.features else {}
    if not args.features:
        questions = random.Random(0).sample(load_questions(args.file), args.questions)
        for entrant in filter(lambda each: each.trains, entrants.values()):
            rows = zip(entrant.processor().features(questions), questions, strict=True)
            features[entrant.features_name] = [row | {"labels": question.label} for row, question in rows]
    if args.save_features:
        args.save_features.write_text(json.dumps(features))
        return

    peak = matrix_rate(encoder_config(args.encoder), device, dtype)
    hardware = torch.cuda.get_device_name() if device == "cuda" else f"{torch.get_num_threads()} CPU threads"
    print(f"{args.encoder}, {args.dtype}, {hardware}, matrix products at {peak / 1e9:.0f} GFLOP/s.")
    for title in args.tasks:
        is_training = title == "training"
        jobs = {
            name: Job(
                each,
                device,
                dtype,
                features.get(each.features_name, []),
                questions,
                args.row_layout,
                args.profile,
                compile_mode="default" if name.endswith(COMPILED) else None,
            )
            for name, each in entrants.items()
            if each.trains or not is_training
        }
        for job in jobs.values():
            if not job.entrant.trains:
                alone(job.entrant.prepare, device=device)
        floors = {
            name: (3 if is_training else 1) * _floor(job, peak) for name, job in jobs.items() if job.entrant.has_floor
        }
        source = "" if is_training else " from raw text" if questions else " from features"
        if jobs:
            _report(title + source, _time(TASKS[title], jobs, args), floors)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        run(_arguments(), Path(folder))
