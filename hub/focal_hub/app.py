"""The Gradio app: a passage, a question and options in, the answer and then its explanation out."""

import html
from collections.abc import Callable, Iterator
from importlib.resources import files
from string import ascii_uppercase
from time import monotonic
from typing import Any

import gradio

from modeling_focal.processing.choices import Choices
from modeling_focal.processing.question import Question

_EXAMPLES = {
    "Heights": [
        "Rosa is taller than Omar. Ben is taller than Helen. Omar is taller than Peter. Helen is taller than Ivan.",
        "Which must be true?",
        "Peter is taller than Rosa.\nBen is taller than Rosa.\nRosa is taller than Peter.\nRosa is taller than Ben.",
    ],
    "Rules": [
        "If Ann is late, Ben is angry. If Ben is angry, Emma is sad. Emma is not sad.",
        "Which must be true?",
        "Ann is late.\nAnn is not late.",
    ],
    "A statement to judge": [
        "Max is a baker. Bakers are poets. No poet is calm.",
        "True, false or unknown? Max is calm.",
        "True\nFalse\nUnknown",
    ],
}
_SECONDS_BETWEEN_UPDATES = 0.3

Stages = Callable[[Question], Iterator[tuple[Any, float]]]


def serve(stages: Stages, *, title: str, host: str, port: int | None) -> None:
    """Serve the app until the process is stopped.

    `stages` yields a question's `Explanations` as they grow, with the share that is done. The first has the answer.
    """

    # The visitors who have pressed Cancel. With Gradio's own `cancels`, a late update can undo the notice.
    cancelled: set[str | None] = set()

    def stop(request: gradio.Request) -> None:
        cancelled.add(request.session_hash)

    def respond(passage: str, asked: str, lines: str, request: gradio.Request) -> Iterator[tuple[Any, ...]]:
        cancelled.discard(request.session_hash)
        yield "", "", _progress("Reading the question", None), gradio.update(visible=True)
        answer, shown = "", 0.0
        try:
            for found, share in stages(_question(passage, asked, lines)):
                answer = _in_words(found.records[0])
                if request.session_hash in cancelled:
                    yield answer, "", "<p>Stopped before the evidence was measured.</p>", gradio.update(visible=False)
                    return
                if monotonic() > shown + _SECONDS_BETWEEN_UPDATES:
                    yield answer, "", _progress("Measuring the evidence", share), gradio.skip()
                    shown = monotonic()
        except ValueError as error:
            yield "", "", f'<p role="alert">{_as_text(f"Cannot answer: {error}")}</p>', gradio.update(visible=False)
        else:
            yield answer, found.to_frame(), "", gradio.update(visible=False)

    with gradio.Blocks(title=title, analytics_enabled=False) as app:
        gradio.HTML(f"<h1>{_as_text(title)}</h1>")
        first = next(iter(_EXAMPLES.values()))
        with gradio.Row():
            with gradio.Column():
                passage = gradio.Textbox(first[0], label="Passage", lines=4)
                asked = gradio.Textbox(first[1], label="Question", max_lines=1)
            options = gradio.Textbox(first[2], label="Options, one per line", lines=7, info="Shift and Enter submits.")
        inputs = [passage, asked, options]
        gradio.Examples(list(_EXAMPLES.values()), inputs, example_labels=list(_EXAMPLES), cache_examples=False)
        with gradio.Row():
            button, cancel = (
                gradio.Button("Answer and explain", variant="primary"),
                gradio.Button("Cancel", visible=False),
            )
        chosen, status = gradio.Textbox(label="Answer", interactive=False), gradio.HTML(elem_id="status")
        triggers, outputs = [button.click, *(box.submit for box in inputs)], [chosen, gradio.HTML(), status, cancel]
        gradio.on(triggers, respond, inputs, outputs, api_name="answer", show_progress="hidden")
        cancel.click(stop, queue=False, api_visibility="private")
    # The default theme would fetch its fonts from another host.
    theme = gradio.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"])
    head = f"<script>{files(__package__).joinpath('frame.js').read_text('utf-8')}</script>"
    try:
        app.launch(server_name=host, server_port=port, share=False, ssr_mode=False, theme=theme, head=head)
    except OSError as error:
        if "empty port" not in str(error):
            raise
        raise OSError(
            f"Port {port or 7860} of {host} is busy, or not this machine's. Choose another with --port."
        ) from error


def _question(passage: str, asked: str, lines: str) -> Question:
    options = [line.strip() for line in lines.split("\n") if line.strip()]
    options = Choices(options).without_prefixes(f"{passage}\n{asked}") if options else options
    return Question(id=1, context=passage.strip(), question=asked.strip(), options=options)


def _in_words(record: dict[str, Any]) -> str:
    label, best = record["label"], record["best"]
    if len(best) > 1:
        return f"A tie between {', '.join(ascii_uppercase[each] for each in best)} ({record['scores'][label]:.1%} each)"
    return f"{ascii_uppercase[label]}. {record['options'][label]} ({record['scores'][label]:.1%})"


def _progress(words: str, share: float | None) -> str:
    value = "" if share is None else f' value="{share:.2f}"'
    return f'<label role="status">{words} <progress{value} style="width:100%"></progress></label>'


def _as_text(text: str) -> str:
    """Escape text for Gradio's HTML, which also reads braces and dollars as templates."""
    return "".join(f"&#{ord(mark)};" if mark in "${}`" else mark for mark in html.escape(text))
