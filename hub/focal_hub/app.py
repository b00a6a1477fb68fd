"""The Gradio app: a passage, a question and options in, the answer and its explanation out."""

import html
from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

import gradio

from modeling_focal.processing_question import Question

_EXAMPLE = (
    "Rosa is taller than Omar. Ben is taller than Helen. Omar is taller than Peter. Helen is taller than Ivan.",
    "Which must be true?",
    "Peter is taller than Rosa.\nBen is taller than Rosa.\nRosa is taller than Peter.\nRosa is taller than Ben.",
)


def serve(explain: Callable[[Question], Any], *, title: str, host: str, port: int | None) -> None:
    """Serve the app until the process is stopped. `explain` gives a question's `Explanations`."""

    def respond(passage: str, asked: str, lines: str) -> tuple[str, str]:
        options = [line.strip() for line in lines.split("\n") if line.strip()]
        try:
            found = explain(Question(id=1, context=passage.strip(), question=asked.strip(), options=options))
        except ValueError as error:  # Gradio shows this message as HTML.
            raise gradio.Error(html.escape(f"Cannot answer: {error}"), print_exception=False) from error
        scores = found.records[0]["scores"]
        best = scores.index(max(scores))
        return f"{ascii_uppercase[best]}. {options[best]} ({scores[best]:.1%})", found.to_frame()

    with gradio.Blocks(title=title, analytics_enabled=False) as app:
        gradio.Markdown(f"# {title}")
        with gradio.Row():
            with gradio.Column():
                passage = gradio.Textbox(_EXAMPLE[0], label="Passage", lines=4)
                asked = gradio.Textbox(_EXAMPLE[1], label="Question")
            with gradio.Column():
                options = gradio.Textbox(_EXAMPLE[2], label="Options, one per line", lines=4)
                chosen = gradio.Textbox(label="Answer", interactive=False)
        button = gradio.Button("Answer and explain", variant="primary")
        button.click(respond, [passage, asked, options], [chosen, gradio.HTML()], api_name="answer")
    # The default theme would fetch its fonts from another host.
    theme = gradio.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"])
    app.launch(server_name=host, server_port=port, share=False, ssr_mode=False, theme=theme)
