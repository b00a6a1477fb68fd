"""Corrections to parses that the parser gets wrong in a regular way."""

from .words import Word

_FINITE = ("VBZ", "VBP", "VBD", "MD")


def reattach_stranded_subjects(words: list[Word]) -> None:
    """Give each clause of "A beats B, C beats D" its subject. The parser takes C for an apposition to B."""
    for word in words:
        verb = word.head if word.dep in ("aux", "auxpass") else word
        if word.tag not in _FINITE or word.index == 0 or verb is None or verb.dep not in ("conj", "ccomp", "advcl"):
            continue
        noun = words[word.index - 1]
        if noun.dep in ("appos", "conj") and noun.pos in ("NOUN", "PROPN") and not verb.having("nsubj", "nsubjpass"):
            attach(noun, verb, "nsubj")


def reattach_relative_clauses(words: list[Word]) -> None:
    """Move a relative clause to the higher noun where agreement says so, as in "a friend of the twins who sings"."""
    for verb in words:
        noun = verb.head
        if verb.dep != "relcl" or noun is None or noun.dep != "pobj" or noun.head is None or noun.having("conj"):
            continue
        higher = noun.head.head
        finite = next((word for word in (*verb.having("aux", "auxpass"), verb) if word.tag in _FINITE), None)
        is_relative = any(word.tag in ("WDT", "WP") for word in verb.having("nsubj", "nsubjpass"))
        if not (finite and is_relative and higher and higher.pos in ("NOUN", "PROPN")):
            continue
        if _disagree(noun, finite) and not _disagree(higher, finite):
            attach(verb, higher, "relcl")


def reattach_joined_objects(words: list[Word]) -> None:
    """Join the lamp of "had a desk, but no lamp" to the desk. The parser joins it to the verb."""
    for noun in words:
        verb = noun.head
        if noun.dep != "conj" or noun.pos not in ("NOUN", "PROPN") or verb is None or verb.pos not in ("VERB", "AUX"):
            continue
        objects = [word for word in verb.having("dobj", "attr") if word.index < noun.index]
        if objects and not noun.having("nsubj") and noun.having("det", "poss"):
            last = objects[-1].with_conjuncts()[-1]
            for joint in [word for word in verb.having("cc") if last.index < word.index < noun.index]:
                attach(joint, last, "cc")
            attach(noun, last, "conj")


def _disagree(noun: Word, verb: Word) -> bool:
    if noun.tag in ("NNS", "NNPS"):
        return verb.tag == "VBZ" or verb.lower == "was"
    return verb.tag == "VBP" or verb.lower == "were"


def widen_hyphenated(words: list[Word]) -> None:
    """Let each piece of "full-time" span the whole, so that no phrase starts or ends inside a word."""
    joints = [
        (left, right)
        for left, hyphen, right in zip(words, words[1:], words[2:], strict=False)
        if hyphen.form == "-" and left.end == hyphen.start and hyphen.end == right.start
    ]
    for left, right in joints:
        right.start = left.start
    for left, right in reversed(joints):
        left.end = right.end


def attach(word: Word, head: Word, dep: str) -> None:
    """Move a word under another head."""
    above: Word | None = head
    while above and above is not word:
        above = above.head
    if above is None and word.head:  # Otherwise the tree would get a cycle, or lose its root.
        word.head.children.remove(word)
        word.head, word.dep = head, dep
        head.children = sorted([*head.children, word], key=lambda child: child.index)
