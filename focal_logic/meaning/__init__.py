"""Reading, part three: from a syntax tree to a formula."""
