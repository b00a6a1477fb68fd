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
        *find_packages(include=["modeling_focal*", "data_collators*", "focal_logic*", "focal_reasoner*"]),
        "focal_hub",
        "focal_recipes",
    ],
    package_dir={"focal_hub": "hub/focal_hub", "focal_recipes": "recipes"},
    package_data={
        "focal_recipes": ["*.yaml", "*/*.yaml"],
        "focal_reasoner.explain": ["static/*"],
        "focal_hub": ["*.js"],
    },
    # The lower bounds are the versions that the tests run on.
    install_requires=[
        "accelerate>=1.16",
        "datasets>=5.2",
        "evaluate>=0.4.6",
        "filelock>=4.7",
        "huggingface_hub>=2.8",
        "matplotlib>=3.11",
        "networkx>=3.6",
        "numpy>=2.4",
        "openpyxl>=3.1.5,<3.2",  # The workbook reader uses its parser of sheets.
        "peft>=0.22",
        "psutil",
        "pyarrow>=27.0",
        "pyyaml>=6.0.5",
        "safetensors>=0.8",
        "scipy>=1.17",
        "spacy>=3.8.21,<3.9",
        "ssf>=0.2.2",
        "torch>=2.13",
        "tqdm>=4.70",
        "transformers>=5.27.1,<6",
        "typing-extensions>=4.16",
        "z3-solver>=5.5",
    ],
    extras_require={
        "scatter": ["torch-scatter>=2.1.2"],
        "onnx": ["onnx>=1.24", "onnxruntime>=1.32", "onnxscript>=0.7.2"],
        "demo": ["gradio>=6.34"],
        "dev": [
            "axe-playwright-python",
            "mypy",
            "playwright",
            "pytest",
            "pytest-xdist",
            "ruff",
            "setuptools",
            "tensorboard",
            "torch-geometric",
            "types-openpyxl",
            "types-PyYAML",
        ],
    },
    entry_points={"console_scripts": ["focal-reasoner = focal_reasoner.cli:main"]},
)
