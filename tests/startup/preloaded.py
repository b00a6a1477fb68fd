"""What a forked process has already imported: the libraries that every checkpoint needs, and nothing of ours."""

import sys
from importlib import import_module

import tests.startup.sitecustomize  # noqa: F401

sys.modules["peft"] = None  # Each process decides for itself whether it has PEFT.
for name in ("modeling_utils", "pipelines", "processing_utils", "models.bert.modeling_bert"):
    import_module(f"transformers.{name}")
for name in ("torch._dynamo", "scipy.stats", "pandas", "spacy"):
    import_module(name)
del sys.modules["peft"]
sys.modules["transformers.utils"].is_peft_available.cache_clear()
