"""`make gpu-check`, in its small version where there is no GPU."""

import json
import subprocess
import sys

import pytest
import torch

from tests.processes import ROOT, environment


@pytest.mark.skipif(torch.cuda.is_available(), reason="on a GPU it takes minutes: run `make gpu-check` itself")
def test_it_passes_without_spacy_datasets_or_a_network(tmp_path):
    blocking = "import sys\nsys.modules.update(spacy=None, datasets=None, evaluate=None)"
    (tmp_path / "sitecustomize.py").write_text((ROOT / "tests/startup/sitecustomize.py").read_text() + blocking)
    env = environment({"PYTHONPATH": str(tmp_path)})
    command = ["make", "gpu-check", f"PYTHON={sys.executable}", f"REPORT={tmp_path / 'report.json'}"]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    checks = json.loads((tmp_path / "report.json").read_text())["checks"]
    assert checks["CUDA tests"]["ran"] == 0 < checks["CUDA tests"]["skipped"]
    assert all(checks[f"training in {name}"]["last_loss"] < 0.7 for name in ("bf16", "fp16"))
    timed = ("packed", "deberta-tiny-shape, batch 64, eager", "stock, tiny-shape, batch 16, eager")
    assert all(checks[f"speed, {name}"]["training"]["questions_per_second"] > 0 for name in timed)
