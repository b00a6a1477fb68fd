"""What the prover knows about words. It takes no other word to mean anything but itself."""
