"""From the files that users have to questions: each format's rows, then their columns, options and labels."""
