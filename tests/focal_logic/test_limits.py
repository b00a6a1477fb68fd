import os
import signal
import subprocess
import sys
import threading
from itertools import count, islice, pairwise
from operator import length_hint
from types import SimpleNamespace

import pytest

from focal_logic import Prover
from focal_logic.solving import session
from tests.focal_logic.asking import JUDGEMENTS, choose, judge, quoted
from tests.processes import ROOT

EASY = SimpleNamespace(context="All owls fly. Pip is an owl.", question="Pip flies.", options=JUDGEMENTS)


def answers(*contexts):
    """Ask the easy question of each context, and then of its own."""
    asked = [SimpleNamespace(**{**vars(EASY), "context": context}) for context in contexts]
    return list(Prover(matcher=None).prove_all([*asked, EASY]))


def pigeonholes(rooms):
    """Put one person too many in some rooms, no two together. Refuting that takes a solver exponential time."""
    names = [f"P{i}" for i in range(rooms + 1)]
    sentences = [f"{name} is in {' or '.join(f'R{i}' for i in range(rooms))}." for name in names]
    sentences += [f"At most one of {', '.join(names[1:])} and {names[0]} is in R{i}." for i in range(rooms)]
    return " ".join(sentences)


def test_a_proof_of_fifty_steps_is_given_in_order():
    steps = ["Pip is a k0.", *(f"Every k{i} is a k{i + 1}." for i in range(49))]
    passage = " ".join(sorted(steps))
    assert quoted(passage, judge(passage, "Pip is a k49.").proof) == steps


def test_a_row_of_twelve_is_within_the_solvers_limit():
    names = "Ada Bo Cy Dev Eli Fay Gus Hal Ivy Jo Kit Lev".split()
    clues = [f"{one} is to the left of {two}." for one, two in pairwise(names)]
    context = f"Twelve people sit in a row: {', '.join(sorted(names, reverse=True))}. {' '.join(sorted(clues)[::-1])}"
    assert choose(context, "Who is seventh from the left?", *names).answer == "Gus"


def test_what_is_too_deep_or_too_long_is_left_open_and_the_stream_goes_on():
    deep, long, easy = answers("It is false that " * 30 + "Pip flies.", "Pip is an owl. " * 400)
    assert (deep.label, long.label, easy.answer) == (None, None, "True")
    assert deep.unread and "more than 300 sentences" in long.reason


def test_a_question_past_the_solvers_limit_is_left_open_and_the_stream_goes_on(monkeypatch):
    monkeypatch.setattr(session, "WORK_PER_CHECK", 20_000)
    stuck, easy = answers(pigeonholes(7))
    assert (stuck.label, stuck.reason, easy.answer) == (None, "The solver reached its limit.", "True")


def test_ctrl_c_in_the_solver_stops_the_program_and_is_no_limit(monkeypatch, ctrl_c):
    check = session.z3.Z3_solver_check_assumptions

    def interrupted(*arguments):
        timer = threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT))
        timer.start()
        outcome = check(*arguments)
        reasons.append(session.z3.Z3_solver_get_reason_unknown(*arguments[:2]))
        timer.join()
        return outcome

    reasons = []
    monkeypatch.setattr(session.z3, "Z3_solver_check_assumptions", interrupted)
    with pytest.raises(KeyboardInterrupt):
        answers(pigeonholes(10))
    assert not reasons  # The signal was Python's, as soon as z3 gave way.


def test_a_check_that_the_clock_ends_during_a_pause_is_made_again(monkeypatch):
    check, outcomes = session.Session._check, iter([session.z3.Z3_L_UNDEF])
    monkeypatch.setattr(session.z3.Solver, "reason_unknown", lambda _: "timeout")
    monkeypatch.setattr(
        session.Session, "_check", lambda *given: next(outcomes) if length_hint(outcomes) else check(*given)
    )
    assert [result.basis for result in answers()] == ["proved"] and not length_hint(outcomes)


def test_a_stream_is_read_one_batch_at_a_time():
    taken = count()
    results = Prover(matcher=None).prove_all(EASY for _ in taken)
    assert [result.answer for result in islice(results, 3)] == ["True"] * 3
    assert next(taken) <= 64


def test_the_tagger_keeps_no_word_of_past_questions():
    from focal_logic.text.tagging import load_tagger

    strings = load_tagger("en_core_web_sm").nlp.vocab.strings
    assert judge("Zorblax is a quuxling.", "Zorblax is a quuxling.").answer == "True"
    assert "quuxling" not in strings


def test_importing_the_prover_loads_no_model_library():
    code = "import sys, focal_logic; print({'torch', 'transformers', 'spacy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout == "set()\n"
