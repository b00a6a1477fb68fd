"""From a question's three texts to one option's tokens: tokenising, truncating, and finding a span's tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from transformers import PreTrainedTokenizerBase

from ..base.inputs import CLOSING, CONTEXT, FIRST, LETTER, OPTION, QUESTION

if TYPE_CHECKING:
    from ..graphs.structure import Node
    from ..graphs.walks import Span


@dataclass(frozen=True)
class Tokens:
    """A text's tokens, with the characters that each covers."""

    ids: list[int]
    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.ids)

    def keeping(self, count: int, *, from_end: bool = False) -> "Tokens":
        kept = slice(len(self) - count, None) if from_end else slice(count)
        return Tokens(self.ids[kept], self.starts[kept], self.ends[kept])

    def part_of(self, text: str) -> str:
        """Cut a text down to these tokens, with spaces in place of its opening so that no offset moves."""
        start, end = (max(self.starts[0], 0), self.ends[-1]) if self.ids else (0, 0)
        return " " * start + text[start:end]


def tokenize(tokenizer: PreTrainedTokenizerBase, texts: Iterable[str], *, lead: str = "") -> dict[str, Tokens]:
    """Tokenise each distinct text. `lead` is a space for a text that continues another, which matters to BPE."""
    distinct = list(dict.fromkeys(texts))
    encoded = tokenizer(
        [lead + text if text else text for text in distinct],
        add_special_tokens=False,
        split_special_tokens=True,  # A "[SEP]" in the user's text is text.
        return_offsets_mapping=True,
        verbose=False,
    )
    return {
        text: Tokens(ids, [start - len(lead) for start, _ in offsets], [end - len(lead) for _, end in offsets])
        for text, ids, offsets in zip(distinct, encoded["input_ids"], encoded["offset_mapping"], strict=True)
    }


@dataclass(frozen=True)
class Template:
    """The special tokens that a tokenizer puts before, between and after a pair of texts, and the model's prompt."""

    before: list[int]
    between: list[int]
    after: list[int]
    # Under `listed`: what stands between the question and the options, this option's letter, and the prompt's end.
    heading: list[int] = field(default_factory=list)
    letter: list[int] = field(default_factory=list)
    closing: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, tokenizer: PreTrainedTokenizerBase, prompt: list[int] | None = None) -> "Template":
        pair = tokenizer("a", "b")
        ids, owners = pair["input_ids"], pair.sequence_ids()
        first, second = ([index for index, owner in enumerate(owners) if owner == text] for text in (0, 1))
        return cls(ids[: first[0]], ids[first[-1] + 1 : second[0]] + (prompt or []), ids[second[-1] + 1 :])

    def __len__(self) -> int:
        return len(self.before) + len(self.between) + len(self.after)


@dataclass(frozen=True)
class View:
    """What one option sees: the context, the question and the option itself, as far as they fit."""

    template: Template
    context: Tokens
    question: Tokens
    option: Tokens
    place: list[int] | None = None  # In a language model's prompt: this option's entry of `option_places`.

    @classmethod
    def fit(
        cls, template: Template, parts: tuple[Tokens, Tokens, Tokens], *, length: int, reserved: int, is_dialogue: bool
    ) -> "View":
        """Cut the context first, then the question, the option last. `reserved` tokens are set aside for the option."""
        context, question, option = parts
        room = length - len(template)
        left = max(room - reserved, 0)
        question = question.keeping(left)
        context = context.keeping(min(len(context), left - len(question)), from_end=is_dialogue)
        return cls(template, context, question, option.keeping(room))

    @property
    def input_ids(self) -> list[int]:
        template = self.template
        shared = template.before + self.context.ids + template.between + self.question.ids + template.heading
        return shared + self.option.ids + template.after + template.letter + template.closing

    @property
    def segment_ids(self) -> list[int]:
        return (
            [FIRST] * len(self.template.before)
            + [CONTEXT] * (len(self.context) + len(self.template.between))
            + [QUESTION] * (len(self.question) + len(self.template.heading))
            + [OPTION] * (len(self.option) + len(self.template.after))
            + [LETTER] * len(self.template.letter)
            + [CLOSING] * len(self.template.closing)
        )

    @property
    def parts(self) -> tuple[Tokens, Tokens, Tokens]:
        return self.context, self.question, self.option

    def offset(self, part: int) -> int:
        """Give the place of the first token of the context (0), the question (1) or the option (2)."""
        gaps = (self.template.before, self.template.between, self.template.heading)
        return sum(map(len, gaps[: part + 1])) + sum(map(len, self.parts[:part]))

    def span(self, node: "Node | Span") -> tuple[int, int]:
        """Find the half-open range of the tokens that overlap a node's characters. It is empty if all were cut."""
        offset, tokens = self.offset(node.part), self.parts[node.part]
        return offset + bisect_right(tokens.ends, node.start), offset + bisect_left(tokens.starts, node.end)
