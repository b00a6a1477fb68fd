"""The packages that this library needs, from which a model card and the Space take theirs.

It is `install_requires` of setup.py, which an installed package no longer has. A test keeps the two equal.
"""

from ..base.config import OLDEST_TRANSFORMERS

REQUIREMENTS = {
    "accelerate": ">=1.16",
    "datasets": ">=5.2",
    "evaluate": ">=0.4.6",
    "filelock": ">=4.7",
    "huggingface_hub": ">=2.8",
    "matplotlib": ">=3.11",
    "networkx": ">=3.6",
    "numpy": ">=2.4",
    "openpyxl": ">=3.1.5,<3.2",
    "peft": ">=0.22",
    "pyarrow": ">=27.0",
    "pyyaml": ">=6.0.5",
    "safetensors": ">=0.8",
    "scipy": ">=1.17",
    "spacy": ">=3.8.21,<3.9",
    "ssf": ">=0.2.2",
    "torch": ">=2.13",
    "tqdm": ">=4.70",
    "transformers": f">={OLDEST_TRANSFORMERS},<6",
    "typing-extensions": ">=4.16",
    "z3-solver": ">=5.5",
}
