"""A model and the prover, explaining questions together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tqdm.auto import tqdm

from focal_logic.findings import check_key
from focal_questions.question import Question
from modeling_focal import FocalProcessor
from modeling_focal.architectures.base_model import ReasonerForMultipleChoice

from ..answering.guessing import guessed_options
from ..answering.proving import Proving
from .about import describe_model, name_of
from .evidence import measure, nearly_best
from .page import Explanations
from .report import prover_part

_PROGRESS = "{l_bar}{bar}| {n:.1f}/{total} [{elapsed}<{remaining}]"


@dataclass(frozen=True)
class Explainer:
    """Explains with a model that is in evaluation mode. Without `proving`, every answer is the model's."""

    model: ReasonerForMultipleChoice
    processor: FocalProcessor
    proving: Proving | None

    def page(self, records: list[dict[str, Any]]) -> Explanations:
        """Put some records under the model's name."""
        about = describe_model(self.model, has_prover=self.proving is not None)
        return Explanations(name_of(self.model), records, about)

    def stages(self, question: Question) -> Iterator[tuple[dict[str, Any], float]]:
        """Yield a question's record each time it grows, with the share that is done. The first has the answer."""
        proved: dict[str, Any] = {}
        (result,) = self.proving.results([question]) if self.proving else [None]
        if result:
            finding = None if question.label is None else check_key(result, question.label)
            proved["prover"] = prover_part(result, finding)
        for record, share in measure(self.model, self.processor, question):
            if result and not result.basis:
                proved["guess"] = guessed_options(record["scores"], result.excluded, nearly_best)
            yield record | proved, share

    def explain(self, questions: Sequence[Question], places: Sequence[str] = ()) -> Explanations:
        """Explain some questions under a progress bar. `places` says where each stands in its file, if it has one."""
        self.processor.check_option_counts(questions)
        records: list[dict[str, Any]] = []
        with tqdm(total=len(questions), desc="Explaining", delay=2, bar_format=_PROGRESS) as progress:
            for question in questions:
                for record, share in self.stages(question):  # noqa: B007  The last one is whole.
                    progress.update(len(records) + share - progress.n)
                records.append(record | ({"place": places[len(records)]} if places else {}))
        return self.page(records)
