"""Solving: from formulas to proofs and counterexamples, with z3."""
