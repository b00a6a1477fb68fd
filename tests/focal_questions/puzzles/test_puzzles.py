import re
from collections import Counter, defaultdict
from statistics import fmean

import pytest

from data_collators.caching import digest
from focal_questions.puzzles import families, generate_splits, generator, wording
from focal_questions.puzzles.checker import conditional_follows, general_follows, ordering_follows, syllogism_follows
from focal_questions.puzzles.logic import Categorical, Claim, Draft, Exceeds, General, Rule


@pytest.fixture(scope="module", params=[False, True], ids=["default", "strict"])
def splits(request):
    return generate_splits({"train": 2700, "validation": 2700, "test": 90}, strict=request.param)


def words(text):
    return re.findall(r"\w+", text.lower())


def sentences(question):
    return re.findall(r"\S[^.]*\.", question.context)


def test_the_ordering_check_on_the_papers_first_example():
    premises = [Exceeds("Wang", "Li"), Exceeds("Zhao", "Qian"), Exceeds("Sun", "Li"), Exceeds("Qian", "Sun")]
    options = [Exceeds("Zhao", "Li"), Exceeds("Wang", "Zhao"), Exceeds("Wang", "Sun"), Exceeds("Sun", "Zhao")]
    assert ordering_follows(premises, options) == [True, False, False, False]


def test_the_conditional_check_accepts_ponens_and_tollens_but_not_their_fallacies():
    p, q = Claim("P", "x", True), Claim("Q", "x", True)
    options = [p, p.negated(), q, q.negated()]
    assert [conditional_follows([Rule(p, q), given], options) for given in options] == [
        [True, False, True, False],
        [False, True, False, False],
        [False, False, True, False],
        [False, True, False, True],
    ]
    with pytest.raises(ValueError, match="contradict"):
        conditional_follows([p, p.negated()], options)


def test_the_syllogism_check_on_classical_forms():
    def form(text):
        return Categorical("all" if text[1] in "ae" else "some", text[0], text[2], text[1] in "ai")

    def follows(premises, options):
        return syllogism_follows(list(map(form, premises.split())), list(map(form, options.split())))

    assert follows("SaM MaP", "SaP PaS SeP") == [True, False, False]
    assert follows("SiM MeP", "SoP SeP SiP") == [True, False, False]
    assert follows("SaM PaM", "SaP SiP SoP") == [False, False, False]
    with pytest.raises(ValueError, match="exists"):
        follows("SaM MaP", "SiP")


def read_back(family, text):
    """A sentence's meaning from its English alone, without the generator's templates."""
    if family == "ordering":
        a, adjective, b = re.fullmatch(r"(\w+) is (?:\w+ )?(\w+) than (\w+)\.", text).groups()
        is_more = adjective in ("taller", "older", "faster", "richer", "stronger", "heavier", "louder")
        return Exceeds(a, b) if is_more else Exceeds(b, a)
    if family == "conditional":
        claims = [Claim(name, quality, not no) for name, no, quality in re.findall(r"([A-Z]\w+) is (not )?(\w+)", text)]
        return claims[0] if len(claims) == 1 else Rule(*(claims[::-1] if " if " in text else claims))
    said = words(text)
    verb = said.index("is" if "is" in said else "are")
    quantity = "some" if said[0] in ("some", "at", "a") else "all"
    affirms = not {"no", "none", "not"} & set(said)
    return Categorical(quantity, said[verb - 1].removesuffix("s"), said[-1].removesuffix("s"), affirms)


def test_exactly_the_labelled_option_follows_from_the_english_and_every_proof_sentence_is_needed(splits):
    deep = generate_splits({"test": 6}, held_out_depths=[5, 6])["test"]
    for question in splits["validation"][:450] + deep:
        family = question.columns["family"]
        follows = generator.MAKE_AND_CHECK[family][1]
        logical = [text for text in sentences(question) if re.search(r"\b(is|are)\b", text)]
        options = [read_back(family, option) for option in question.options]
        verdicts = follows([read_back(family, text) for text in logical], options)
        assert verdicts == [index == question.label for index in range(4)]

        proof = [question.context[start:end] for start, end in question.columns["proof"]]
        assert len(proof) == question.columns["depth"] + (family == "conditional") < len(logical)
        assert follows([read_back(family, text) for text in proof], [options[question.label]]) == [True]
        for left_out in proof if question.columns["depth"] < 4 else []:
            assert not any(follows([read_back(family, text) for text in logical if text != left_out], options))


def test_a_wrong_puzzle_stops_the_generator(monkeypatch):
    def mislabelled(voice, depth):
        draft = families.ordering(voice, depth)
        return Draft(draft.proof, draft.distractors, draft.options[::-1])

    monkeypatch.setitem(generator.MAKE_AND_CHECK, "ordering", (mislabelled, ordering_follows))
    with pytest.raises(AssertionError, match="intended option"):
        generate_splits({"train": 1})


def test_the_seed_decides_and_the_train_size_leaves_held_out_puzzles_alone():
    first, larger, other = (generate_splits({"train": n, "test": 9}, seed=s) for n, s in ((9, 0), (18, 0), (9, 1)))
    assert (first["test"], first["train"]) == (larger["test"], larger["train"][:9])
    assert first["test"] != other["test"]


