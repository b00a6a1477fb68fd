import logging
from dataclasses import replace

import pyarrow
import pytest
import spacy
from torch.testing import assert_close

from data_collators import DataCollatorForFocal, featurize
from modeling_focal import FocalProcessor
from tests.samples import FERRY, HEIGHTS, NO_FACTS, QUESTIONS, batch_of, build


@pytest.fixture
def computed(monkeypatch):
    """Counts the batches that are featurized, not read from the cache."""
    calls, real = [], FocalProcessor.features
    monkeypatch.setattr(FocalProcessor, "features", lambda self, batch: calls.append(1) or real(self, batch))
    return calls


@pytest.mark.parametrize("num_proc", [None, 2])
def test_training_and_prediction_get_the_same_batch(bert, tmp_path, num_proc):
    _, processor = build(bert)
    features = featurize(QUESTIONS, processor, cache_dir=tmp_path, num_proc=num_proc)
    assert_close(DataCollatorForFocal(processor)(list(features)), batch_of(processor, *QUESTIONS))


def test_questions_without_labels_or_facts_make_a_batch(bert):
    model, processor = build(bert)
    batch = DataCollatorForFocal(processor)(list(featurize([replace(NO_FACTS, label=None)], processor)))
    assert "labels" not in batch
    assert model(**batch).logits.isfinite().all()


def test_a_second_call_reads_the_cache_but_takes_the_labels_anew(bert, tmp_path, computed):
    featurize([FERRY], build(bert)[1], cache_dir=tmp_path)
    assert featurize([replace(FERRY, label=3)], build(bert)[1], cache_dir=tmp_path)[0]["labels"] == 3
    assert len(computed) == 1
    featurize([FERRY], build(bert)[1], cache_dir=tmp_path, overwrite_cache=True)
    assert len(computed) == 2


def test_whatever_changes_the_features_misses_the_cache(bert, encoders, tmp_path, computed):
    spacy.load("en_core_web_sm").to_disk(tmp_path / "nlp")
    own = build(bert, spacy_model=str(tmp_path / "nlp"))[1]
    settings = [{}, {"max_seq_length": 30}, {"option_encoding": "shared"}, {"shuffle_edges": True}]
    processors = [*(build(bert, **each)[1] for each in settings), build(encoders("roberta"))[1], own]
    for processor in processors:
        featurize([FERRY], processor, cache_dir=tmp_path)
    featurize([replace(FERRY, question="Why?")], own, cache_dir=tmp_path)
    (tmp_path / "nlp" / "parser" / "model").touch()  # Retrained in place.
    featurize([FERRY], own, cache_dir=tmp_path)
    assert len(computed) == len(processors) + 2


@pytest.mark.parametrize("kept", ["nothing", "half", "one batch"])
def test_a_half_written_cache_is_built_again(bert, tmp_path, monkeypatch, kept):
    monkeypatch.setattr("data_collators.features.QUESTIONS_PER_BATCH", 2)
    _, processor = build(bert)
    expected = list(featurize(QUESTIONS, processor, cache_dir=tmp_path))
    (path,) = tmp_path.rglob("*.arrow")
    stream = pyarrow.BufferReader(whole := path.read_bytes())
    pyarrow.ipc.open_stream(stream).read_next_batch()
    path.write_bytes(whole[: {"nothing": 0, "half": len(whole) // 2, "one batch": stream.tell()}[kept]])
    assert list(featurize(QUESTIONS, processor, cache_dir=tmp_path)) == expected
    assert path.stat().st_size == len(whole)


def test_one_summary_says_what_was_cut_also_from_the_cache(bert, tmp_path, caplog):
    _, processor = build(bert)
    processor.max_seq_length = batch_of(processor, HEIGHTS)["input_ids"].shape[-1] - 3
    with caplog.at_level(logging.INFO, "data_collators"):
        for _ in range(2):
            featurize([HEIGHTS, NO_FACTS], processor, cache_dir=tmp_path, name="dev questions")
    first, second = caplog.messages
    assert first == second
    assert first.startswith("1 of 2 dev questions were cut")
    assert "1 in the context, 0 in the question and 0 in an option. That dropped 3 tokens" in first
