"""How often a compiled backbone compiles over an epoch, and how many tokens of padding its packed rows cost.

The backbone is cut down to two narrow layers, since only the shapes of the batches matter here.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import torch
from contenders import BATCH_SIZE, MAX_LENGTH, chunks
from transformers import AutoConfig

from data_collators import DataCollatorForFocal, Question, load_questions
from modeling_focal import FocalProcessor, PlainEncoderConfig, PlainEncoderForMultipleChoice
from modeling_focal.base.sizes import OWN_SEGMENTS, question_lengths

ENCODERS = ["google-bert/bert-base-uncased", "FacebookAI/roberta-base", "cross-encoder/nli-deberta-v3-small"]
NARROW = {"hidden_size": 4, "intermediate_size": 4, "num_attention_heads": 1, "num_hidden_layers": 2}


def count(questions: Sequence[Question], encoder: str, encoding: str) -> str:
    graphs, seen, real = [], [], 0

    def counting_backend(graph: torch.fx.GraphModule, _: Any) -> Callable[..., Any]:
        graphs.append(graph)
        return graph.forward

    config = PlainEncoderConfig(encoder_config=AutoConfig.from_pretrained(encoder, **NARROW), option_encoding=encoding)
    processor = FocalProcessor.from_encoder_pretrained(encoder, config=config, max_seq_length=MAX_LENGTH)
    model, collator = PlainEncoderForMultipleChoice(config).train(), DataCollatorForFocal(processor, with_sizes=True)
    torch.compiler.reset()
    model.compile(backend=counting_backend, fullgraph=True)
    model.get_input_embeddings().register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].numel()))
    for part in chunks(questions, BATCH_SIZE):
        batch = collator(processor.features(part))
        model(**batch)
        lengths = batch["sizes"].segment_lengths
        real += sum(question_lengths(lengths, OWN_SEGMENTS)) if encoding == "shared" else lengths.sum()
    return f"{encoder}, {encoding}: {len(graphs)} compilations, {sum(seen) / real - 1:.1%} more tokens"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="questions, such as ReClor's train.json")
    parser.add_argument("--encoders", nargs="+", default=ENCODERS)
    args = parser.parse_args()
    questions = load_questions(args.file)
    random.Random(0).shuffle(questions)
    for encoder, encoding in product(args.encoders, ("shared", "separate")):
        print(count(questions, encoder, encoding), flush=True)


if __name__ == "__main__":
    main()
