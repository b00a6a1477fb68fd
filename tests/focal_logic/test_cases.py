"""Questions that were written to mislead a reader. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from focal_logic import prove
from focal_logic.findings import FAULTS, check_key

FOLDER = Path(__file__).parents[1] / "cases"
CASES = {
    f"{name}-{number}": json.loads(line)
    for name in ("proofs", "traps", "puzzles")
    for number, line in enumerate((FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines())
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_case_is_proved_if_it_must_be_and_is_never_answered_wrongly_or_accused(case):
    result = prove(context=case["context"], question=case["question"], options=case["options"], matcher=None)
    assert result.label in (None, case["label"]) and case["label"] not in result.excluded
    assert check_key(result, case["label"]).kind not in FAULTS
    if case.get("must_prove"):
        assert result.basis == "proved"
