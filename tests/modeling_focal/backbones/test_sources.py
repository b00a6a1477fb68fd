"""Backbones as they are published: with only a SentencePiece file for a tokenizer, or of a kind that cannot be used."""

import json
from pathlib import Path

import pytest
import sentencepiece
from transformers import AutoConfig, AutoProcessor

from modeling_focal import PlainEncoderForMultipleChoice
from tests.samples import FERRY, QUESTIONS, batch_of, save_encoder


def test_a_deberta_with_only_spm_model_trains_and_tokenises_as_sentencepiece_does(train, bank, tmp_path):
    folder = Path(save_encoder("deberta-v2", tmp_path / "deberta"))
    (folder / "tokenizer.json").unlink()
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False, "vocab_type": "spm"}))
    pieces = {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"}
    with (folder / "spm.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(text for q in QUESTIONS for text in (q.context, q.question, *q.options)),
            model_writer=file,
            vocab_size=70,
            minloglevel=2,
            **{"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3} | pieces,
        )
    train("--model_name_or_path", folder, "--train_file", bank)

    encode = sentencepiece.SentencePieceProcessor(model_file=str(folder / "spm.model")).encode
    expected = [1, *encode(FERRY.context), 2, *encode(f"{FERRY.question} {FERRY.options[1]}"), 2]
    assert batch_of(AutoProcessor.from_pretrained(tmp_path / "run"), FERRY)["input_ids"][0, 1].tolist() == expected
    assert (tmp_path / "run" / "tokenizer.json").exists()  # So its users need no sentencepiece.


@pytest.mark.parametrize("model_type", ["bart", "pegasus", "mt5"])
def test_an_encoder_decoder_is_refused_by_its_config_alone(train, command, bank, tmp_path, model_type):
    classifier = {"architectures": ["BartForSequenceClassification"], "id2label": {0: "neutral", 1: "entailment"}}
    AutoConfig.for_model(model_type, **classifier).save_pretrained(folder := tmp_path / "config")
    message = f"{model_type} models are encoder-decoders"
    with pytest.raises(ValueError, match=message):
        PlainEncoderForMultipleChoice.from_encoder_pretrained(folder)
    with pytest.raises(SystemExit, match=message):
        train("--model_name_or_path", folder, "--train_file", bank)
    with pytest.raises(SystemExit, match=message):
        command("predict", folder, bank)
