"""The Gradio app: a passage, a question and options in, the answer and then its explanation out."""

from importlib.resources import files
from typing import Any

import gradio

from .replies import Replies, Stages, as_text

_TITLE = "Focal Reasoner"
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
    "A schedule": [
        "A festival shows exactly five films, Aurora, Breakwater, Cinder, Drift and Ember, one at a time. Cinder is "
        "shown immediately before Ember. Aurora is shown earlier than Drift. Breakwater is shown either first or "
        "last. If Drift is shown second, Breakwater is shown first.",
        "Which one of the following could be true?",
        "Ember is shown first.\nDrift is shown second.\nAurora is shown last.\nCinder is shown second.",
    ],
    "A statement to judge": [
        "Max is a baker. Bakers are poets. No poet is calm.",
        "True, false or unknown? Max is calm.",
        "True\nFalse\nUnknown",
    ],
    "One to guess": [
        "Ice cream sells best on the days when most people get sunburnt. So ice cream causes sunburn.",
        "Which most weakens the argument?",
        "Sunny weather leads to both.\nIce cream is sold all year.",
    ],
}
_PROVES = (
    "The prover goes first. It can prove what must, could or cannot be true, and whether a statement is true, false or "
    "unknown, from rules (if, unless, or), groups (all, no, some), comparisons and logic puzzles. The model guesses "
    "the rest, such as what weakens an argument."
)
# By default, Gradio drops a question that is submitted while the last one is being answered.
_ANSWERING: dict[str, Any] = {"trigger_mode": "multiple", "concurrency_limit": 8, "show_progress": "hidden"}
# Gradio changes its theme by loading the page again, so the boxes are kept for as long as the tab is open.
_KEEP = "(...boxes) => { sessionStorage.setItem('question', JSON.stringify(boxes)); }"
_RESTORE = "(...boxes) => JSON.parse(sessionStorage.getItem('question')) ?? boxes"
_SHOW_THE_ANSWER = "() => { document.getElementById('result').scrollIntoView({ block: 'nearest' }); }"
_STYLE = """
#result { min-height: 200px; }
#result .html-container { padding: 0; }
#status [role=alert] { font-weight: 600; }
"""


def serve(
    stages: Stages, *, model_name: str, about: str, proves: bool, option_count: int | None, host: str, port: int | None
) -> None:
    """Serve the app until the process is stopped.

    `model_name` names the model, `about` describes it, and `proves` says whether the prover runs. `stages` and
    `option_count` are as in `Replies`.
    """
    app = _build(Replies(stages, option_count), [f"The model is “{model_name}”. {about}", *[_PROVES] * proves])
    # The default theme would fetch its fonts from another host, and its white on orange is hard to read.
    theme = gradio.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    theme.set(button_primary_background_fill="*primary_700", body_text_color_subdued="*neutral_600")
    head = f"<script>{files(__package__).joinpath('frame.js').read_text('utf-8')}</script>"
    try:
        app.launch(
            server_name=host,
            server_port=port,
            share=False,
            ssr_mode=False,
            run_history=False,  # It would keep every explanation in the browser, which then hangs.
            theme=theme,
            css=_STYLE,
            head=head,
        )
    except OSError as error:
        if "empty port" not in str(error):
            raise
        raise OSError(
            f"Port {port or 7860} of {host} is busy, or not this machine's. Choose another with --port."
        ) from error


def _build(replies: Replies, paragraphs: list[str]) -> gradio.Blocks:
    with gradio.Blocks(title=_TITLE, analytics_enabled=False) as app:
        words = "".join(f"<p>{as_text(paragraph)}</p>" for paragraph in paragraphs)
        gradio.HTML(f'<h1>{_TITLE}</h1><div style="overflow-wrap:anywhere">{words}</div>', padding=False)
        first = next(iter(_EXAMPLES.values()))
        with gradio.Row():
            with gradio.Column(min_width=240):
                passage = gradio.Textbox(first[0], label="Passage", lines=4)
                # With one line to start from, Enter submits, and the box grows to show a long question.
                asked = gradio.Textbox(first[1], label="Question", lines=1, max_lines=8)
            options = gradio.Textbox(
                first[2], label="Options, one per line", lines=7, min_width=240, info="Shift and Enter submits."
            )
        inputs = [passage, asked, options]
        examples = gradio.Examples(
            list(_EXAMPLES.values()), inputs, example_labels=list(_EXAMPLES), cache_examples=False
        )
        with gradio.Row():
            button = gradio.Button("Answer and explain", variant="primary")
            cancel = gradio.Button("Cancel", visible=False)
        with gradio.Column(elem_id="result", min_width=0):
            chosen, status = gradio.Textbox(label="Answer", interactive=False), gradio.HTML(elem_id="status")
            outputs = [chosen, gradio.HTML(elem_id="explanation"), status, cancel]

        triggers = [button.click, *(box.submit for box in inputs)]
        gradio.on(triggers, replies.respond, inputs, outputs, api_name="answer", **_ANSWERING)
        gradio.on([*triggers, examples.dataset.click], js=_SHOW_THE_ANSWER, fn=None)
        examples.load_input_event.then(replies.respond, inputs, outputs, api_visibility="private", **_ANSWERING)
        cancel.click(replies.stop, queue=False, api_visibility="private")
        gradio.on([box.change for box in inputs], None, inputs, js=_KEEP)
        app.load(None, inputs, inputs, js=_RESTORE)
    return app
