"""Training and prediction against stock AutoModelForMultipleChoice: the same questions, encoder, dropout and optimiser.

On a CPU each figure comes from a fresh process, so that peak memory is its own.
"""

import argparse
import gc
import json
import multiprocessing
import random
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import torch
from contenders import BASELINE, LARGE, NAMES, Features, contender, encoder_config, on_device, score
from floor import forward_operations, matrix_rate, row_lengths
from transformers.utils import logging

from data_collators import Question, load_questions
from modeling_focal.configuration_base import ReasonerConfig

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


@dataclass(frozen=True)
class Job:
    name: str
    encoder: str
    device: str
    dtype: torch.dtype
    features: Features
    questions: list[Question]  # Empty where prediction starts from the stored features.
    row_layout: str

    def model(self) -> Any:
        with torch.device(self.device):
            model = contender(self.name, self.encoder).model()
        model.config.row_layout = self.row_layout
        return model.to(self.device)

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device, self.dtype, enabled=self.dtype != torch.float32)


def training(job: Job) -> tuple[float, float]:
    entrant = contender(job.name, job.encoder)
    model, padding = job.model().train(), encoder_config(job.encoder).pad_token_id
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5, fused=True)

    def train(features: Features) -> None:
        for step in entrant.steps(features, padding):
            for batch in step:
                with job.autocast():
                    loss = model(**on_device(batch, model)).loss
                (loss / len(step)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()

    return _measure(train, job.features, job.device)


def prediction(job: Job) -> tuple[float, float]:
    entrant = contender(job.name, job.encoder)
    model, padding = job.model().eval(), encoder_config(job.encoder).pad_token_id
    with job.autocast():
        if job.questions:
            return _measure(entrant.text_predictor(model), job.questions, job.device)
        return _measure(lambda features: score(model, entrant.steps(features, padding)), job.features, job.device)


def _measure(work: Callable[[Any], Any], inputs: Any, device: str) -> tuple[float, float]:
    """Measure questions a second and peak bytes, after a warm-up that loads the kernels and fills the optimiser."""
    work(inputs[:1] if device == "cpu" else inputs)
    torch.get_device_module(device).synchronize()
    start = perf_counter()
    work(inputs)
    torch.get_device_module(device).synchronize()
    rate = len(inputs) / (perf_counter() - start)
    if device != "cpu":
        return rate, torch.cuda.max_memory_allocated()
    return rate, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _alone(task: Callable[[Job], tuple[float, float]], job: Job) -> tuple[float, float]:
    if job.device == "cuda":
        gc.collect()
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
        rate, memory = task(job)
    else:
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, context, initializer=logging.set_verbosity_error) as pool:
            rate, memory = pool.submit(task, job).result()
    print(f"{task.__name__}, {job.name}: {rate:.3f} questions/s, {memory / 1e9:.1f} GB", file=sys.stderr)
    return rate, memory


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", help="labelled questions with one option count, such as ReClor's val.json")
    source.add_argument("--features", type=Path, help="what --save_features wrote; then spaCy is not needed")
    parser.add_argument("--save_features", type=Path, help="write the features, and time nothing")
    parser.add_argument("--encoder", default="FacebookAI/roberta-base", help=f"or, with --features, {LARGE}")
    parser.add_argument("--questions", type=int, default=32, help="how many to draw from the file")
    parser.add_argument("--dtype", choices=DTYPES, default="fp32")
    parser.add_argument("--row_layout", choices=ReasonerConfig.choices["row_layout"], default="auto")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES, metavar="NAME", help="; ".join(NAMES))
    return parser.parse_args()


def main() -> None:
    args = _arguments()
    entrants = {name: contender(name, args.encoder) for name in args.only}
    questions: list[Question] = []
    if args.features:
        features = json.loads(args.features.read_bytes())
    else:
        questions, features = random.Random(0).sample(load_questions(args.file), args.questions), {}
        for entrant in entrants.values():
            rows = zip(entrant.processor().features(questions), questions, strict=True)
            features[entrant.features_name] = [row | {"labels": question.label} for row, question in rows]
    if args.save_features:
        args.save_features.write_text(json.dumps(features))
        return

    device, config = "cuda" if torch.cuda.is_available() else "cpu", encoder_config(args.encoder)
    peak = matrix_rate(config, device, DTYPES[args.dtype])
    hardware = torch.cuda.get_device_name() if device == "cuda" else f"{torch.get_num_threads()} CPU threads"
    print(f"{args.encoder}, {args.dtype}, {hardware}, matrix products at {peak / 1e9:.0f} GFLOP/s.")
    for task, passes in ((training, 3), (prediction, 1)):
        figures = {}
        for name, entrant in entrants.items():
            own = features[entrant.features_name]
            job = Job(name, args.encoder, device, DTYPES[args.dtype], own, questions, args.row_layout)
            lengths = row_lengths(job.features, is_shared=entrant.encoding == "shared")
            floor = passes * forward_operations(config, lengths) / peak / len(job.features)
            figures[name] = (*_alone(task, job), floor)
        base_rate, base_memory, _ = figures.get(BASELINE, next(iter(figures.values())))
        source = "" if task is training else " from raw text" if questions else " from features"
        print(f"\n| {task.__name__}{source} | questions/s | speed ratio | peak GB | memory ratio | time / floor |")
        print("|---|---|---|---|---|---|")
        for name, (rate, memory, floor) in figures.items():
            cells = (rate, rate / base_rate, memory / 1e9, memory / base_memory, 1 / rate / floor)
            print(f"| {name} | {cells[0]:.3f} | {' | '.join(f'{cell:.2f}' for cell in cells[1:])} |", flush=True)


if __name__ == "__main__":
    main()
