"""An untrained language model: its distance from a direct call, and what the options' order and rotations change."""

import argparse
import json
import time
from dataclasses import replace
from statistics import fmean
from typing import Any

import torch
from peers import prompt_of
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from data_collators import Question, load_questions
from focal_reasoner.loading import load_trained
from modeling_focal import MultipleChoicePipeline


@torch.no_grad()
def direct_scores(name: str, questions: list[Question], lead: list[int], letters: list[int]) -> list[list[float]]:
    """Score questions in one pass with stock transformers alone, after the reply's first tokens `lead`."""
    config, tokenizer = AutoConfig.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    auto = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    model, scores = auto.from_pretrained(name, dtype="float32", use_kernels=False), []
    for question in questions:
        encoded: Any = tokenizer(text := prompt_of(question))
        if tokenizer.chat_template:
            encoded = tokenizer.apply_chat_template([{"role": "user", "content": text}], add_generation_prompt=True)
        inputs = {"input_ids": encoded["input_ids"] + lead}
        if config.is_encoder_decoder:
            inputs = {"input_ids": encoded["input_ids"], "decoder_input_ids": [config.decoder_start_token_id, *lead]}
        logits = model(**{name: torch.tensor([ids]) for name, ids in inputs.items()}).logits
        scores.append(logits[0, -1, letters[: len(question.options)]].softmax(0).tolist())
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="such as google/flan-t5-base")
    parser.add_argument("file", help="questions, each with a passage")
    parser.add_argument("--questions", type=int, default=20, help="take the first so many")
    args = parser.parse_args()
    questions = load_questions(args.file)[: args.questions]
    model, processor = load_trained(args.model, dtype="float32")
    pipe, config = MultipleChoicePipeline(model, processor=processor), model.config
    figures: dict[str, Any] = {"model": args.model, "questions": len(questions)}
    for name in ("rotated", "one_pass"):
        config.rotate_options, start = name == "rotated", time.process_time()
        answers, turned = pipe(questions), pipe([replace(q, options=q.options[::-1]) for q in questions])
        figures[name] = {
            "cpu_seconds_per_question": (time.process_time() - start) / (2 * len(questions)),
            "changed_by_reversing": fmean(a["answer"] != b["answer"] for a, b in zip(answers, turned, strict=True)),
        }
    direct = direct_scores(args.model, questions, config.answer_token_ids, config.letter_token_ids)
    figures["largest_difference"] = max(
        abs(a - b)
        for ours, theirs in zip(answers, direct, strict=True)
        for a, b in zip(ours["scores"], theirs, strict=True)
    )
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
