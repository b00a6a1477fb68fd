"""The explicit connectives of the Penn Discourse Treebank 2.0. A connective's id is its place here, from 1.

Of the pairs (either ... or, if ... then, neither ... nor, on the one hand ... on the other hand), each half is listed.
"""

CONNECTIVES = tuple(
    connective.strip()
    for connective in """
    accordingly, additionally, after, afterward, also, alternatively, although, and, as, as a result,
    as an alternative, as if, as long as, as soon as, as though, as well, because, before, before and after, besides,
    but, by comparison, by contrast, by then, consequently, conversely, earlier, either, else, except, finally, for,
    for example, for instance, further, furthermore, hence, however, if, if and when, in addition, in contrast,
    in fact, in other words, in particular, in short, in sum, in the end, in turn, indeed, insofar as, instead, later,
    lest, likewise, meantime, meanwhile, moreover, much as, neither, nevertheless, next, nonetheless, nor, now that,
    on the contrary, on the one hand, on the other hand, once, or, otherwise, overall, plus, previously, rather,
    regardless, separately, similarly, simultaneously, since, so, so that, specifically, still, then, thereafter,
    thereby, therefore, though, thus, till, ultimately, unless, until, when, when and if, whereas, while, yet
    """.split(",")
)
