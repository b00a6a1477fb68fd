"""`data` reads a file without the models' libraries, and still gets them when it is asked to count tokens."""

from tests.processes import ROOT, python

SCRIPT = """
import sys
from focal_reasoner.cli import main

bank, encoder = sys.argv[1:]
main(["data", bank])
assert not {"torch", "spacy", "datasets", "scipy"} & sys.modules.keys()
main(["data", bank, "--model_name_or_path", encoder])
from transformers import AutoConfig
print(type(AutoConfig.for_model("focal_reasoner")).__name__)
"""


def test_data_imports_torch_only_to_count_tokens_and_the_models_are_then_registered(bert, tmp_path):
    printed = python("-c", SCRIPT, ROOT / "examples" / "bank.csv", bert, cwd=tmp_path, forked=False).stdout
    assert printed.count('"questions": 20') == 2 and printed.count('"truncation"') == 1
    assert printed.endswith("FocalReasonerConfig\n")
