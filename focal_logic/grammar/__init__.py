"""Reading, part two: from words to trees, by rules that consume every token."""
