"""The learned walk over facts and rules: its steps, automaton and layer."""
