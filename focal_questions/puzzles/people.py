"""Puzzles about what holds of one person, through statements about kinds, rules and exceptions.

As in the other families, a second chain of the same depth looks like the first and proves nothing. Some
chains also get a rival: a rule for or against their end, whose condition nothing establishes.
"""

from itertools import pairwise, starmap

from . import wording
from .logic import Claim, Draft, General, Rule
from .wording import Voice, sentence

Said = tuple[Claim | Rule | General, str]

_RIVALS = 0.7  # The share of puzzles that have them.


def _is(claim: Claim) -> str:
    """Word a claim without its subject: "is not calm", "is a baker", "does not help Ben"."""
    verb, _, target = claim.property.partition(" ")
    if verb in wording.VERBS.all:
        return f"{verb}s {target}" if claim.holds else f"does not {claim.property}"
    return f"is {'' if claim.holds else 'not '}{claim.property}"


def _are(claim: Claim) -> str:
    """Word it for a plural subject."""
    verb, _, rest = claim.property.partition(" ")
    if verb in wording.VERBS.all:
        return claim.property if claim.holds else f"do not {claim.property}"
    return f"are {'' if claim.holds else 'not '}{f'{rest}s' if verb == 'a' else claim.property}"


def _stated(claim: Claim) -> Said:
    return claim, sentence(f"{claim.name} {_is(claim)}")


def _options(proved: Claim, open_: Claim) -> list[Said]:
    return [_stated(claim) for claim in (proved, proved.negated(), open_, open_.negated())]


def individual(voice: Voice, depth: int) -> Draft[Claim | Rule | General]:
    """Draft "Max is a baker. Bakers are poets. No poet is calm." The other chain starts from someone else."""
    name, other = voice.sample(wording.NAMES, 2)
    *kinds, first_rival, second_rival = [f"a {kind}" for kind in voice.sample(wording.KINDS, 2 * depth + 4)]
    chains, signs = (kinds[: depth + 1], kinds[depth + 1 :]), voice.random.sample([True, False], 2)
    if voice.chance(0.5):
        chains[0][-1], chains[1][-1] = voice.sample(wording.QUALITIES, 2)

    def general(kind: str, result: Claim) -> Said:
        affirmed = Claim("", result.property, True)
        template = voice.pick(wording.DENIALS if not result.holds and voice.chance(0.4) else wording.GENERALS)
        words = {"is": _is(result), "are": _are(result), "is_so": _is(affirmed), "are_so": _are(affirmed)}
        return General((Claim("", kind, True),), result), sentence(template.format(a=kind.removeprefix("a "), **words))

    def premises(person: str, chain: list[str], ends_affirming: bool) -> list[Said]:
        links = [general(a, Claim("", b, ends_affirming or b != chain[-1])) for a, b in pairwise(chain)]
        return [_stated(Claim(person, chain[0], True)), *links]

    rivals = [
        general(kind, Claim("", c[-1], voice.chance(0.5)))
        for kind, c in zip((first_rival, second_rival), chains, strict=True)
    ]
    distractors = premises(other, chains[1], signs[1]) + rivals * voice.chance(_RIVALS)
    ends = [Claim(name, chain[-1], sign) for chain, sign in zip(chains, signs, strict=True)]
    return Draft(premises(name, chains[0], signs[0]), distractors, _options(*ends))


def rules(voice: Voice, depth: int) -> Draft[Claim | Rule | General]:
    """Draft rules about "someone", some with a second condition. One condition of the other chain is not met."""
    name, other, third = voice.sample(wording.NAMES, 3)
    deeds = [f"{verb} {third}" for verb in voice.sample(wording.VERBS, 6)]
    properties = iter(voice.random.sample([*voice.sample(wording.QUALITIES, 4 * depth + 2), *deeds], 4 * depth + 2))

    def chain(*, is_broken: bool) -> tuple[list[Said], Claim]:
        links = [Claim("", next(properties), voice.chance(0.75)) for _ in range(depth + 1)]
        needed, said = [links[0]], list[Said]()
        for a, b in pairwise(links):
            extra = [Claim("", next(properties), voice.chance(0.75))] if voice.chance(0.5) else []
            needed += extra
            rule = General(tuple(voice.random.sample([a, *extra], 1 + len(extra))), b)
            said.append((rule, _rule_text(voice, rule)))
        unmet = voice.random.choice(needed) if is_broken else None
        for each in needed:
            is_denied = each is unmet and voice.chance(0.3)
            person = other if each is unmet and not is_denied else name
            said.append(_stated(Claim(person, each.property, each.holds != is_denied)))
        return said, Claim(name, links[-1].property, links[-1].holds)

    (proof, proved), (distractors, open_) = chain(is_broken=False), chain(is_broken=True)
    return Draft(proof, distractors, _options(proved, open_))


def _rule_text(voice: Voice, rule: General) -> str:
    first, *others = rule.conditions
    are_adjectives = all(claim.holds and " " not in claim.property for claim in rule.conditions)
    if are_adjectives and voice.chance(0.6):
        adjectives = ", ".join(claim.property for claim in rule.conditions)
        return sentence(voice.pick(wording.ADJECTIVE_RULES).format(a=adjectives, are=_are(rule.result)))
    conditions = _is(first) + "".join(f" and they {_are(claim)}" for claim in others)
    return sentence(voice.pick(wording.SOMEONE_RULES).format(a=conditions, are=_are(rule.result)))


def exceptions(voice: Voice, depth: int) -> Draft[Claim | Rule | General]:
    """Draft rules worded with "unless" and "only if". The other chain's first condition is denied."""
    count = 2 * depth + 4
    people = zip(voice.sample(wording.NAMES, count), voice.sample(wording.QUALITIES, count), strict=True)
    *claims, first_rival, second_rival = [Claim(name, quality, voice.chance(0.5)) for name, quality in people]

    def rule(a: Claim, b: Claim) -> Said:
        a, b = (b.negated(), a.negated()) if voice.chance(0.25) else (a, b)
        words = {key: f"{claim.name} {_is(claim)}" for key, claim in (("a", a), ("not_a", a.negated()), ("b", b))}
        return Rule(a, b), sentence(voice.pick(wording.EXCEPTIONS).format(**words))

    chain, other = claims[: depth + 1], claims[depth + 1 :]
    proof = [_stated(chain[0]), *starmap(rule, pairwise(chain))]
    distractors = [_stated(other[0].negated()), *starmap(rule, pairwise(other))]
    if voice.chance(_RIVALS):
        for rival, end in ((first_rival, chain[-1]), (second_rival, other[-1])):
            distractors.append(rule(rival, end if voice.chance(0.5) else end.negated()))
    return Draft(proof, distractors, _options(chain[-1], other[-1]))
