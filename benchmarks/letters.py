"""An untrained language model: its accuracy, its distance from a direct call, and what the options' order changes."""

import argparse
import json
from dataclasses import replace
from statistics import fmean
from string import ascii_uppercase
from typing import Any

import torch
from peers import prompt_of
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from data_collators import Question, load_questions
from focal_reasoner.loading import load_trained
from modeling_focal import MultipleChoicePipeline


@torch.no_grad()
def direct_scores(name: str, questions: list[Question]) -> list[list[float]]:
    """Score questions with stock transformers alone."""
    config, tokenizer = AutoConfig.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    auto = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    model, scores = auto.from_pretrained(name, dtype="float32"), []
    start = {"decoder_input_ids": torch.tensor([[config.decoder_start_token_id]])} if config.is_encoder_decoder else {}
    for q in questions:
        letters, text = ascii_uppercase[: len(q.options)], prompt_of(q)
        inputs: Any = tokenizer(text)
        if tokenizer.chat_template:
            inputs = tokenizer.apply_chat_template([{"role": "user", "content": text}], add_generation_prompt=True)
        lead = "" if start or tokenizer.chat_template else " "
        ids = [tokenizer.encode(lead + letter, add_special_tokens=False)[0] for letter in letters]
        scores.append(model(torch.tensor([inputs["input_ids"]]), **start).logits[0, -1, ids].softmax(0).tolist())
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="such as google/flan-t5-base")
    parser.add_argument("file", help="labelled questions, each with a passage")
    parser.add_argument("--questions", type=int, help="take the first so many")
    args = parser.parse_args()
    questions = load_questions(args.file)[: args.questions]
    model, processor = load_trained(args.model, dtype="float32")
    pipe = MultipleChoicePipeline(model, processor=processor)
    answers, turned = pipe(questions), pipe([replace(q, options=q.options[::-1]) for q in questions])
    reversed_labels = [len(answer["scores"]) - 1 - answer["label"] for answer in turned]
    pairs = zip(answers, direct_scores(args.model, questions[:20]), strict=False)
    figures = {
        "questions": len(questions),
        "accuracy": fmean(a["label"] == q.label for a, q in zip(answers, questions, strict=True)),
        "accuracy_reversed": fmean(label == q.label for label, q in zip(reversed_labels, questions, strict=True)),
        "changed_by_reversing": fmean(a["label"] != label for a, label in zip(answers, reversed_labels, strict=True)),
        "largest_difference": max(
            abs(a - b) for ours, direct in pairs for a, b in zip(ours["scores"], direct, strict=True)
        ),
    }
    print(json.dumps({"model": args.model, **figures}))


if __name__ == "__main__":
    main()
