"""Checkpoints that carry the code of release 2f501db keep their scores. with-code.tar.xz is never made again."""

import json
import tarfile
from pathlib import Path

import pytest
from torch.testing import assert_close

from tests.processes import WITHOUT_THE_PACKAGE, python
from tests.samples import HEIGHTS, as_row

ANSWER = """
import json, sys
from transformers import AutoModel, AutoProcessor, pipeline

question, found = json.loads(sys.argv[1]), []
for name in sys.argv[2:]:
    model, processor = (auto.from_pretrained(name, trust_remote_code=True) for auto in (AutoModel, AutoProcessor))
    found.append(model(**processor(**question, return_tensors="pt")).logits[0].softmax(0).tolist())
    found.append(pipeline("multiple-choice", model=name, trust_remote_code=True)(question)["scores"])
    if explain:
        is_built_in = "extension" not in model.config.auto_map["AutoModel"]
        ours = [auto.from_pretrained(name, trust_remote_code=not is_built_in) for auto in (AutoModel, AutoProcessor)]
        found.append(explain(ours[0], Question(**question), processor=ours[1]).records[0]["scores"])
        model.save_pretrained(f"{name}-again")
        processor.save_pretrained(f"{name}-again")
print(json.dumps(found))
"""
WITH_THE_PACKAGE = "from data_collators import Question\nfrom focal_reasoner.explain import explain"


def test_they_answer_beside_this_package_and_what_they_save_answers_without_it(tmp_path):
    pytest.importorskip("transformers", "5.27.1", reason="the code in those checkpoints asks for that version")
    with tarfile.open(Path(__file__).with_name("with-code.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    scores = json.loads((tmp_path / "scores.json").read_text())
    question = json.dumps({name: as_row(HEIGHTS)[name] for name in ("context", "question", "options")})
    for start, suffix, ways in ((WITH_THE_PACKAGE, "", 3), (WITHOUT_THE_PACKAGE + "explain = None", "-again", 2)):
        found = python("-c", start + ANSWER, question, *(name + suffix for name in scores), cwd=tmp_path).stdout
        assert_close(json.loads(found), [row for row in scores.values() for _ in range(ways)], atol=1e-5, rtol=0)
