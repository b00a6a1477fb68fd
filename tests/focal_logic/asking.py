"""Short ways to put a question to the prover, without a matcher."""

from focal_logic import prove

JUDGEMENTS = ["True", "False", "Unknown"]


def judge(context, statement):
    return prove(context=context, question=statement, options=JUDGEMENTS, matcher=None)


def choose(context, question, *options):
    return prove(context=context, question=question, options=options, matcher=None)


def quoted(context, spans):
    return [context[start:end] for start, end in spans]
