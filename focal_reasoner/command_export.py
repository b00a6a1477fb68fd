"""`focal-reasoner export MODEL --output DIR`: the model as ONNX, beside its processor."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from focal_hub.export import export_onnx

from .arguments import ModelArguments
from .models import load_model


def run(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="focal-reasoner export", description=__doc__)
    parser.add_argument("model", help="a folder that `train` saved, or its id on the Hub")
    parser.add_argument("--output", type=Path, required=True, help="a new or empty folder")
    args = parser.parse_args(argv)
    if args.output.exists() and any(args.output.iterdir()):
        raise FileExistsError(f"{args.output} is not empty. Choose another --output, or delete it.")
    model, processor = load_model(ModelArguments(model_name_or_path=args.model), needs_head=True)
    difference = export_onnx(model, processor, args.output)
    print(json.dumps({"file": str(args.output / "model.onnx"), "largest_difference_from_pytorch": difference}))
