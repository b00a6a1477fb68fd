"""Answer the questions in a file with a model that has chains, and print each proof.

python examples/show_proof.py outputs/demo examples/question.jsonl
"""

import sys

from transformers import AutoModel, AutoProcessor

from data_collators import load_questions
from modeling_focal import MultipleChoicePipeline

model, file = sys.argv[1:]
questions = load_questions(file)
pipe = MultipleChoicePipeline(AutoModel.from_pretrained(model), processor=AutoProcessor.from_pretrained(model))
for question, answer in zip(questions, pipe(questions), strict=True):
    print(f"\n{question.context}\n{question.question}")
    print(f"\nAnswer: {answer['answer']} ({max(answer['scores']):.0%})")
    print("Proof:" if answer.get("chain") else "No chain of the passage's sentences leads to it.")
    for number, (start, end) in enumerate(answer.get("chain", []), start=1):
        print(f"  {number}. {question.context[start:end]}")
