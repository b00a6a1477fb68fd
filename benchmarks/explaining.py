"""The time and memory that one very large question takes to explain: 4,900 characters, with 26 options."""

import argparse
import json
import random
import resource
from time import perf_counter

from data_collators import Question
from focal_reasoner.explain import explain
from modeling_focal import FocalProcessor
from modeling_focal.architectures.registry import ARCHITECTURES

NAMES = "Ann Ben Carla Dev Emma Finn Gita Hugo Ida Jon Kim Lena".split()
VERBS = ("is taller than", "trusts", "sent a letter to", "does not work with", "lives next to")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--architecture", choices=ARCHITECTURES, default="focal")
    parser.add_argument("--option_encoding", choices=["separate", "shared"], default="shared")
    args, draw = parser.parse_args(), random.Random(0)
    sentences = [f" {draw.choice(VERBS)} ".join(draw.sample(NAMES, 2)) + "." for _ in range(300)]
    question = Question(context=" ".join(sentences[26:])[:4900], question="Which is true?", options=sentences[:26])
    model = ARCHITECTURES[args.architecture].from_encoder_pretrained(args.encoder, option_encoding=args.option_encoding)
    processor = FocalProcessor.from_encoder_pretrained(args.encoder, config=model.config)
    start = perf_counter()
    explain(model, question, processor=processor, prove=False).to_html()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(json.dumps(vars(args) | {"seconds": round(perf_counter() - start, 1), "peak_gb": round(peak, 1)}))


if __name__ == "__main__":
    main()
