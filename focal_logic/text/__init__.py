"""Reading, part one: from text to sentences of tagged words."""
