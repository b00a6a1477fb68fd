"""The words that are never an opaque part of a leaf. A sentence with one is read with its meaning, or is unread.

These lists have to be complete, and the grammar need not be. A word is also guarded in its inflected forms.
"""

from .closed import NUMBERS, ORDINALS, listed

EXCEPTION = listed(
    "except excepting exception exceptional but besides apart aside other otherwise else exempt exemption exclude "
    "excuse excused waive barring unlike instead rather however although though despite nevertheless nonetheless yet "
    "whereas regardless notwithstanding only solely exclusively alone merely just rest remainder remaining sole "
    "without override overrule conversely versa vice"
)
CHANGE = listed(
    "then now nowadays anymore longer used swap switch exchange change replace reverse rearrange overtake become "
    "cease later earlier afterwards afterward subsequently previously previous formerly former ex originally "
    "initially eventually finally recently lately currently once ago since until till again already still soon "
    "meanwhile sometime ever today yesterday tomorrow tonight abolish repeal scrap outdated"
)
TRUTH = listed(
    "true truly truth truthful truthfully untrue false falsely lie liar fib honest dishonest knight knave say tell "
    "claim state assert declare deny allege insist announce report reply remark admit confess swear boast joke "
    "pretend bluff believe think suppose assume imagine dream guess suspect doubt reckon according rumour rumor myth "
    "legend fiction fictional imaginary wrong incorrect correct mistake mistaken error nonsense misprint ignore "
    "disregard apply"
)
INFERENCE = listed(
    "so therefore thus hence consequently accordingly conclude conclusion infer inference deduce imply prove follow "
    "following statement premise sentence argument clue rule assumption mean converse necessary necessarily "
    "sufficient enough provided providing"
)
ARRANGEMENT = listed(
    "around opposite face facing neighbour neighbor neighbouring neighboring adjacent next beside between left right "
    "leftmost rightmost above below under over beneath underneath behind ahead front back top bottom middle centre "
    "center end before after beyond past among amongst against toward towards row line queue circle circular oval "
    "clockwise anticlockwise counterclockwise diagonal diagonally corner side order sequence position rank storey "
    "tie tied consecutive alternate north south east west last final backwards backward upside loop cycle "
    "precede same different differ equal identical respectively together"
)
NUMBER = {*NUMBERS, *ORDINALS} | listed(
    "zero sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand "
    "million billion dozen half quarter twice thrice double triple single pair couple trio most more less least many "
    "much few fewer fewest several various numerous lot plenty majority minority percent average total altogether "
    "combined jointly apiece per exactly another extra multiple certain sum"
)
KINSHIP = listed(
    "mother father parent mum mom dad son daughter brother sister sibling twin triplet husband wife spouse uncle "
    "aunt nephew niece cousin grandmother grandfather grandparent grandma grandpa granny grandson granddaughter "
    "grandchild stepmother stepfather stepson stepdaughter ancestor descendant relative related widow widower"
)
# After a hedge, what follows is not asserted. The last line holds of a kind, and of none of its members.
HEDGE = listed(
    "perhaps maybe possibly possible impossible probably probable likely unlikely usually often sometimes rarely "
    "seldom hardly barely scarcely almost nearly typically generally normally mostly mainly largely partly commonly "
    "frequently occasionally allegedly supposedly reportedly apparently presumably seemingly seem appear tend always "
    "even rare common extinct endangered widespread scarce plentiful abundant species invent evolve"
)

# An unread sentence with one of these may be about the other sentences, even if it shares no word with them.
FAR_REACHING = EXCEPTION | CHANGE | TRUTH | INFERENCE | ARRANGEMENT
GUARDED = FAR_REACHING | NUMBER | KINSHIP | HEDGE
