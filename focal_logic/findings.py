"""Checks a question's key, which is the option that its author marks as right, against the prover's result."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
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
    finding = _without_an_answer(result, key) if result.label is None else _with_an_answer(result, result.label, key)
    if finding.kind == "unchecked" and key is not None and key in result.excluded:
        summary = f"The key is {_letters([key])}, but it is ruled out."
        finding = Finding(kind="wrong_key", summary=summary, reasons=_reasons(result, [key], "wrong"))
    if finding.kind in FAULTS and finding.basis == "assumed" and key in result.noncommittal:
        return _unchecked("The key says that nothing follows, and only an assumption speaks against that.")
    return finding


def _with_an_answer(result: Result, label: int, key: int | None) -> Finding:
    grounds = Grounds(proof=result.proof, assumptions=result.assumptions, counterexample=result.counterexample)
    if key is None:
        return _unchecked("The question has no key.")
    is_the_last_left = key == label and len(result.excluded) == len(result.verdicts) - 1
    if _is_only_unproved(grounds) and not is_the_last_left:
        return _unchecked("The answer rests on finding no proof, and a closer reading of the passage may give one.")
    right = f"{_letters([label])} is right."
    if key == label:
        return Finding(kind="confirmed", summary="The key is right.", reasons=((right, grounds),))
    against = result.grounds[key]
    if result.verdicts[key] == "unread":
        against = Grounds(assumptions=(f"Option {_letters([key])} could not be read, and is taken to be wrong.",))
    reasons = [(right, grounds)]
    if _unordered(against) not in (Grounds(), _unordered(grounds)):  # One proof often shows both.
        reasons.append((f"{_letters([key])} is wrong.", against))
    return Finding(kind="wrong_key", summary=f"The key is {_letters([key])}, but {right}", reasons=tuple(reasons))


def _without_an_answer(result: Result, key: int | None) -> Finding:
    # An option that was not read may be "Both A and B" or "Neither", which would make the question sound.
    fitting, is_all_read = result.fitting, "unread" not in result.verdicts
    finding = unchecked = _unchecked(result.reason or "")
    if fitting == () and is_all_read:
        reasons = _reasons(result, range(len(result.verdicts)), "wrong")
        finding = Finding(kind="none_right", summary="No option is right.", reasons=reasons)
    elif fitting and len(fitting) > 1 and (is_all_read or key in fitting):
        summary = f"{_letters(fitting)} are {'both' if len(fitting) == 2 else 'all'} right."
        finding = Finding(kind="several_right", summary=summary, reasons=_reasons(result, fitting, "right"))
    is_weak = any(_is_only_unproved(grounds) for _, grounds in finding.reasons)
    return unchecked if is_weak else finding


def _is_only_unproved(grounds: Grounds) -> bool:
    """Say whether a counterexample needs an assumption. It then says more of the prover's limits than of the key."""
    return bool(grounds.assumptions) and (bool(grounds.counterexample) or not grounds.proof)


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
