"""The terms of all that a model was trained on reach each later card."""

import json
import shlex
import shutil

import markdown_it
import pytest
from huggingface_hub import ModelCard
from transformers import AutoModel

from modeling_focal import FocalReasonerForMultipleChoice
from modeling_focal.cards.requirements import REQUIREMENTS
from tests.processes import ROOT, WITHOUT_THE_PACKAGE, python
from tests.samples import build, write_reclor

STORED = ROOT / "tests" / "compatibility"
RECLOR = "Trained on ReClor (2 questions). ReClor is for non-commercial research only"
OWN = "Trained on the publisher's own questions (4 questions)."


def assert_has_reclors_terms(card, datasets):
    assert (card.data.datasets, card.data.license) == (datasets, "other")
    assert card.data.license_name == "non-commercial-research"
    assert card.text.count(RECLOR) == 1 and card.text.count("yu2020reclor") == 1


def card_in(folder):
    return ModelCard.load(folder / "README.md")


@pytest.fixture
def first(train, tmp_path):
    """A run on ReClor."""
    flags = "--architecture", "plain", "--use_lora", "--output_dir", tmp_path / "first"
    train("--train_file", write_reclor(tmp_path / "train.json"), *flags)
    return tmp_path / "first"


@pytest.fixture
def released(tmp_path):
    """A run on ReClor by a release whose configs had no lineage. Its card is the one that release 3b87a65 wrote."""
    folder = shutil.copytree(STORED / "v1" / "plain", tmp_path / "released")
    shutil.copyfile(STORED / "reclor-card.md", folder / "README.md")
    for path in (folder / "config.json", folder / "processor_config.json"):  # As in the run that the card is from.
        path.write_text(json.dumps(json.loads(path.read_text()) | {"option_encoding": "shared"}))
    return folder


@pytest.mark.parametrize("flags", [[], ["--architecture", "focal"], ["--use_lora"]], ids=["same", "new head", "lora"])
def test_training_further_keeps_reclors_terms_in_every_card(first, train, bank, tmp_path, flags):
    (first / "README.md").write_text("Mine")
    shutil.rmtree(first / "checkpoint-2")
    train("--model_name_or_path", first, "--train_file", bank, *flags)
    run = tmp_path / "run"
    folders = [run, run / "checkpoint-2"]
    for number, source in enumerate([run, *run.glob("adapter")]):
        folders.append(tmp_path / f"saved{number}")
        AutoModel.from_pretrained(source).save_pretrained(folders[-1])
    for card in map(card_in, folders):
        assert_has_reclors_terms(card, ["reclor", "custom"])
        assert f"\n1. {RECLOR}" in card.text and f"\n2. {OWN}" in card.text and "\n3. " not in card.text
        assert str(tmp_path) not in card.content


def test_a_released_checkpoint_passes_on_the_terms_in_its_card(released, train, bank, tmp_path):
    train("--model_name_or_path", released, "--train_file", bank)
    assert_has_reclors_terms(card_in(tmp_path / "run"), ["reclor", "custom"])

    AutoModel.from_pretrained(released).save_pretrained(released)
    assert (released / "README.md").read_bytes() == (STORED / "reclor-card.md").read_bytes()


def test_a_released_run_whose_readme_is_its_users_own_has_the_terms_in_a_checkpoint(released, tmp_path):
    (released / "checkpoint-1").mkdir()
    (released / "README.md").rename(released / "checkpoint-1" / "README.md")
    (released / "README.md").write_text("---\n[broken\n---\nMine")
    FocalReasonerForMultipleChoice.from_encoder_pretrained(released).save_pretrained(tmp_path / "new")
    assert_has_reclors_terms(card_in(tmp_path / "new"), ["reclor"])


def test_a_released_adapter_has_the_terms_of_its_run(released, tmp_path):
    adapter = shutil.copytree(STORED / "v1" / "adapter", released / "adapter")
    settings = json.loads((adapter / "adapter_config.json").read_text())
    settings["base_model_name_or_path"] = str(STORED / "v1" / "encoder")
    (adapter / "adapter_config.json").write_text(json.dumps(settings))
    AutoModel.from_pretrained(adapter).save_pretrained(tmp_path / "new")
    assert_has_reclors_terms(card_in(tmp_path / "new"), ["reclor"])


def test_a_checkpoint_with_no_record_is_not_passed_off_as_untrained(train, bank, tmp_path):
    train("--model_name_or_path", STORED / "v1" / "plain", "--train_file", bank)
    assert f"1. Trained on data that is not recorded.\n2. {OWN}" in card_in(tmp_path / "run").text


