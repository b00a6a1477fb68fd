"""Reading, part three: from trees to formulas. Whatever could mean two things raises `UnreadError`."""
