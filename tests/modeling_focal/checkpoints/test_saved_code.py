"""A checkpoint carries the code that its model needs, and no more."""

import json
import re

import pytest
from torch.testing import assert_close

from modeling_focal.architectures.registry import ARCHITECTURES
from tests.processes import WITHOUT_THE_PACKAGE, python
from tests.samples import HEIGHTS, as_row, batch_of, build, save_entailment_model

ANSWER_AND_SAVE_AGAIN = """
import json
from transformers import pipeline

scores = []
for folder in sys.argv[2:]:
    pipeline("multiple-choice", model=folder, trust_remote_code=True).save_pretrained(f"{folder}-again")
    scores.append(pipeline(model=f"{folder}-again", trust_remote_code=True)(json.loads(sys.argv[1]))["scores"])
print(json.dumps(scores))
"""


def saved(backbone, architecture, folder, **settings):
    model, processor = build(backbone, ARCHITECTURES[architecture], **settings)
    for part in (model, processor):
        part.save_pretrained(folder)
    return model(**batch_of(processor, HEIGHTS)).logits[0].softmax(0).tolist()


def code_in(folder):
    return {path.stem: path.read_text() for path in folder.glob("*.py")}


@pytest.mark.parametrize(
    ("architecture", "unneeded"),
    [
        ("plain", "text_|graphs_|chains_|.*(_focal|dagn|dependency|deberta|language)"),
        ("focal", ".*(dagn|dependency|plain|semantic_roles)"),
        ("dagn", "graphs__v|.*(_focal|dependency|plain)"),
    ],
)
def test_a_checkpoint_has_no_code_that_only_other_models_need(bert, architecture, unneeded, tmp_path):
    saved(bert, architecture, tmp_path)
    code = code_in(tmp_path)
    assert f"architectures__{architecture}__model" in code
    assert not [name for name in code if re.match(unneeded, name)]
    assert architecture != "plain" or sum(source.count("\n") for source in code.values()) <= 3900


def test_what_is_imported_on_demand_is_there_and_saving_again_copies_it(bert, encoders, tmp_path):
    nli = save_entailment_model("deberta-v2", tmp_path / "nli")
    expected = {
        "deberta": saved(nli, "plain", tmp_path / "deberta", option_encoding="shared"),
        "t5": saved(encoders("t5"), "plain", tmp_path / "t5"),
        "chains": saved(encoders("llama"), "focal", tmp_path / "chains", use_chains=True),
        "roles": saved(bert, "focal", tmp_path / "roles", graph_units="roles"),
    }
    script = WITHOUT_THE_PACKAGE + ANSWER_AND_SAVE_AGAIN
    found = python("-c", script, json.dumps(as_row(HEIGHTS)), *expected, cwd=tmp_path).stdout
    assert_close(json.loads(found), list(expected.values()), atol=1e-5, rtol=0)
    for name in expected:
        assert code_in(tmp_path / f"{name}-again") == code_in(tmp_path / name)
