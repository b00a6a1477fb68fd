"""Serve an app that answers and explains a typed question."""

from collections.abc import Sequence
from dataclasses import replace

from .answering_flags import add_prover_flags, take_proving
from .flags import CommandParser, loading_flags


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("demo MODEL", __doc__)
    parser.add_model()
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the app to other machines")
    parser.add_argument("--port", type=int, help="the default is the first free one from 7860")
    add_prover_flags(parser)
    args = parser.parse_args(argv)
    proving = take_proving(parser, args)
    try:
        from focal_hub.app import serve
    except ImportError as error:
        raise ImportError(f"The app needs the `demo` extra ({error}). Install it with `pip install gradio`.") from error

    from ..explain.explainer import Explainer
    from ..loading import load_trained

    model, processor = load_trained(args.model, **loading_flags(args))
    explainer = Explainer(model, processor, proving)
    empty = explainer.page([])
    serve(
        lambda asked: ((replace(empty, records=[record]), share) for record, share in explainer.stages(asked)),
        model_name=empty.title,
        about=empty.about,
        proves=proving is not None,
        option_count=processor.option_count,
        host=args.host,
        port=args.port,
    )
