import json
from pathlib import Path

import pytest

from focal_logic import prove

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases" / "proofs.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[f"{number}-{case['kind']}" for number, case in enumerate(CASES)])
def test_a_case_is_proved_if_it_must_be_and_is_never_proved_wrong(case):
    result = prove(context=case["context"], question=case["question"], options=case["options"], matcher=None)
    if case["must_prove"]:
        assert (result.label, result.basis) == (case["label"], "proved")
    else:
        assert result.basis != "proved" or result.label == case["label"]
