"""How fast graphs are built and read from the cache, and how `predict` grows with its file."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from transformers import AutoProcessor

from data_collators import featurize, load_questions


def command(*argv: object) -> str:
    """Measure the time and peak memory of `focal-reasoner ...`."""
    start = perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "focal_reasoner", *map(str, argv)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"focal-reasoner {argv[0]} failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return f"{perf_counter() - start:.2f} s, {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a checkpoint; a tiny one shows the data path's own cost")
    parser.add_argument("file", help="questions, such as ReClor's train.json")
    parser.add_argument("--copies", type=int, nargs="*", default=[1, 10], help="the file sizes to predict")
    parser.add_argument("--prove", default="false", help="whether `predict` runs the prover too")
    args = parser.parse_args()
    questions = load_questions(args.file)
    with TemporaryDirectory() as folder:
        # These go first: on Linux, a child's peak memory is never less than this process's so far.
        for copies in args.copies:
            path = Path(folder, "questions.jsonl")
            with path.open("w") as file:
                for copy in range(copies):  # No two passages are the same, so that none is parsed for another.
                    for q in questions:
                        row = {"context": f"{q.context} ({copy})", "question": q.question, "options": q.options}
                        print(json.dumps(row), file=file)
            figures = command("predict", args.model, path, "--prove", args.prove)
            print(f"predict, {copies * len(questions)} questions: {figures}", flush=True)
        processor = AutoProcessor.from_pretrained(args.model)
        featurize(questions[:1], processor, cache_dir=folder)  # Loads spaCy.
        for source in ("text", "the cache"):
            start = perf_counter()
            featurize(questions, processor, cache_dir=folder)
            print(f"features from {source}: {len(questions) / (perf_counter() - start):.1f} questions/s", flush=True)
    print(f"--help: {command('--help').split(',')[0]}")


if __name__ == "__main__":
    main()
