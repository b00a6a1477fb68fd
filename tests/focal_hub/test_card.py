import json
import shlex

import pytest
from focal_hub import card
from focal_hub.card import CardRecord, run_card
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from modeling_focal import MultipleChoicePipeline
from modeling_focal.cards import card as card_text
from modeling_focal.cards.requirements import REQUIREMENTS
from tests.processes import snippets
from tests.samples import FERRY, build


def test_the_card_holds_the_measured_results_and_no_path(trained, bert, bank):
    loaded = ModelCard.load(trained / "README.md")
    results = json.loads((trained / "eval_results.json").read_text())
    measured = {result.metric_type: result.metric_value for result in loaded.data.eval_results}
    assert measured == {name: results[f"eval_{name}"] for name in ("accuracy", "recall_at_2", "mrr")}
    assert (loaded.data.language, loaded.data.datasets, loaded.data.base_model) == ("en", ["custom"], None)
    for expected in ("| learning_rate | 0.005 |", "transformers 5.", "## Limits", "ouyang2024fact", "spacy download"):
        assert expected in loaded.text
    assert not [path for path in (trained, bert, bank) if str(path) in loaded.content]
    assert ModelCard.load(trained / "checkpoint-20" / "README.md").data.eval_results is None


@pytest.mark.parametrize(
    ("identifier", "flags", "dataset", "licence"),
    [
        ("train_0", [], "reclor", "other"),
        ("200006_2-LR1", [], "custom", "unknown"),
        ("mine", ["--model_license", "mit"], "custom", "mit"),
    ],
)
def test_reclors_terms_go_with_reclor_not_with_its_layout(train, tmp_path, identifier, flags, dataset, licence):
    row = {"context": FERRY.context, "question": "", "answers": FERRY.options, "label": 0, "id_string": identifier}
    (tmp_path / "train.json").write_text(json.dumps([row]))
    train("--train_file", tmp_path / "train.json", "--architecture", "plain", *flags)
    loaded = ModelCard.load(tmp_path / "run" / "README.md")
    assert (loaded.data.datasets, loaded.data.license) == ([dataset], licence)
    assert ("non-commercial research only" in loaded.text) == ("yu2020reclor" in loaded.text) == (dataset == "reclor")


def test_users_text_stays_text(bert):
    model = build(bert)[0]
    model.config.base_model = "org/encoder"
    hostile = "<img src=x> [a](b) | *c* `d`\n# e"
    training = {"datasets": [hostile], "questions": hostile, "licence": hostile, "hub_id": hostile}
    model.config.lineage = [training, {"datasets": [], "questions": None, "licence": None, "hub_id": None}, training]
    made = run_card(model, CardRecord({"note": hostile}))
    html = MarkdownIt("commonmark").enable("table").render(made.text)
    assert "<td>&lt;img src=x&gt; [a](b) | *c* `d` # e</td>" in html
    assert html.count("&lt;img src=x&gt; [a](b) | *c* `d` # e") == 7 and "<img" not in html
    assert made.data.base_model == "org/encoder"


def test_the_snippet_fits_a_model_with_a_fixed_option_count(bert, monkeypatch, capsys):
    model, processor = build(bert, option_interaction="concat", num_options=5)
    monkeypatch.setattr("transformers.pipeline", lambda *_, **__: MultipleChoicePipeline(model, processor=processor))
    exec(*snippets(run_card(model, CardRecord({})).text), {})
    assert len(eval(capsys.readouterr().out)["scores"]) == 5


def test_a_card_failure_loses_no_save(train, bank, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(card, "run_card", None)
    assert "eval_accuracy" in train("--train_file", bank, "--validation_file", bank)
    assert "card was not written" in caplog.text
    assert (tmp_path / "run" / "model.safetensors").exists()


def test_someones_own_readme_stays(train, bank, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "README.md").write_text("Mine")
    train("--train_file", bank)
    assert (tmp_path / "run" / "README.md").read_text() == "Mine"


def test_the_card_lists_only_the_libraries_that_are_installed(monkeypatch):
    monkeypatch.setattr(card_text, "_LIBRARIES", ("not-installed", "pytest"))
    assert card_text._versions.__wrapped__() == f"pytest {pytest.__version__}."


def test_the_card_asks_for_the_versions_that_the_library_does(trained):
    (command,) = [line for line in (trained / "README.md").read_text().splitlines() if line.startswith("pip install")]
    assert shlex.split(command)[2:] == [name + REQUIREMENTS[name] for name in ("transformers", "torch", "spacy")]
