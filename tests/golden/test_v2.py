"""Graph version 2 stays as it was released. The files in v2/ are never made again."""

import pytest

from modeling_focal import FocalProcessor
from tests.golden.corpus import BUILDERS, character_tokenizer, graphs, read


def chains(texts):
    """Each option's steps and claim, for the texts that have options."""
    graph = BUILDERS["facts"] | {"version": 2, "chains": True}
    processor = FocalProcessor(character_tokenizer(), 2000, graph=graph, spacy_model="en_core_web_sm")
    batches = [processor(**text) for text in texts if "options" in text]
    return [{name: batch[name][0].tolist() for name in ("chain_steps", "chain_claims")} for batch in batches]


@pytest.mark.parametrize("name", ["facts", "entities", "shuffled", "roles"])
def test_the_builder_gives_its_stored_graphs(name):
    texts = read(2, "texts")
    for text, found, stored in zip(texts, graphs(2, name, texts), read(2, name), strict=True):
        assert found == stored, text


def test_it_gives_its_stored_steps():
    assert chains(read(2, "texts")) == read(2, "chains")
