"""Results and findings that are written out, for the tests of what the commands and the pages make of them."""

from focal_logic import Grounds, Result
from focal_logic.findings import Finding
from focal_reasoner.answering import key_check, proving
from focal_reasoner.explain import explainer

PASSAGE = "Ann is taller than Ben. Ben is taller than Cy."
OPTIONS = ["Ann is the tallest.", "Cy is taller than Ann.", "Ann is taller than Cy."]
PROOF = ((0, 23), (24, 46))
ASSUMPTION = "The people who are named are all that there are."
PROVED, ASSUMED = Grounds(proof=PROOF), Grounds(proof=PROOF, assumptions=(ASSUMPTION,))
CASE = Grounds(counterexample=("Someone else is taller than Ann.",))


def asked(question, **others):
    return {"context": PASSAGE, "question": question, "options": OPTIONS, **others}


def answered(label, shown, grounds=PROVED):
    basis = "assumed" if grounds.assumptions else "proved"
    answer = {"label": label, "answer": OPTIONS[label], "basis": basis, "shown": shown}
    return Result(**answer, **vars(grounds), verdicts=("may", "cannot", "must"), grounds=(CASE, PROVED, PROVED))


def ruling_out(*excluded):
    verdicts = tuple("cannot" if option in excluded else "unread" for option in range(3))
    grounds = tuple(PROVED if option in excluded else Grounds() for option in range(3))
    return Result(verdicts=verdicts, grounds=grounds, excluded=excluded, reason="An option could not be read.")


def finding(kind, summary, *reasons):
    return Finding(kind=kind, summary=summary, reasons=reasons)


# By the question's words, its result and its finding. Each has the key A.
KEYS = {
    "Proved?": (answered(0, "true"), finding("confirmed", "The key is right.", ("A is right.", PROVED))),
    "Assumed?": (answered(0, "true", ASSUMED), finding("confirmed", "The key is right.", ("A is right.", ASSUMED))),
    "Unchecked?": (answered(2, "true", ASSUMED), finding("unchecked", "Only an assumption speaks against the key.")),
    "Convention?": (
        answered(2, "true"),
        finding("several_right", "A and C are both right.", ("C is right.", PROVED), ("A is right.", ASSUMED)),
    ),
    "Which must be false?": (
        answered(1, "false"),
        finding("wrong_key", "The key is A, but B is right.", ("B is right.", PROVED)),
    ),
}
# By the question's words, a result for each thing that can be shown.
SHOWN = {
    "Which must be true?": answered(2, "true"),
    "Which must be false?": answered(1, "false"),
    "Which could be true?": answered(0, "possible", CASE),
    "Each must be true EXCEPT:": answered(0, "not necessary", CASE),
    "Which cannot be true?": answered(1, "false", ASSUMED),
}


def script(monkeypatch, results):
    """Replace the prover by one that looks its results up by the question's words."""
    monkeypatch.setattr(proving.Proving, "results", lambda _, questions: (results[q.question] for q in questions))


def script_keys(monkeypatch):
    """Give each question of `KEYS` its result and its finding."""
    script(monkeypatch, {words: result for words, (result, _) in KEYS.items()})
    for module in (key_check, explainer):
        monkeypatch.setattr(module, "check_key", lambda result, _: dict(KEYS.values())[result])
