"""Write a model as ONNX, beside its processor."""

import json
from collections.abc import Sequence
from pathlib import Path

from focal_hub.atomic_writes import filling

from ..settings.arguments import ModelArguments
from .flags import CommandParser


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("export MODEL --output DIR", __doc__)
    parser.add_model(parses_text=False)
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--quantize", action="store_true", help="write the large matrices as int8, if the answers survive"
    )
    parser.add_argument("--one_pass", action="store_true", help="a language model reads the options once, as given")
    args = parser.parse_args(argv)
    with filling(args.output, last="config.json") as draft:
        from focal_hub.export import export_onnx

        from ..loading import load_model

        flags = ModelArguments(model_name_or_path=args.model, trust_remote_code=args.trust_remote_code)
        model, processor = load_model(flags, needs_head=True)
        if args.one_pass:
            model.config.rotate_options = False
        difference = export_onnx(model, processor, draft, int8=args.quantize)
    print(json.dumps({"file": str(args.output / "model.onnx"), "largest_difference_from_pytorch": difference}))
