"""One module per command. Each parses its flags before it imports what does the work, so that help needs no torch."""
