"""Splits a sentence into tokens, with contractions and symbols written out."""

import re
import unicodedata

Tokens = tuple[str, ...]
_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"[‘’`]", "'"),
        (r"[“”„«»]", '"'),
        (r"</?(?:b|i|u|em|strong)>|[\u200b-\u200d\ufeff]|\*\*", ""),
        (r"(?<=\w)' (?=(?:t|s)\b)", "'"),
        (r"\b(can)(?:not|'t)\b", r"\1 not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have)nt\b|(?<=\w)n't\b", r"\1 not"),
        (r"(?<=\w)'ll\b", " will"),
        (r"(?<=\w)'re\b", " are"),
        (r"(?<=\w)'ve\b", " have"),
        (r"(?<=\w)'d\b", " would"),
        (r"(?<=\bi)'m\b", " am"),
        (r"\b(he|she|it|there|that|who|what)'s\b", r"\1 is"),
        (r"(?<=\ws)'(?= \w)", "'s"),
        (r"\bno[ -]one\b", "nobody"),
        (r"\b(?:s/he|he(?:/| or )she|she(?:/| or )he)\b", "they"),
        (r"\bhis(?:/| or )her\b", "their"),
        (r"\bhim(?:/| or )her\b", "them"),
        (r"\band/or\b|∨", " or "),
        (r"\biff\b|<-+>|<=>|[↔⇔]", " if and only if "),
        (r"-+>|=>|[→⇒]", " implies "),
        (r" & |∧", " and "),
        (r"¬", " not "),
        (r"(?<=[<>=≤≥]) ?\b([A-Z])\b(?= ?[<>=≤≥])", r" \1 ; \1 "),
        (r"(?<=\b[A-Z]) *= *(?=[A-Z]\b)", " is exactly as great as "),
        (r">=|≥", " is no less than "),
        (r"<=|≤", " is no greater than "),
        (r">", " is greater than "),
        (r"<", " is less than "),
        (r"--+|[—–]| - ", " — "),
        (r"(?<=second|.third|fourth|.fifth|..next)-(?:(to)-)?(?=last\b|most\b|least\b|\w+est\b)", r" \1 "),
        (r"\b(left|right|top|bottom)[- ]most\b", r"\1most"),
        (r"\b(left|right)-hand\b", r"\1"),
        (r"-(?=store?y\b)", " "),
    ]
]
_TOKEN = re.compile(r"(?:[A-Za-z]\.){2,}|\d+(?:[.,:]\d+)+|\w+(?:[-/]\w+|'(?!s\b)\w+)*[+#]*|'s\b|[^\w\s.?!。]")


def tokenise(sentence: str) -> Tokens:
    """Give a sentence's words, quotation marks and inner punctuation."""
    sentence = unicodedata.normalize("NFKC", sentence)
    for pattern, replacement in _SPELLINGS:
        sentence = pattern.sub(replacement, sentence)
    tokens = _TOKEN.findall(sentence)
    while tokens and tokens[-1] in ",;:":
        tokens.pop()
    return tuple(tokens)
