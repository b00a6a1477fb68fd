"""The roles of a verb's adverbs, prepositional phrases and adverbial clauses."""

from ...text.words import Word, word_set
from .verbs import GOVERNED


def _roles(words: dict[str, str]) -> dict[str, str]:
    return {word: role for role, listed in words.items() for word in listed.split()}


_TIMES = word_set(
    "time moment second minute hour day night morning afternoon evening week weekend month year decade century "
    "season spring summer autumn winter period era past future today tonight yesterday tomorrow date age end "
    "beginning noon midnight am pm a.m. p.m. while monday tuesday wednesday thursday friday saturday sunday january "
    "february march april may june july august september october november december"
)
_ADVERBS = _roles(
    {
        "ARGM-NEG": "not n't nt never",
        "ARGM-TMP": "now then when always often sometimes still already again ever soon recently currently "
        "once later earlier early late ago before yet today finally eventually immediately previously frequently "
        "rarely seldom forever long longer first daily twice lately formerly initially originally occasionally "
        "constantly regularly typically shortly anymore afterwards meanwhile whenever since",
        "ARGM-LOC": "here there where everywhere anywhere somewhere elsewhere nowhere abroad inside outside below",
        "ARGM-DIR": "back away down up out forward home around ahead north south east west off over",
        "ARGM-DIS": "also however so thus therefore hence moreover furthermore nevertheless nonetheless indeed anyway "
        "besides please though consequently plus",
        "ARGM-CAU": "why",
        "ARGM-EXT": "more less much most very highly greatly significantly substantially slightly completely totally "
        "fully entirely little lot bit enough further considerably somewhat",
        "ARGM-MNR": "how well hard fast together better best alone",
        "ARGM-ADV": "really usually probably actually definitely certainly only simply possibly apparently obviously "
        "clearly unfortunately hopefully generally likely basically necessarily merely truly absolutely especially "
        "seriously honestly surely mostly mainly primarily largely nearly exactly hardly presumably essentially "
        "personally",
    }
)
_PREPOSITIONS = _roles(
    {
        "ARGM-TMP": "after before during since until till upon",
        "ARGM-LOC": "in at on near under inside outside within behind among between throughout above below around",
        "ARGM-DIR": "toward towards through across along over out off down up",
        "ARGM-CAU": "because due",
        "ARGM-MNR": "by with without via like",
        "ARGM-PRP": "for",
        "ARG2": "to into onto from as of against",
        "ARG1": "about",
    }
)
_CONJUNCTIONS = _roles(
    {
        "ARGM-TMP": "when whenever while after before until till once",
        "ARGM-CAU": "because since cause",
        "ARGM-PRP": "so",
        "ARGM-LOC": "where wherever",
    }
)
_SET_PHRASES = {
    **dict.fromkeys(["in fact", "in turn", "for example", "for instance", "in addition", "of course"], "ARGM-DIS"),
    **dict.fromkeys(["in way", "in manner"], "ARGM-MNR"),
    **dict.fromkeys(["in case", "in general", "at least", "at all"], "ARGM-ADV"),
    **dict.fromkeys(["for reason", "as result"], "ARGM-CAU"),
    "in order": "ARGM-PRP",
}


def modifier_role(verb: Word, word: Word) -> str | None:
    """Give the role of a child that is no subject, object or complement of the verb, or None if it has none."""
    if word.dep == "aux":
        return "ARGM-MOD" if word.tag == "MD" else None
    if word.dep == "intj":
        return "ARGM-DIS"
    if word.dep == "cc":  # Only one that opens the sentence.
        return "ARGM-DIS" if word.index < verb.index else None
    if word.dep == "prep":
        return _phrase_role(verb, word)
    if word.dep == "advcl":
        return _clause_role(word)
    if word.dep == "npadvmod":
        return "ARGM-TMP" if _is_time(word) else _ADVERBS.get(word.lower)
    if word.dep in ("advmod", "neg"):
        return _adverb_role(verb, word)
    return None


def is_infinitive(verb: Word) -> bool:
    """Say whether a verb has "to" before it."""
    return any(word.tag == "TO" for word in verb.children)


def _adverb_role(verb: Word, adverb: Word) -> str:
    if adverb.lower == "longer" and any(word.lower == "no" for word in adverb.children):
        return "ARGM-NEG"
    near = (word for child in verb.children for word in (child, *child.children))
    if adverb.lower == "not" and any(word.lower == "only" and word.index == adverb.index + 1 for word in near):
        return "ARGM-DIS"
    return _ADVERBS.get(adverb.lower, "ARGM-MNR" if adverb.lower.endswith("ly") else "ARGM-ADV")


def _phrase_role(verb: Word, preposition: Word) -> str:
    noun = next(iter(preposition.having("pobj", "pcomp", "amod")), None)
    if noun and (role := _SET_PHRASES.get(f"{preposition.lower} {noun.lemma}")):
        return role
    if noun and _is_time(noun):
        return "ARGM-TMP"
    usual = _PREPOSITIONS.get(preposition.lower, "ARGM-ADV")
    if preposition.index < verb.index and usual not in ("ARGM-TMP", "ARGM-LOC", "ARGM-CAU"):
        return "ARGM-ADV"
    return GOVERNED.get((verb.lemma, preposition.lower), usual)


def _clause_role(clause: Word) -> str:
    for word in clause.having("mark", "advmod"):
        if word.index < clause.index and word.lower in _CONJUNCTIONS:
            return _CONJUNCTIONS[word.lower]
    return "ARGM-PRP" if is_infinitive(clause) else "ARGM-ADV"


def _is_time(noun: Word) -> bool:
    is_year = len(noun.form) == 4 and noun.form.isdigit() and noun.form[0] in "12"
    return noun.lemma in _TIMES or is_year or (noun.pos == "NUM" and not {":", "/"}.isdisjoint(noun.form))
