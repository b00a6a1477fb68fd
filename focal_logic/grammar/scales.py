"""Which scale a comparative measures, and in which direction."""

# Each line names a scale, then the words that count up it, then those that count down.
_SCALES = """
tall: tall / short
long: long / short
old: old / young new recent
heavy: heavy weigh / light
fast: fast quick quickly rapid / slow slowly
expensive: expensive costly pricey dear cost / cheap inexpensive affordable
big: big large / small little
high: high / low
good: good well / bad badly poorly
rich: rich wealthy / poor
strong: strong / weak
hot: hot warm / cold cool
wide: wide broad / narrow
thick: thick / thin
fat: fat / thin slim skinny
deep: deep / shallow
far: far distant / near close
loud: loud noisy / quiet
bright: bright / dim dark
hard: hard difficult / easy
happy: happy / sad
smart: smart clever intelligent / stupid dumb
safe: safe / dangerous
clean: clean / dirty
wet: wet / dry
great: great /
"""
SENSES: dict[str, list[tuple[str, int]]] = {}
for _line in _SCALES.strip().splitlines():
    _name, _words = _line.split(":")
    for _sign, _side in zip((1, -1), _words.split("/"), strict=True):
        for _word in _side.split():
            SENSES.setdefault(_word, []).append((_name, _sign))


def scale_of(adjective: str, mentioned: frozenset[str]) -> tuple[str, int]:
    """Give an adjective's scale and sign. "Short" opposes "tall" or "long", whichever the text has `mentioned`."""
    senses = SENSES.get(adjective, [])
    if len(senses) > 1:
        senses = [sense for sense in senses if sense[0] in mentioned]
    return senses[0] if len(senses) == 1 else (adjective, 1)
