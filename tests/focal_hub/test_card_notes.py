"""What a user writes into a generated card outlives the card."""

import pytest
from focal_hub.card import CardRecord, write_card
from huggingface_hub import ModelCard

from tests.samples import build

NOTE = "## How we use it\n\nOnly for Zoë's class.\n\n```bash\nmake class\n```\n\nAsk first."


@pytest.fixture
def write(bert, tmp_path):
    model = build(bert)[0]

    def write(rate):
        write_card(tmp_path, model, CardRecord({"rate": rate}))
        return (tmp_path / "README.md").read_text(encoding="utf-8")

    return write


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("before", ["## Use", "## Limits", "## Citations", None])
def test_notes_and_settings_move_into_each_later_card_once(write, tmp_path, before, line_end):
    card = write(0.125).replace("license: unknown", "license: mit").replace('model="."', 'model="org/name"')
    card = card.replace(before, f"{NOTE}\n\n{before}") if before else f"{card}\n{NOTE}\n"
    (tmp_path / "README.md").write_text(card, encoding="utf-8", newline=line_end)
    second, third = write(0.25), write(0.25)
    assert second == third and second.count(NOTE) == 1 and ModelCard(second).data.license == "mit"
    assert "0.25" in second and "0.125" not in second and "org/name" not in second
    assert f"{NOTE}\n\n{before or '<!--'}" in second and len(list(tmp_path.iterdir())) == 1


def test_a_card_that_does_not_list_its_generated_parts_is_kept_beside_the_new_one(write, tmp_path):
    old = write(0.125).partition("<!-- Generated parts")[0] + NOTE
    (tmp_path / "README.md").write_text(old, encoding="utf-8")
    assert "0.125" not in write(0.25) and (tmp_path / "README.1.md").read_text(encoding="utf-8") == old


def test_a_run_that_overwrites_another_keeps_the_notes_in_its_card(train, bank, tmp_path):
    flags = "--train_file", bank, "--validation_file", bank, "--architecture", "plain"
    train(*flags, "--learning_rate", 0.125)
    with (path := tmp_path / "run" / "README.md").open("a", encoding="utf-8") as file:
        file.write(NOTE)
    train(*flags, "--learning_rate", 0.25, "--overwrite_output_dir")
    card = ModelCard.load(path)
    assert card.text.count(NOTE) == 1 and "| learning_rate | 0.25 |" in card.text and card.data.eval_results
    assert "| learning_rate | 0.125 |" not in card.text
