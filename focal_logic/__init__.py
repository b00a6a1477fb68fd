"""A prover for questions in English. It reads sentences as formulas and answers with a solver, without training."""

from .prover import DEFAULT_MATCHER, Prover, prove
from .result import Grounds, Result

__all__ = ["DEFAULT_MATCHER", "Grounds", "Prover", "Result", "prove"]
