import json

import onnxruntime
import pytest
import torch
from torch.testing import assert_close
from transformers import AutoProcessor

from modeling_focal import FocalReasonerForMultipleChoice, PlainEncoderForMultipleChoice
from tests.samples import CLERK, FERRY, HEIGHTS, NO_FACTS, QUESTIONS, RULES, batch_of, build

SHARED_WITH_MARKS = {"option_encoding": "shared", "reach_hops": 3, "use_chains": True, "max_chain_steps": 3}


@pytest.mark.parametrize(
    ("model_type", "model_class", "settings", "batches"),
    [
        ("bert", FocalReasonerForMultipleChoice, SHARED_WITH_MARKS, [QUESTIONS, [NO_FACTS], [CLERK, RULES]]),
        ("roberta", FocalReasonerForMultipleChoice, {"option_interaction": "concat"}, [[HEIGHTS, FERRY], [FERRY]]),
        ("distilbert", PlainEncoderForMultipleChoice, {"pooling": "mean"}, [QUESTIONS, [CLERK]]),
    ],
    ids=["focal shared", "focal separate concat", "plain mean"],
)
def test_onnx_equals_pytorch_on_other_shapes(command, encoders, tmp_path, model_type, model_class, settings, batches):
    model, processor = build(encoders(model_type), model_class, **settings)
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    report = json.loads(command("export", tmp_path, "--output", tmp_path / "onnx"))
    session = onnxruntime.InferenceSession(report["file"])
    for questions in batches:
        batch = batch_of(AutoProcessor.from_pretrained(tmp_path / "onnx"), *questions)
        (logits,) = session.run(None, {each.name: batch[each.name].numpy() for each in session.get_inputs()})
        assert_close(torch.from_numpy(logits), model(**batch).logits, atol=1e-4, rtol=1e-4)


def test_export_overwrites_nothing(command, trained):
    with pytest.raises(SystemExit, match="is not empty"):
        command("export", trained, "--output", trained)


def test_a_language_model_is_refused_in_one_line(command, encoders, tmp_path):
    with pytest.raises(SystemExit, match="takes models on encoders"):
        command("export", encoders("t5"), "--output", tmp_path)
