"""spaCy's attribute ruler, with the same result in a fraction of the time.

The stock matcher tries each of some 180 rules on every token, which takes a quarter of the whole pipeline's time.
Nearly all of them look at one token's word, tag and label, so their outcome is remembered.
"""

from typing import Any

_KEY = ("LOWER", "TAG", "DEP")
_MOST_REMEMBERED = 100_000


class RememberingMatcher:
    """Stands in for the ruler's `Matcher`."""

    def __init__(self, ruler: Any) -> None:
        stock = ruler.matcher
        self.by_token, self.others = type(stock)(ruler.vocab), type(stock)(ruler.vocab)
        for number, rule in enumerate(ruler.patterns):
            for pattern in rule["patterns"]:
                is_local = len(pattern) == 1 and pattern[0].keys() <= set(_KEY)
                (self.by_token if is_local else self.others).add(str(number), [pattern])
        self.known: dict[tuple[int, ...], list[int]] = {}

    def __call__(self, doc: Any, **settings: Any) -> list[tuple[int, int, int]]:
        matches = self.others(doc, **settings) if len(self.others) else []
        if len(self.known) > _MOST_REMEMBERED:
            self.known.clear()
        for index, key in enumerate(map(tuple, doc.to_array(list(_KEY)).tolist())):
            if key not in self.known:
                self.known[key] = [rule for rule, _, _ in self.by_token(doc[index : index + 1], **settings)]
            matches += [(rule, index, index + 1) for rule in self.known[key]]
        return matches
