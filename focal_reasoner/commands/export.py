"""Write a model as ONNX, beside its processor."""

import json
from collections.abc import Sequence
from pathlib import Path

from ..settings.arguments import ModelArguments
from .flags import CommandParser


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("export MODEL --output DIR", __doc__)
    parser.add_model(parses_text=False)
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--quantize", action="store_true", help="write the large matrices as int8, which is faster")
    args = parser.parse_args(argv)
    if args.output.exists() and any(args.output.iterdir()):
        raise FileExistsError(f"{args.output} is not empty. Choose another --output, or delete it.")
    from focal_hub.export import export_onnx

    from ..loading import load_model

    flags = ModelArguments(model_name_or_path=args.model, trust_remote_code=args.trust_remote_code)
    difference = export_onnx(*load_model(flags, needs_head=True), args.output, int8=args.quantize)
    print(json.dumps({"file": str(args.output / "model.onnx"), "largest_difference_from_pytorch": difference}))
