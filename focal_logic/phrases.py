"""The wording of a simple clause without its subject, and how to say it again of any subject."""

import re
from dataclasses import dataclass
from typing import Literal

Tense = Literal["present", "past", "future", "is doing", "was doing", "must"]
PAST = ("past", "was doing")
_MODALS = ("can", "may", "might", "should")


@dataclass(frozen=True, kw_only=True)
class Phrase:
    """What a clause says of its subject. A clause that could not be taken apart has no verb, and is all `rest`.

    Attributes:
        verb: The verb's base form.
        rest: The words after the verb, as they were written.
        modifiers: The modal verbs and adverbs that came before the verb.
        stems: The words that carry its meaning, without their endings.
        tense: The time that it speaks of.
        loose: Whether it holds words of logic, such as "most" or "except", that were not read.
    """

    verb: str = ""
    rest: str
    modifiers: tuple[str, ...] = ()
    stems: frozenset[str] = frozenset()
    tense: Tense = "present"
    loose: bool = False

    def say(self, subject: str, *, plural: bool = False, negated: bool = False) -> str:
        """Write a sentence in the present tense, without its full stop."""
        if not self.verb:
            return f"it is not true that {self.rest}" if negated else self.rest
        plural = plural or subject.lower() in ("i", "you", "we", "they")
        modals = [word for word in self.modifiers if word in _MODALS][:1]
        adverbs = [word for word in self.modifiers if word not in modals and not word.endswith(" to")]
        if verbs := [word for word in self.modifiers if word.endswith(" to")]:  # As in "decides to go".
            modifiers = tuple(word for word in self.modifiers if word != verbs[0])
            whole = Phrase(verb=verbs[0].split()[0], rest=f"to {self.verb} {self.rest}", modifiers=modifiers)
            return whole.say(subject, plural=plural, negated=negated)
        denial = ["not"] * negated
        if modals:
            group = [*modals, *denial, *adverbs, self.verb]
        elif self.verb == "be":
            group = ["am" if subject.lower() == "i" else "are" if plural else "is", *denial, *adverbs]
        elif negated:
            group = ["do" if plural else "does", "not", *adverbs, self.verb]
        else:
            group = [*adverbs, self.verb if plural else _third_person(self.verb)]
        return " ".join([subject, *group, self.rest]).strip().replace("can not ", "cannot ")


def _third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")


def as_sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
