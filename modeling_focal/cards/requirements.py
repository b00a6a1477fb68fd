"""The packages that this library needs, from which a model card and the Space take theirs.

It is `install_requires` of setup.py, which an installed package no longer has. A test keeps the two equal.
"""

from ..base.config import OLDEST_TRANSFORMERS

REQUIREMENTS = {
    "accelerate": ">=1.13",
    "datasets": ">=4.0",
    "evaluate": ">=0.4.6",
    "filelock": ">=3.20",
    "huggingface_hub": ">=1.23",
    "matplotlib": ">=3.10",
    "networkx": ">=3.4",
    "numpy": ">=2.1",
    "openpyxl": ">=3.1.5,<3.2",
    "peft": ">=0.19",
    "protobuf": ">=5.29",
    "psutil": ">=5.9",
    "pyarrow": ">=18.1",
    "pyyaml": ">=6.0.2",
    "safetensors": ">=0.8",
    "scipy": ">=1.15",
    "sentencepiece": ">=0.2.1",
    "spacy": ">=3.8.11,<3.9",
    "ssf": ">=0.2.2",
    "torch": ">=2.11",
    "tqdm": ">=4.67",
    "transformers": f">={OLDEST_TRANSFORMERS},<6",
    "typing-extensions": ">=4.15",
    "z3-solver": ">=5.5",
}
