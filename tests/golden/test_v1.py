"""Graph version 1 stays as it was released. The files in v1/ are never made again."""

import pytest

from tests.golden.corpus import BUILDERS, graphs, read


@pytest.mark.parametrize("name", BUILDERS)
def test_each_builder_gives_its_stored_graphs(name):
    texts = read(1, "texts")
    for text, found, stored in zip(texts, graphs(1, name, texts), read(1, name), strict=True):
        assert found == stored, text
