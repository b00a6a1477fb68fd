"""Puzzles: a set-up declares a small world, and the rules, the stem and the options are read against it."""
