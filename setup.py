from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="focal-reasoner",
    version="0.1.0",
    description="Logical reading comprehension with fact graphs on any Hugging Face encoder",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=[
        *find_packages(include=["modeling_focal*", "data_collators*", "focal_*"]),
        "focal_hub",
        "focal_recipes",
    ],
    package_dir={"focal_hub": "hub/focal_hub", "focal_recipes": "recipes"},
    package_data={
        "focal_recipes": ["*.yaml", "*/*.yaml"],
        "focal_reasoner.explain": ["static/*"],
        "focal_hub": ["*.js"],
    },
    # The lower bounds are the versions in constraints-oldest.txt.
    install_requires=[
        "accelerate>=1.13",
        "datasets>=4.0",
        "evaluate>=0.4.6",
        "filelock>=3.20",
        "huggingface_hub>=1.23",
        "matplotlib>=3.10",
        "networkx>=3.4",
        "numpy>=2.1",
        "openpyxl>=3.1.5,<3.2",  # The workbook reader uses its parser of sheets.
        "peft>=0.19",
        "protobuf>=5.29",  # transformers needs it and sentencepiece for a tokenizer without a tokenizer.json.
        "psutil>=5.9",
        "pyarrow>=18.1",
        "pyyaml>=6.0.2",
        "safetensors>=0.8",
        "scipy>=1.15",
        "sentencepiece>=0.2.1",
        "spacy>=3.8.11,<3.9",
        "ssf>=0.2.2",
        "torch>=2.11",
        "tqdm>=4.67",
        "transformers>=5.15,<6",
        "typing-extensions>=4.15",
        "z3-solver>=5.5",
    ],
    extras_require={
        "scatter": ["torch-scatter>=2.1.2"],
        "onnx": ["onnx>=1.20", "onnxruntime>=1.32", "onnxscript>=0.7.2"],
        "demo": ["gradio>=6.34"],
        "dev": [
            "axe-playwright-python",
            "mypy",
            "playwright",
            "pytest",
            "pytest-xdist",
            "ruff",
            "setuptools>=70.1",
            "tensorboard",
            "torch-geometric",
            "types-openpyxl",
            "types-PyYAML",
        ],
    },
    entry_points={"console_scripts": ["focal-reasoner = focal_reasoner.cli:main"]},
)
