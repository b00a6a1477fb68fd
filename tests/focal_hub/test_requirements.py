"""setup.py, the list that cards are written from, and the Space name the same packages."""

import json
import runpy
from importlib.metadata import packages_distributions, requires

from huggingface_hub import RepoCard
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from modeling_focal.cards.requirements import REQUIREMENTS
from tests.processes import ROOT, free_port, python

SPACE = ROOT / "hub" / "space"


def of_the_space():
    lines = (SPACE / "requirements.txt").read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


def test_the_list_and_the_space_agree_with_setup_py(monkeypatch):
    declared = {}
    monkeypatch.setattr("setuptools.setup", declared.update)
    runpy.run_path(str(ROOT / "setup.py"))
    expected = set(map(Requirement, declared["install_requires"]))
    listed = {Requirement(name + versions) for name, versions in REQUIREMENTS.items()}
    assert listed == expected, "Edit modeling_focal/checkpoints/requirements.py."
    assert {each for each in of_the_space() if not each.url} == expected, "Run scripts/write_space_requirements.py."
    (gradio,) = map(Requirement, declared["extras_require"]["demo"])
    assert RepoCard.load(SPACE / "README.md").data["sdk_version"] in gradio.specifier


def installed_with(requirements):
    """The distributions that pip would install for some requirements."""
    found, waiting = set(), list(requirements)
    while waiting:
        requirement = waiting.pop()
        for extra in ("", *requirement.extras):
            if (key := (canonicalize_name(requirement.name), extra)) not in found:
                found.add(key)
                needed = map(Requirement, requires(requirement.name) or [])
                waiting += [each for each in needed if not each.marker or each.marker.evaluate({"extra": extra})]
    return {name for name, _ in found}


ANSWER_IN_THE_SPACE = """
import json, runpy, sys
sys.modules.update({name: None for name in json.loads(sys.argv[1]) if name not in sys.modules})
import gradio
from gradio_client import Client

def ask_once(app):
    question = "All owls fly. Pip is an owl.", "Which must be true?", "Pip does not fly.\\nPip flies."
    print(Client(app.local_url, verbose=False).predict(*question, api_name="/answer")[0])

gradio.Blocks.block_thread = ask_once
runpy.run_path(sys.argv[2])
"""


def test_the_space_answers_with_only_its_own_requirements(trained, tmp_path):
    there = installed_with([*of_the_space(), Requirement("gradio")]) | {"focal-reasoner"}
    absent = [
        name for name, owners in packages_distributions().items() if not there & set(map(canonicalize_name, owners))
    ]
    assert "pytest" in absent
    env = {"MODEL": str(trained), "GRADIO_SERVER_PORT": str(free_port()), "GRADIO_ANALYTICS_ENABLED": "False"}
    argv = ["-c", ANSWER_IN_THE_SPACE, json.dumps(absent), SPACE / "app.py"]
    assert "Pip flies." in python(*argv, cwd=tmp_path, env=env, forked=False).stdout
