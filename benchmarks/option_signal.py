"""How far apart an encoder puts a question's options, without dropout and with it, under each plain pooling."""

import argparse
import json

import torch

from data_collators import DataCollatorForFocal, featurize, load_questions
from modeling_focal import FocalProcessor, PlainEncoderForMultipleChoice


@torch.no_grad()
def spread(model: PlainEncoderForMultipleChoice, batch: dict[str, torch.Tensor]) -> float:
    """Measure the standard deviation of a question's pooled vectors, as a distance. The option counts must be equal."""
    pooled: list[torch.Tensor] = []
    with model.head.get_submodule("dropout").register_forward_pre_hook(lambda _, inputs: pooled.extend(inputs)):
        model(**batch)
    return pooled[0].var(1).sum(-1).mean().sqrt().item()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="an encoder, or a checkpoint")
    parser.add_argument("file", help="questions, of which 8 are taken at even steps")
    args = parser.parse_args()
    questions = load_questions(args.file)
    questions = questions[:: max(1, len(questions) // 8)][:8]
    for pooling in ("first", "mean"):
        torch.manual_seed(0)
        model = PlainEncoderForMultipleChoice.from_encoder_pretrained(
            args.model, option_encoding="shared", pooling=pooling
        )
        processor = FocalProcessor.from_encoder_pretrained(args.model, config=model.config)
        batch = DataCollatorForFocal(processor)(list(featurize(questions, processor)))
        figures = {"without dropout": spread(model.eval(), batch), "with dropout": spread(model.train(), batch)}
        print(json.dumps({"pooling": pooling, **figures}))


if __name__ == "__main__":
    main()
