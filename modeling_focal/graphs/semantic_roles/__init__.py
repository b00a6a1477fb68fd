"""Semantic roles in place of facts: a labeller made of rules, and the graph of what it finds."""