def test_the_default_puzzles_are_those_that_stored_runs_were_scored_on():
    questions = [q for split in generate_splits({"train": 90, "validation": 90}).values() for q in split]
    assert digest([[q.context, q.question, q.options, q.label] for q in questions]).startswith("3f68e2e0be1c80a6")


def test_no_puzzle_repeats_in_any_order_of_sentences(splits):
    passages = [frozenset(sentences(question)) for questions in splits.values() for question in questions]
    assert len(set(passages)) == len(passages)


def test_some_names_and_phrasings_are_held_out(splits):
    train, held_out = (" ".join(q.context for q in splits[name]) for name in ("train", "validation"))
    for mark in (*wording.NAMES.held_out, "Provided that", "None of the", "clearly", "A few"):
        assert mark in held_out
        assert mark not in train


def test_strict_held_out_puzzles_have_no_name_or_kind_from_training():
    splits = generate_splits({"train": 900, "test": 300}, held_out_depths=[4, 5], strict=True)
    said = {name: {w.removesuffix("s") for q in split for w in words(q.context)} for name, split in splits.items()}
    train, test = said["train"], said["test"]
    pools = (wording.NAMES, wording.KINDS)
    names = {name.lower().removesuffix("s") for pool in pools for name in (*pool.common, *pool.unseen)}
    assert len(names & test) == 32
    assert not names & test & train


def test_families_and_depths_are_even(splits):
    counts = Counter((q.columns["family"], q.columns["depth"]) for q in splits["validation"])
    assert len(counts) == 9
    assert set(counts.values()) == {300}


def positions(question, option):
    passage = words(question.context)
    content = [word for word in words(option) if word not in ("is", "are", "than", "not", "no", "all", "some")]
    return [[index for index, found in enumerate(passage) if found.rstrip("s") == word.rstrip("s")] for word in content]


def overlap(option, text):
    return len(set(words(option)) & set(words(text))) / len(set(words(option)))


SHORTCUTS = {
    "position": lambda q, option: q.options.index(option),
    "length in characters": lambda q, option: len(option),
    "length in words": lambda q, option: len(words(option)),
    "word overlap": lambda q, option: overlap(option, q.context),
    "mention count": lambda q, option: sum(map(len, positions(q, option))),
    "mention count of the subject": lambda q, option: len(positions(q, option)[0]),
    "last mentioned": lambda q, option: max(max(found, default=-1) for found in positions(q, option)),
    "subject last mentioned": lambda q, option: max(positions(q, option)[0]),
    "likeness to the other options": lambda q, option: sum(overlap(option, other) for other in q.options),
}


def accuracy(questions, score):
    credits = []
    for question in questions:
        scores = [score(question, option) for option in question.options]
        credits.append((scores[question.label] == max(scores)) / scores.count(max(scores)))
    return fmean(credits)


@pytest.mark.parametrize("name", SHORTCUTS)
def test_no_shortcut_scores_over_30_percent_in_either_direction(splits, name):
    assert accuracy(splits["validation"], SHORTCUTS[name]) <= 0.30
    assert accuracy(splits["validation"], lambda *args: -SHORTCUTS[name](*args)) <= 0.30


def test_a_model_of_the_options_without_their_passage_scores_30_percent_at_most(splits):
    def grams(option):
        said = words(option)
        return [*enumerate(said), *zip(said, said[1:], strict=False)]

    outcomes = defaultdict(lambda: [0.25])
    for question in splits["train"]:
        for index, option in enumerate(question.options):
            for gram in grams(option):
                outcomes[gram].append(index == question.label)
    rates = defaultdict(lambda: 0.25, {gram: fmean(found) for gram, found in outcomes.items()})

    def score(_, option):
        return fmean(rates[gram] for gram in grams(option))

    assert accuracy(splits["validation"], score) <= 0.30 < accuracy(splits["train"], score)


def chain_ends(question, option):
    """How the sentences that mention an option's terms use them, without the terms themselves."""
    family = question.columns["family"]
    premises = [read_back(family, text) for text in sentences(question) if re.search(r"\b(is|are)\b", text)]
    said = read_back(family, option)
    if family == "ordering":
        return any(p.high == said.high for p in premises), any(p.low == said.low for p in premises)
    if family == "syllogism":
        signs = tuple(p.affirms == said.affirms for p in premises if p.predicate == said.predicate)
        return any(p.subject == said.subject for p in premises), signs
    rule = next(p for p in premises if isinstance(p, Rule) and said.name in (p.condition.name, p.result.name))
    return rule.result.name == said.name, said in (rule.condition, rule.result)


