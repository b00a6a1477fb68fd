"""The chain layer, which learns to walk over facts and rules."""
