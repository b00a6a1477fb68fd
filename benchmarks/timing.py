"""One timed pass of one contender: its training or its prediction."""

import gc
import multiprocessing
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import torch
from contenders import BATCH_SIZE, Features, Ours, OursInt8, OursListed, encoder_config, on_device, score
from peers import Stock, StockBf16, StockInt8, StockListed
from transformers.utils import logging

from data_collators import Question
from modeling_focal.base.backbone_families import backbone_family

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
BASELINE, COMPILED = "stock, longest", ", compiled"


def contender(name: str, encoder: str, exports: Path = Path()) -> Ours:
    """Make the contender with a name such as `focal, shared`. An int8 one keeps its files under `exports`."""
    head, variant = name.removesuffix(COMPILED).split(", ")
    is_listed = backbone_family(encoder_config(encoder)).is_language_model
    if head != "stock":
        if variant == "int8":
            return OursInt8(head, "shared", encoder, exports / head)
        return (OursListed if is_listed else Ours)(head, variant, encoder)
    if variant == "int8":
        return StockInt8("plain", "separate", encoder, variant, exports / head)
    return (StockListed if is_listed else StockBf16 if variant == "bf16" else Stock)(
        "plain", "separate", encoder, variant
    )


@dataclass(frozen=True)
class Job:
    entrant: Ours
    device: str
    dtype: torch.dtype
    features: Features
    questions: list[Question]  # Empty where prediction starts from the stored features.
    row_layout: str
    profiles: bool = False
    compile_mode: str | None = None  # None runs eagerly.

    def model(self) -> Any:
        torch.manual_seed(0)
        with torch.device(self.device):
            model = self.entrant.model()
        model.config.row_layout = self.row_layout
        model = model.to(self.device)
        if self.compile_mode is not None:
            torch.compiler.reset()
            model.compile(mode=None if self.compile_mode == "default" else self.compile_mode, dynamic=True)
        return model

    def autocast(self) -> torch.autocast:
        dtype = torch.bfloat16 if isinstance(self.entrant, StockBf16) else self.dtype
        return torch.autocast(self.device, dtype, enabled=dtype != torch.float32)


class Timed(NamedTuple):
    rate: float  # Questions a second.
    peak_bytes: float
    warm_up_seconds: float  # They include compiling.


def training(job: Job) -> Timed:
    model = job.model().train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5, fused=True)
    padding = encoder_config(job.entrant.encoder).pad_token_id

    def train(features: Features) -> None:
        for step in job.entrant.steps(features, padding):
            for batch in step:
                with job.autocast():
                    loss = model(**on_device(batch, model)).loss
                (loss / len(step)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()

    return _measure(train, job.features, job)


def prediction(job: Job) -> Timed:
    model, padding = job.model().eval(), encoder_config(job.entrant.encoder).pad_token_id
    with job.autocast():
        if job.questions:
            return _measure(job.entrant.text_predictor(model), job.questions, job)
        return _measure(lambda features: score(model, job.entrant.steps(features, padding)), job.features, job)


def _measure(work: Callable[[Any], Any], inputs: Any, job: Job) -> Timed:
    """Time some work, after a warm-up that loads the kernels and fills the optimiser."""
    start = perf_counter()
    work(inputs if job.device != "cpu" else inputs[: BATCH_SIZE if job.compile_mode else 1])
    warm_up = perf_counter() - start
    with torch.profiler.profile() if job.profiles else nullcontext() as profile:
        torch.get_device_module(job.device).synchronize()
        start = perf_counter()
        work(inputs)
        torch.get_device_module(job.device).synchronize()
        seconds = perf_counter() - start
    if profile:
        shares = {event.key: event.self_cpu_time_total / 1e6 / seconds for event in profile.key_averages()}
        largest = sorted(shares, key=lambda name: -shares[name])[:12]
        print(", ".join(f"{name} {shares[name]:.1%}" for name in largest), f"; all {sum(shares.values()):.1%}")
    if job.device != "cpu":
        return Timed(len(inputs) / seconds, torch.cuda.max_memory_allocated(), warm_up)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Timed(len(inputs) / seconds, peak, warm_up)


def alone(task: Callable[..., Any], *arguments: Any, device: str) -> Any:
    """Run a task such that its peak memory is its own."""
    if device == "cuda":
        gc.collect()
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
        return task(*arguments)
    # A spawned process would start with this one's peak. The server's children start with its imports alone.
    context = multiprocessing.get_context("forkserver")
    with ProcessPoolExecutor(1, context, initializer=_quieten) as pool:
        return pool.submit(task, *arguments).result()


def _quieten() -> None:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
