"""What each of our patches inside another library saves, in CPU time on one thread.

A patch has to save 3% of its job's time or memory to stay. Each job runs with the patch and without it in turn.
"""

import argparse
import json
import os
import resource
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from statistics import median
from time import process_time
from typing import Any
from unittest.mock import patch

import spacy
import torch
from contenders import Ours, OursListed, encoder_config, score
from timing import alone
from transformers.models.t5.modeling_t5 import T5Attention

from data_collators import Question, load_questions
from modeling_focal.backbones import block_attention, dropout
from modeling_focal.backbones.t5_attention import OneQueryAttention
from modeling_focal.processing.memory import CACHES, MemoryTrimmer
from modeling_focal.text.parsing import load_parser


def saving(work: Callable[[], Any], unpatched: Callable[[], AbstractContextManager[Any]], rounds: int) -> Any:
    """Time some work as it is, and inside the context that takes the patch away."""
    seconds: dict[str, list[float]] = {"patched": [], "stock": []}
    work()
    for _ in range(rounds):
        for name, context in (("patched", nullcontext), ("stock", unpatched)):
            with context():
                start = process_time()
                work()
                seconds[name].append(process_time() - start)
    savings = sorted(round(1 - ours / stock, 3) for ours, stock in zip(*seconds.values(), strict=True))
    medians = {f"{name}_seconds": round(median(each), 3) for name, each in seconds.items()}
    return medians | {"saves": median(savings), "range": [savings[0], savings[-1]]}


def numpy_dropout(questions: Sequence[Question], args: argparse.Namespace) -> Any:
    """Time the forward and backward pass of Focal Reasoner on 4 questions."""
    entrant = Ours("focal", "shared", args.encoder)
    model, features = entrant.model(), entrant.processor().features(questions[:4])
    [[batch]] = entrant.steps(features, encoder_config(args.encoder).pad_token_id)

    @contextmanager
    def with_torchs_masks() -> Iterator[None]:
        with ExitStack() as stack:
            for module in (dropout, block_attention):
                stack.enter_context(patch.object(module, "is_slow_to_drop", lambda *_: False))
            yield

    labels = torch.zeros(len(features), dtype=torch.long)
    return saving(lambda: model(**batch | {"labels": labels}).loss.backward(), with_torchs_masks, args.rounds)


def one_query_attention(questions: Sequence[Question], args: argparse.Namespace) -> Any:
    """Time an untrained T5's answers to 2 questions, from their features."""
    entrant = OursListed("plain", "listed", args.t5)
    model = entrant.model()
    steps = list(entrant.steps(entrant.processor().features(questions[:2]), encoder_config(args.t5).pad_token_id))
    return saving(
        lambda: score(model, iter(steps)),
        lambda: patch.object(OneQueryAttention, "forward", T5Attention.forward),
        args.rounds,
    )


def remembering_matcher(questions: Sequence[Question], args: argparse.Namespace) -> Any:
    """Time the way from text to features for 50 questions. The matcher remembers only the 50 before them."""
    processor = Ours("focal", "shared", args.encoder).processor()
    processor.features(questions[:50])
    ruler: Any = load_parser("en_core_web_sm", entities=False).nlp.get_pipe("attribute_ruler")
    stock: Any = spacy.load("en_core_web_sm", vocab=ruler.vocab).get_pipe("attribute_ruler")
    known = dict(ruler.matcher.known)
    assert known

    def work() -> None:
        if ruler.matcher is not stock.matcher:
            ruler.matcher.known = dict(known)
        processor.features(questions[50:100])

    return saving(work, lambda: patch.object(ruler, "matcher", stock.matcher), args.rounds)


def gelu_without_onednn(questions: Sequence[Question], args: argparse.Namespace) -> Any:
    """Measure the pipeline's peak memory and time on 200 questions, two at a time, each way in a process of its own."""
    ways = {"patched": True, "stock": False}
    return {name: alone(_answer, questions[:200], args.encoder, is_on, device="cpu") for name, is_on in ways.items()}


def _answer(questions: Sequence[Question], encoder: str, is_patched: bool) -> dict[str, float]:
    torch.set_num_threads(1)
    for name in CACHES:
        os.environ.pop(name, None)
    entrant = Ours("plain", "shared", encoder)
    pipe, start = entrant.text_predictor(entrant.model().eval()), process_time()
    with nullcontext() if is_patched else patch.object(MemoryTrimmer, "answering", lambda *_: nullcontext()):
        pipe(questions, batch_size=2)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"seconds": round(process_time() - start, 2), "peak_megabytes": peak // 10**6}


JOBS = {job.__name__: job for job in (numpy_dropout, one_query_attention, remembering_matcher, gelu_without_onednn)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="the questions, such as ReClor's val.json")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--t5", default="google/flan-t5-base")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    torch.set_num_threads(1)
    questions = load_questions(args.file)
    for name in args.jobs:
        print(json.dumps({"patch": name, **JOBS[name](questions, args)}), flush=True)


if __name__ == "__main__":
    main()
