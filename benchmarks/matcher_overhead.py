"""How much CPU time the prover and its matcher add to `predict`.

`predict` runs the model and the prover one after the other, so each is timed alone, loading included. The prover gets
every question. The model gets a sample, and its time is scaled up to the file.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch

from data_collators import Question, load_questions
from focal_logic import DEFAULT_MATCHER, Prover
from focal_reasoner.loading import load_trained
from modeling_focal import MultipleChoicePipeline


def time_the_model(name: str, questions: Sequence[Question], every: int) -> dict[str, Any]:
    started = time.process_time()
    model, processor = load_trained(name)
    loaded = time.process_time()
    sample = MultipleChoicePipeline(model, processor=processor)(questions[::every])
    each = (time.process_time() - loaded) / len(sample)
    return {"sample": len(sample), "seconds_each": each, "seconds": loaded - started + each * len(questions)}


def time_the_prover(matcher: str, questions: Sequence[Question]) -> dict[str, Any]:
    started = time.process_time()
    bases = Counter(result.basis or "open" for result in Prover(matcher=matcher).prove_all(questions))
    return {"seconds": time.process_time() - started, "bases": bases}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="the questions, such as ReClor's val.json")
    parser.add_argument("--model", default="google/flan-t5-base")
    parser.add_argument("--matcher", default=DEFAULT_MATCHER)
    parser.add_argument("--every", type=int, default=10, help="the model is timed on every so-many-th question")
    args = parser.parse_args()
    torch.set_num_threads(1)
    questions = load_questions(args.file)
    # The parser is loaded once per process. The run with the matcher pays for that, so it is not flattered.
    matched, literal = (time_the_prover(matcher, questions) for matcher in (args.matcher, "none"))
    model = time_the_model(args.model, questions, args.every)
    figures = {
        "questions": len(questions),
        "model": model,
        "prover_without_matcher": literal,
        "prover_with_matcher": matched,
        "matcher_adds": (matched["seconds"] - literal["seconds"]) / (model["seconds"] + literal["seconds"]),
        "prover_and_matcher_add": matched["seconds"] / model["seconds"],
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
