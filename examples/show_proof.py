"""Prove the answers to the questions in a file, and print each proof as text. It needs no trained model.

python examples/show_proof.py examples/question.jsonl
"""

import sys

from data_collators import load_questions
from focal_logic import Prover

questions = load_questions(sys.argv[-1])
for question, result in zip(questions, Prover().prove_all(questions), strict=True):
    print(f"\n{question.context}\n{question.question}\n")
    if result.basis is None:
        print(f"Left open. {result.reason}")
        continue
    print(f"Answer: {result.answer}")
    for assumption in result.assumptions:
        print(f"Assuming: {assumption}")
    if result.counterexample:
        print(f"The passage allows this: {' '.join(result.counterexample)}")
    if result.proof:
        print("Proof, checked by the solver:")
    for number, (start, end) in enumerate(result.proof, start=1):
        print(f"  {number}. {question.context[start:end]}")
