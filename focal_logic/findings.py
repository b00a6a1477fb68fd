"""Checks a question's key, which is the option that its author marks as right, against the prover's result."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from string import ascii_uppercase
from typing import Any, Literal, get_args

from .result import Basis, Grounds, Result

Kind = Literal["wrong_key", "several_right", "none_right", "contradiction", "unchecked", "confirmed"]
KINDS: tuple[Kind, ...] = get_args(Kind)  # The most urgent come first.
FAULTS = KINDS[:4]


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What the prover says about a key.

    Attributes:
        kind: One of `KINDS`.
        summary: The finding as a sentence.
        reasons: The claims that it rests on, each as a sentence with its grounds.
    """

    kind: Kind
    summary: str
    reasons: tuple[tuple[str, Grounds], ...] = ()

    @property
    def basis(self) -> Basis | None:
        """`assumed` if a reason needs an assumption, `proved` if none does, and None for an unchecked key."""
        if self.kind == "unchecked":
            return None
        return "assumed" if any(grounds.assumptions for _, grounds in self.reasons) else "proved"

    def to_dict(self) -> dict[str, Any]:
        """Give the keys that `focal-reasoner prove` adds for a file with keys, ready for JSON."""
        return {
            "finding": self.kind,
            "finding_basis": self.basis,
            "finding_summary": self.summary,
            "finding_reasons": [{"claim": claim, **asdict(grounds)} for claim, grounds in self.reasons],
        }


def check_key(result: Result, key: int | None) -> Finding:
    """Judge the key of the question that gave this result. A question can have a fault even without a key."""
    if key is not None and not 0 <= key < len(result.verdicts):
        raise ValueError(f"The key {key} is none of the {len(result.verdicts)} options, which count from 0.")
    if result.contradiction:
        reason = "These sentences cannot all be true.", Grounds(proof=result.contradiction)
        return Finding(kind="contradiction", summary="The passage contradicts itself.", reasons=(reason,))
    proved = [option for option in result.fitting or () if _is_proved(result, option)]
    right = [option for option in result.fitting or () if option in proved or option == key]
    if len(right) > 1:  # A convention may defend the key, and no other option.
        summary = f"{_letters(right)} are {'both' if len(right) == 2 else 'all'} right."
        return Finding(kind="several_right", summary=summary, reasons=_reasons(result, right, "right"))
    if len(result.excluded) == len(result.verdicts):
        return Finding(
            kind="none_right", summary="No option is right.", reasons=_reasons(result, result.excluded, "wrong")
        )
    if key is None:
        return _unchecked(result.reason or "The question has no key.")
    if result.label is not None and (key == result.label or result.basis == "proved"):
        return _with_an_answer(result, result.label, key)
    if key in result.excluded and result.grounds[key].proof:
        summary = f"The key is {_letters([key])}, but it is ruled out."
        return Finding(kind="wrong_key", summary=summary, reasons=_reasons(result, [key], "wrong"))
    return _unchecked(result.reason or "Only an assumption speaks against the key.")


def _is_proved(result: Result, option: int) -> bool:
    return bool(result.grounds[option].proof) and not result.grounds[option].assumptions


def _with_an_answer(result: Result, label: int, key: int) -> Finding:
    """Only a proof accuses a key. Another right option does not, unless the key itself is shown to be wrong."""
    grounds = Grounds(**{field.name: getattr(result, field.name) for field in fields(Grounds)})
    right, against = f"{_letters([label])} is right.", result.grounds[key]
    if key == label:
        return Finding(kind="confirmed", summary="The key is right.", reasons=((right, grounds),))
    if key not in result.excluded and (against.assumptions or not against.counterexample):
        return _unchecked(f"{right} The key is {_letters([key])}, which could not be shown to be wrong.")
    reasons = [(right, grounds)]
    if _unordered(against) not in (Grounds(), _unordered(grounds)):  # One proof often shows both.
        reasons.append((f"{_letters([key])} is wrong.", against))
    return Finding(kind="wrong_key", summary=f"The key is {_letters([key])}, but {right}", reasons=tuple(reasons))


def _unordered(grounds: Grounds) -> Grounds:
    return replace(grounds, proof=tuple(sorted(grounds.proof)))


def _reasons(result: Result, options: Sequence[int], word: str) -> tuple[tuple[str, Grounds], ...]:
    sharing: dict[Grounds, list[int]] = {}
    for option in options:
        sharing.setdefault(result.grounds[option], []).append(option)
    return tuple(
        (f"{_letters(group)} {'is' if len(group) == 1 else 'are'} {word}.", grounds)
        for grounds, group in sharing.items()
    )


def _unchecked(summary: str) -> Finding:
    return Finding(kind="unchecked", summary=summary)


def _letters(options: Sequence[int]) -> str:
    *others, last = (ascii_uppercase[option] if option < 26 else f"option {option + 1}" for option in options)
    return f"{', '.join(others)} and {last}" if others else last