@pytest.mark.parametrize("strict", [False, True])
def test_the_chains_ends_give_half_of_the_strict_puzzles_and_more_of_the_others(strict):
    splits = generate_splits({"train": 1800, "validation": 1800}, train_depths=[2, 3], strict=strict)
    outcomes = defaultdict(list)
    for question in splits["train"]:
        for index, option in enumerate(question.options):
            outcomes[question.columns["family"], chain_ends(question, option)].append(index == question.label)
    rates = {ends: fmean(found) for ends, found in outcomes.items()}
    for family in generator.DEFAULT_FAMILIES:
        questions = [question for question in splits["validation"] if question.columns["family"] == family]
        found = accuracy(questions, lambda q, option: rates[q.columns["family"], chain_ends(q, option)])
        assert found == pytest.approx(0.5, abs=0.04) if strict else found > 0.56


def test_the_strict_puzzles_are_those_that_stored_runs_were_scored_on():
    splits = generate_splits({"train": 90, "test": 90}, held_out_depths=[4, 5], strict=True)
    rows = [[q.context, q.question, q.options, q.label] for split in splits.values() for q in split]
    assert digest(rows).startswith("0dbeaf9e824566be")


def test_the_check_of_general_rules_needs_every_condition_and_knows_contraposition():
    red, cold, round_ = (Claim("Kim", quality, True) for quality in ("red", "cold", "round"))
    rule = General((Claim("", "red", True), Claim("", "cold", True)), Claim("", "round", True))
    assert general_follows([rule, red, cold], [round_, round_.negated()]) == [True, False]
    assert general_follows([rule, red, Claim("Bo", "cold", True)], [round_, round_.negated()]) == [False, False]
    assert general_follows([rule, red, round_.negated()], [cold, cold.negated()]) == [False, True]
    with pytest.raises(ValueError, match="contradict"):
        general_follows([rule, red, cold, round_.negated()], [red])


def said_of(name, text):
    """The claim in "is not a baker", "are bakers" or "do not help Ben"."""
    holds, text = " not " not in f" {text} ", re.sub(r"^(is|are|does|do) (not )?", "", text)
    if " " in text and not text.startswith("a "):
        return Claim(name, re.sub(r"s? ", " ", text), holds)
    return Claim(name, f"a {text[:-1]}" if text[:-1] in wording.KINDS.all else text, holds)


def read_rule(text):
    """The meaning of a sentence of the families about one person, from its English alone."""
    text = text.removesuffix(".")

    def clause(part):
        return said_of(*part.split(" ", 1))

    if found := re.fullmatch(r"(?:If|Whenever) some\w+ (.*), (?:then )?they (.*)|Anyone who (is a \w+) (.*)", text):
        conditions, result = filter(None, found.groups())
        return General(tuple(said_of("", each) for each in conditions.split(" and they ")), said_of("", result))
    if found := re.fullmatch(r"(?:All )?(.*) (?:people|individuals) (.*)", text):
        return General(tuple(Claim("", word, True) for word in found[1].lower().split(", ")), said_of("", found[2]))
    if found := re.fullmatch(r"(.*) only (?:if|when) (.*)", text):
        return Rule(clause(found[1]), clause(found[2]))
    if found := re.fullmatch(r"(?P<b>.*) unless (?P<a>.*)", text) or re.fullmatch(r"Unless (?P<a>.*), (?P<b>.*)", text):
        return Rule(clause(found["a"]).negated(), clause(found["b"]))
    if text.split()[0] in wording.NAMES.all:
        return clause(text)
    opening, kind, rest = re.fullmatch(r"(All |Every |Each |No |None of the |)(\w+?)s? ((?:is|are) .*)", text).groups()
    result = said_of("", rest)
    return General((Claim("", f"a {kind.lower()}", True),), result.negated() if opening[:2] == "No" else result)


def test_the_answer_about_one_person_follows_from_the_english_and_from_no_part_of_its_proof():
    chosen = ["individual", "rules", "exceptions"]
    for question in generate_splits({"test": 180}, held_out_depths=[1, 2, 3, 5], families=chosen)["test"]:
        options = list(map(read_rule, question.options))
        premises = {text: read_rule(text) for text in sentences(question)}
        assert general_follows(list(premises.values()), options) == [n == question.label for n in range(4)]
        proof = [question.context[start:end] for start, end in question.columns["proof"]]
        assert general_follows([premises[text] for text in proof], options)[question.label]
        for left_out in proof:
            assert not any(general_follows([said for text, said in premises.items() if text != left_out], options))


def test_a_verdict_is_true_false_or_unknown_as_the_english_has_it(monkeypatch):
    monkeypatch.setattr(generator, "_JUDGED", ["individual", "rules", "exceptions"])
    questions = generate_splits({"test": 240}, families=["true-false", "true-false-unknown"])["test"]
    for question in questions:
        (statement,) = map(read_rule, re.findall(r"[A-Z]\w+ [a-z][\w ]*\.", question.question))
        true, false = general_follows(list(map(read_rule, sentences(question))), [statement, statement.negated()])
        assert question.options[question.label] == ("True" if true else "False" if false else "Unknown")
        assert bool(question.columns["proof"]) == (true or false)
    assert min(Counter(question.label for question in questions).values()) > 25


def test_an_unknown_family_is_refused():
    with pytest.raises(ValueError, match="names riddles.*true-false"):
        generate_splits({"train": 1}, families=["riddles"])