@pytest.mark.parametrize(("earlier", "later"), [("cc-by-nc-sa-4.0", "cc-by-nc-sa-4.0"), ("mit", "unknown")])
def test_an_earlier_licence_is_named_and_binds_if_it_is_not_commercial(train, bank, tmp_path, earlier, later):
    train("--train_file", bank, "--architecture", "plain", "--model_license", earlier, "--output_dir", tmp_path / "a")
    train("--train_file", bank, "--model_name_or_path", tmp_path / "a")
    card = card_in(tmp_path / "run")
    assert card.data.license == later and f"That model's licence is {earlier}." in card.text


def test_a_parent_on_the_hub_is_the_base_model(hub, released, bank, tmp_path):
    hub.repos["org/parent"] = {path.name: path.read_bytes() for path in released.iterdir()}
    hub.private["org/parent"] = False
    flags = "--use_cpu --max_steps 1 --model_name_or_path org/parent --output_dir run --train_file".split()
    hub.python("-m", "focal_reasoner", "train", *flags, bank)
    assert_has_reclors_terms(card := card_in(tmp_path / "run"), ["reclor", "custom"])
    assert card.data.base_model == "org/parent" and "That gave the model org/parent." in card.text

    hub.python("-m", "focal_reasoner", "push", "run", "org/parent")
    assert ModelCard(hub.repos["org/parent"]["README.md"].decode()).data.base_model is None


def test_saving_over_another_model_replaces_its_card_and_keeps_the_notes(first, bert, tmp_path):
    build(bert)[0].save_pretrained(folder := tmp_path / "saved")
    assert "No training of these weights is recorded." in card_in(folder).text
    with (folder / "README.md").open("a") as file:
        file.write("Ask Kim first.")
    AutoModel.from_pretrained(first).save_pretrained(folder)
    assert_has_reclors_terms(card_in(folder), ["reclor"])
    assert "Ask Kim first." in card_in(folder).text

    (folder / "README.md").write_text("Mine")
    build(bert)[0].save_pretrained(folder)
    assert (folder / "README.md").read_text() == "Mine"


def test_the_terms_go_on_where_this_package_is_not_installed(hub, first, tmp_path):
    script = """
from transformers import AutoModel
model = AutoModel.from_pretrained("first", trust_remote_code=True)
model.save_pretrained("copy")
model.push_to_hub("org/copy", revision="v2", tags=["mine"])
"""
    hub.python("-c", WITHOUT_THE_PACKAGE + script)
    for card in (card_in(tmp_path / "copy"), pushed := ModelCard(hub.repos["org/copy"]["README.md"].decode())):
        assert_has_reclors_terms(card, ["reclor"])
    assert 'model="org/copy", revision="v2", ' in pushed.text and "mine" in pushed.data.tags


def test_a_card_failure_loses_no_save_from_python(bert, tmp_path, monkeypatch):
    monkeypatch.setattr("modeling_focal.cards.saving.model_card", None)
    model = build(bert)[0]
    model.save_pretrained(tmp_path)
    assert type(AutoModel.from_pretrained(tmp_path)) is type(model) and not (tmp_path / "README.md").exists()


OWN_ARCHITECTURE = {
    "mine.py": """
import json, networkx
from helpers import WIDTH
from modeling_focal import PlainEncoderConfig, PlainEncoderForMultipleChoice
try:
    import tensorboard
except ImportError:
    pass

class Config(PlainEncoderConfig):
    model_type = "mine"

class Model(PlainEncoderForMultipleChoice):
    config_class = Config

    def later(self):
        import lab_only
""",
    "helpers.py": "from markdown_it import MarkdownIt\nWIDTH = 8\n",
}


def test_a_card_names_the_packages_that_a_users_architecture_imports(bert, tmp_path):
    for name, source in OWN_ARCHITECTURE.items():
        (tmp_path / name).write_text(source)
    script = f"from mine import Model\nModel.from_encoder_pretrained({bert!r}).save_pretrained('saved')"
    python("-c", script, cwd=tmp_path)
    command, comment = card_in(tmp_path / "saved").text.partition("```bash\n")[2].partition("\n```")[0].split("\n")
    ours = [name + REQUIREMENTS[name] for name in ("transformers", "torch", "networkx")]
    assert set(shlex.split(command)[2:]) == {*ours, f"markdown-it-py>={markdown_it.__version__}"}
    assert comment.startswith("# Its code also imports lab_only,")
