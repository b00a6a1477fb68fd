"""What a set of questions lost on the way to features, counted in constant memory."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class TruncationReport:
    name: str
    max_seq_length: int
    questions: int = 0
    cut: int = 0
    cut_in_context: int = 0
    cut_in_question: int = 0
    cut_in_option: int = 0
    tokens_dropped: int = 0
    nodes_dropped: int = 0
    without_facts: int = 0

    def add(self, cuts: Sequence[Sequence[int]], lacks_facts: Sequence[bool]) -> None:
        """Count some more questions, from their features `cut` and `lacks_facts`."""
        self.questions += len(cuts)
        self.without_facts += sum(lacks_facts)
        for context, question, option, nodes in filter(any, cuts):
            self.cut += 1
            self.cut_in_context += context > 0
            self.cut_in_question += question > 0
            self.cut_in_option += option > 0
            self.tokens_dropped += context + question + option
            self.nodes_dropped += nodes

    def warnings(self) -> list[str]:
        found = []
        if self.cut:
            found.append(
                f"{self.cut} of {self.questions} {self.name} were cut to {self.max_seq_length} tokens: "
                f"{self.cut_in_context} in the context, {self.cut_in_question} in the question and "
                f"{self.cut_in_option} in an option. That dropped {self.tokens_dropped} tokens and "
                f"{self.nodes_dropped} graph nodes."
            )
        if 2 * self.without_facts > self.questions:
            found.append(
                f"{self.without_facts} of {self.questions} {self.name} have no facts, so the encoder answers them "
                "without a graph. Facts come from English sentences."
            )
        return found
