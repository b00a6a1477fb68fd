"""Questions: what one is, how files and tables are read as questions, and generated puzzles. None of it needs torch."""
