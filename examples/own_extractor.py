"""Focal Reasoner on the facts of an extractor of your own. This one knows only comparisons."""

import re
from collections.abc import Iterator

from modeling_focal import FocalReasonerConfig, FocalReasonerForMultipleChoice, register_fact_extractor

THING = r"(?:the )?\w+"
COMPARISON = re.compile(rf"\b({THING}) (is (not )?\w+ than) ({THING})", re.IGNORECASE)


@register_fact_extractor("comparisons")
def comparisons(text: str) -> Iterator[tuple]:
    """Yield the subject, the predicate and the object as spans of characters, and whether the fact is negated."""
    for found in COMPARISON.finditer(text):
        yield found.span(1), found.span(2), found.span(4), found[3] is not None


class ComparisonsConfig(FocalReasonerConfig):
    model_type = "focal_comparisons"
    builder = "comparisons"


class ComparisonsForMultipleChoice(FocalReasonerForMultipleChoice):
    config_class = ComparisonsConfig
