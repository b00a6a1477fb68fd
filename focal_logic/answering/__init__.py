"""Answering: what a question asks for, and which option the verdicts then pick."""
