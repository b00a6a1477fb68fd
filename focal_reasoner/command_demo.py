"""`focal-reasoner demo MODEL`: an app that answers and explains a typed question."""

import argparse
from collections.abc import Sequence

from data_collators import Question

from .explain import explain
from .models import load_trained


def run(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="focal-reasoner demo", description=__doc__)
    parser.add_argument("model", help="a folder that `train` saved, or its id on the Hub")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the app to other machines")
    parser.add_argument("--port", type=int, help="the default is the first free one from 7860")
    parser.add_argument("--spacy_model", help="a spaCy package or folder, if the checkpoint's own has moved")
    args = parser.parse_args(argv)
    try:
        from focal_hub.app import serve
    except ImportError as error:
        raise ImportError(f"The app needs the `demo` extra ({error}). Install it with `pip install gradio`.") from error

    model, processor = load_trained(args.model, spacy_model=args.spacy_model)

    def answer(question: Question) -> tuple[list[float], str]:
        explanations = explain(model, question, processor=processor)
        return explanations.records[0]["scores"], explanations._repr_html_()

    serve(answer, title=model.config.title, host=args.host, port=args.port)
