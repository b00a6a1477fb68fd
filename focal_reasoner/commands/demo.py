"""Serve an app that answers and explains a typed question."""

from collections.abc import Sequence

from .flags import CommandParser, loading_flags


def run(argv: Sequence[str]) -> None:
    parser = CommandParser("demo MODEL", __doc__)
    parser.add_model()
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the app to other machines")
    parser.add_argument("--port", type=int, help="the default is the first free one from 7860")
    args = parser.parse_args(argv)
    try:
        from focal_hub.app import serve
    except ImportError as error:
        raise ImportError(f"The app needs the `demo` extra ({error}). Install it with `pip install gradio`.") from error

    from ..explain.evidence import measure
    from ..explain.page import Explanations, title_of
    from ..loading import load_trained

    model, processor = load_trained(args.model, **loading_flags(args))
    title = title_of(model)
    serve(
        lambda asked: ((Explanations(title, [record]), share) for record, share in measure(model, processor, asked)),
        title=title,
        host=args.host,
        port=args.port,
    )
