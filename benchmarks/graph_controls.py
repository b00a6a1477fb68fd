"""What a trained Focal Reasoner's graph is worth: its answers with its graphs, with shuffled edges, and with no facts.

Each of the three gets a folder of predictions, which `focal-reasoner compare` reads. The backbone runs once for all.
"""

import argparse
import random
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from focal_questions.question import Question
from focal_questions.reading.questions import read_set
from focal_questions.reading.settings import ReadingOptions
from focal_reasoner.explain.scoring import Scorer
from focal_reasoner.runs.predictions import write_predictions
from modeling_focal import FocalProcessor, FocalReasonerForMultipleChoice
from modeling_focal.graphs.v1.supergraph import with_shuffled_edges
from modeling_focal.processing.features import view_features
from modeling_focal.processing.ties import best_options

NAMES = ("focal", "shuffled-edges", "no-facts")


def three_scores(model: Any, processor: FocalProcessor, question: Question) -> list[list[float]]:
    """Give the options' probabilities under each of `NAMES`."""
    (views, _), graphs = next(processor.views([question])), next(processor.graphs([question]))
    generator = random.Random(ascii(question.context))
    shuffled = [with_shuffled_edges(graph, generator) for graph in graphs]
    empty = [graph.keeping([False] * len(graph.nodes)) for graph in graphs]
    scorer = Scorer(model, view_features(views, graphs), processor.tokenizer.pad_token_id)
    controls = scorer.with_graphs(view_features(views, each) for each in (shuffled, empty))
    return [scores.exp().tolist() for scores in (scorer.whole, *controls)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a checkpoint of Focal Reasoner without chains")
    parser.add_argument("file", type=Path, help="labelled questions")
    parser.add_argument("output", type=Path, help="the folder for the three folders")
    parser.add_argument("--bf16", action="store_true", help="run under autocast, as training with --bf16 does")
    args = parser.parse_args()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = FocalReasonerForMultipleChoice.from_pretrained(args.model).to(device)
    processor, found = FocalProcessor.from_pretrained(args.model), read_set(args.file, ReadingOptions())
    with torch.no_grad(), torch.autocast(device, torch.bfloat16, enabled=args.bf16):
        rows = [three_scores(model, processor, question) for question in tqdm(found.questions)]
    for number, name in enumerate(NAMES):
        (args.output / name).mkdir(parents=True, exist_ok=True)
        write_predictions(args.output / name / "eval_predictions.jsonl", found, [row[number] for row in rows])
        changed = sum(best_options(row[number]) != best_options(row[0]) for row in rows)
        largest = max(abs(a - b) for row in rows for a, b in zip(row[number], row[0], strict=True))
        print(f"{name}: {changed} of {len(rows)} answers change, and no probability by more than {largest:.3f}")


if __name__ == "__main__":
    main()
