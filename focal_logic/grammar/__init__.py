"""Reading, part two: from words to a syntax tree. Each rule gives a tree for a run of words, or None."""
