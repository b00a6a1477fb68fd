"""How often models with chains answer right, and how often a right answer's chain is exactly the gold proof."""

import argparse
import json
from statistics import fmean

from data_collators import Question, load_questions
from focal_reasoner.loading import load_trained
from focal_reasoner.settings.recipes import parse_settings
from focal_reasoner.training.splits import load_splits
from modeling_focal import MultipleChoicePipeline


def gold_proof(question: Question) -> set[str]:
    """Give a puzzle's proof, or those sentences of PrOntoQA's explanation that its passage states."""
    if "proof" in question.columns:
        return {question.context[start:end] for start, end in question.columns["proof"]}
    return {sentence for sentence in question.columns["explanation"] if f" {sentence} " in f" {question.context} "}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="folders that `train` saved")
    parser.add_argument("--file", help="PrOntoQA's questions; the default is the demo's held-out puzzles")
    args = parser.parse_args()
    if args.file:
        questions = load_questions(args.file)
    else:  # The size of the training split changes no other.
        questions = load_splits(parse_settings(["demo", "--puzzle_train_size=1"]))["validation"].questions
    for name in args.models:
        model, processor = load_trained(name)
        answers = zip(questions, MultipleChoicePipeline(model, processor=processor)(questions), strict=True)
        right = [(question, answer) for question, answer in answers if answer["label"] == question.label]
        exact = [{q.context[start:end] for start, end in a["chain"]} == gold_proof(q) for q, a in right if "chain" in a]
        figures = {"accuracy": len(right) / len(questions), "gold_proof": fmean(exact) if exact else None}
        print(json.dumps({"model": name, **figures}), flush=True)


if __name__ == "__main__":
    main()
