"""The phrases of puzzles, each with the symbols that stand for it. A table's lines apply in their order.

A line is a regular expression over whole words, "=>", and the replacement. A line without "=>" goes on in the next
with more alternatives. Round brackets only group, and braces capture. WORD is any word, and `#item`, `#set`, `#number`
and `#ordinal` are a name, a group's noun and a number, of which `#number:1` is "one".
"""

COMMON = r"""
(, |— )?(though |but |although )?not necessarily in (that|this|the|the same) order( given| listed)?( ,)? =>
it (is|was|has( now)? been) (also |later )?(known|established|decided|found) that( :)?|(we|you) (also )?know that
    namely|viz|(takes?|took|taking) part|those(?= of)|as well|also|at all =>
{(lift|take|took|set|get|got|drop|kick)(s|ped|ping|ting|ed|ing)?} off => \1
(takes?|took|taking) place => is
\( but not both \) => , but not both ,
(has|have|had|needs?|(is|are) (certain|sure|bound|required)) to|insists? on => must
refuses? to|(is|are) not (allowed|permitted|willing|able) to => can not
could|may|might => can
never => not
or else => or
whereas|while => but
if (, )?(and|but) only if( ,)? => iff
only{( WORD)*} (if|when) => \1 onlyif
whenever|when(?= )|provided( that)?|as long as => if
the #number:1(?= who| with| in| that) => the individual
{#ordinal|last|final|the} #number:1(?! of| #set)|{#item} #number:1(?=$| ,| is| and| but) => \1\2
(?<!plural )#set {plural #set} => \1
at (some|any) (time|point)|some ?time|anywhere|some(?= #set (before|after)) => somewhere
(a )?more (great|large) number of => more
(a )?more small number of => fewer
a total of|precisely|(only|just)(?= #number)|#number:1 and only(?= #number:1) => exactly
at least|no (fewer|less) than => atleast
at most|not? more than|up to(?= #number)|a maximum of => atmost
more than(?= #number) => morethan
(fewer|less) than(?= #number) => fewerthan
each other|#number:1 another => eachother
nobody|nothing|none|no #number:1(?! #set) => no
{every|any|some}(one|body|thing) => \1
else|others|another|rest => other
cent(re|er) => middle
(straight|right)(?= (before|after|behind|above|below|under|next|beside|in front|ahead))
    directly|immediate|just => immediately
next to last|penultimate => #ordinal:2 last
(immediately )?(next (door )?to|beside|adjacent|side by side|on either side of|(a |the )?neighbou?rs?) => beside
(immediately )?(opposite|across (the table )?from) => opposite
cost(s|ing)? {(the )?(more|less|most|least)} => is \1 expensive
weigh(s|ed)? {(the )?(more|less|most|least)} => is \1 heavy
{score[ds]? (the )?(more|less|most|least)}(?! high| low) => \1 high
{(more|less) {expensive|heavy|high} than #item (but|and) (more|less)}(?= than) => \1 \2
"""

# A comparative is "more" and its adjective, and a superlative "most". "#left" is the direction, and "left" the end.
DIRECTIONS = r"""
not {(\S+ )?}(as|so) {WORD} as => \1less \2
prior to|preceding|(followed|succeeded) by => before
(?<!the )following|preceded by => after
precede[sd]? => is before
follows?|followed => is after
beats? => is more win
beaten by => less win
(wins?|won)(?! an? | any | no | more | #| exactly | atleast | morethan )|winner => is most win
in front(?= of)|more (close|near) to the front => ahead
more (close|near) to the (back|rear) => behind
(the )?head of the => front
the end of the (line|queue) => back
{(immediately )?}(on|to) (the )?{#item} 's {(immediately )?(left|right|west|east)} => ownside \1\3 of \2
(more far )?{left|right|west|east}(?= of (?!the (row|line|shelf|bench|street))| than) => #\1
{left|right|top|bottom}most|{left|right|west|east|front|back|top|bottom} end => far \1\2
lowermost => bottom
uppermost => top
most far => far
((#number:1|either|any) of the|an|#number:1|either)( #number:2| extreme| far)* ends?( #set)?
    (at|on) the (#number:2 )?(extreme )?ends => anend
neither (extreme )?end => not anend
"""

# A word that starts with "cue_" says something of the arrangement. `setups.py` gives each its meaning.
SETUPS = r"""
(in a manner |in an order )?(according to|in accord(ance)? with|consistent with|subject to)|as follows$
    (the|these) (following )?(WORD )?(conditions?|rules|restrictions|constraints) (must )?apply
    follows? #number (rules|conditions)|^some of(?= .* (following|follows))|(?<=following )(is |to be )true =>
(from |with )?(the )?#ordinal:1 {(\S+ ){0,9}?}(to|through|and) (the )?(#ordinal|last)
    from #number:1 {(\S+ ){0,9}?}to #number|\( #ordinal \) => cue_ordered \1\2
(the )?(next|#ordinal:1)(?= #number)|from #number:1 end (of the WORD )?to the other|(on|in) the same day$
    so far|in order to|in all|(?<=#number:2 )of (which|whom|them)|(?<=help )eachother|at regular intervals
    (, )?(so that|with|and) #set (number )?#number (is )?beside #set (number )?#number =>
(no|not) ((?!same|than|more|less)WORD |#set )*(any|some) other( #set| WORD){0,4}$ => cue_whole
(exactly |only )?#number:1 (#set |WORD ){0,3}?(at a time|(after|by) (the other|other|#number:1))
    after eachother|in (turn|sequence|succession)|sequentially|successively|a sequence|running order
    (?<!numbered )consecutively(?! numbered)|(the|an) order( of| in which)? => cue_time cue_unshared
in (a )?clockwise (order|direction)|clockwise => cue_clockwise
(in )?(chronological |numerical )?order|ordered|ordering|chronologically|arrived? => cue_time
no #number:2 (beside|consecutive|successive) => not
beside(?= plural #set)|consecutive(ly)?|sequential(ly)?|successive =>
a?round (a|the|her|his|their) (WORD ){0,2}table|(circular|round|square) (WORD )?table|in a (circle|ring)
    around a (campfire|fire) => cue_circle cue_unshared
((all|every|each) )?(facing|faces?|looking) (inwards?|it|eachother)
    (all |every |each )?(facing|faces?|looking) (towards? )?(the|their) (middle|table|\w*fire) => cue_inward
((all|every|each) )?(facing|faces?) (north|south|east|west|forwards?|the same (way|direction))
    #number:1 (to|on each|per) (a )?side|(on|along) #number:1 side of|(is|are) shar(ed|ing)(?= a ) =>
(single |straight |horizontal )?row|beside(?! #)|on a (bench|shelf) => cue_row cue_unshared
in (a )?(single|straight) (line|file)|in a line|lined up => cue_line cue_unshared
in line|queu(e|es|ing|eing|ed) => cue_queue cue_unshared
pile[ds]?|stack(ed)? => cue_stack cue_unshared
race[ds]?|tournament|contest|competition|competed => cue_race
rank(s|ed|ing|ings)? => cue_ranking
(with )?no ties|no #number:2 tied => cue_unshared
(at the )?same time( as any other( #set)?)?|simultaneously|concurrently|(on |in )?the same date => atonce
(to|for|by) (themselves|itself|himself|herself)|(of )?(their|its|his|her) own|differ(s|ent)? in
    (a )?(distinct|separate)(?= #set) => different
morethan #number:1 time|more than once => twice
(exactly |only )?once( each)?|#number:1 time => once
(and )?no (#set )?(is|are) repeated => atmost once
weigh the same => same weight
(are|is) the only|(and )?no other(?= plural|$| —)|and only (those|these) => cue_whole
(start|beginn)ing( on)? {monday|tuesday|wednesday|thursday|friday} => cue_\1
{either #set} (, )+but not both => \1
no {#set} (is|can be) shared => different \1
no #number:2 (#set |WORD )*(share|same)( #set| WORD)* or( #set| WORD)*$ => cue_unlike
(on|in|at|for) any( #number:1| given)?(?= #set) => each
(are|were) (among|amongst|(exactly )?#number of the) => some
(before|after)(?= WORDing| WORD WORD$)|as any other( #set)?|a (group|set) of|out of|otherwise empty
    (the )?other #number (plural )?#set (are|is) (empty|vacant|unoccupied)
    (lowermost|most low|bottom|ground) #set is (numbered|#set) #number:1( .* (top\w*|most high) .*#number)? =>
(divided|split|shared) between|some of(?= (the |these )?(following )?#number) => of
a single(?= #set) => #number:1
{#number plural #set} of {#number}(?=$| [,—:(]) => \1 each \2 individual
{#number} heads {(plural )?#set} => \2 each \1
{#number} heads => \1
{#number} or more => atleast \1
{atleast #number} (, )?(and|but) {atmost #number} => \1 \2
(either )?{#number} or {#number} => atleast \1 atmost \2
{#number( (plural )?#set)?} (to )?a {#set} => \1 per \2
"""

RULES = r"""
{(between|separat)\w* .*?}( ,)? (whichever|regardless|no matter|whether( or not)?|in either order)(?!.* not ).*$ => \1
(, )?(according to|consistent with|subject to|in accordance with) the following( WORD)?|^(assume|suppose) that
    the remaining(?= #number(?! plural #set are))|exactly once|numbered|whole|entire|(?<=help )eachother =>
(and|but) no other( plural| of| #set)* => noother
by (it|him|her)self|on (its|his|her) own|all alone => alone
shar(es?|ed|ing) => share
separates? => between
consecutively => consecutive
faces?|facing => opposite
in common => common
(the )?same number of => same count
(all and only|exactly) the same(?! count) => alike
kept apart( from)?|separate(?= plural) => different
(exactly )?as many => many
it is (not the case|false) that => not
(is|are) (left )?out|left out => is not
{any|each|every} #number:1 => \1
whoever|whichever => every
the (?!only|other|same|first|last)WORD(?= who) => the individual
the remaining(?= (#number )?(plural )?#set($| is #item$| are [a-z ]*#item)) => the other
together or not at all|together or not|always( WORD)* together => must together
(counting )?from the {left|right|front|back|top|bottom} , {(the )?#item is (the )?#ordinal} => \2 \1
^(going|counting|moving) {clockwise|anticlockwise} , {.*?} after {.*?} after => \2 \1 \3 \1
^(going|counting|moving) {clockwise|anticlockwise} , {.*?} after => \2 \1
(?<=[a-z] )(?<!immediately )(?<!far )(on|to) the (left|right)(?= ,| and |$) => onthatside
{(most|least) WORD} of (them all|them|all)$ => \1
^if {(both )?}{#item and #item}{( WORD)* , (then )?}they => if \1\2\3\2
{#item , if} (it|he|she) => \1
not {(WORD )*}until => \1after
((intermediate )?(in (WORD|#set) )?|in )between (them|their( plural)?( #set| WORD)) => inbetween
"""

# "Wh" is the word that asks, and "fitting" says that an arrangement keeps the rules.
STEMS = r"""
^(based on|on the basis of|according to|from|given|using|under)( the| this| these)(?= [a-z ]*,| it ) => bythe
bythe( above| given)?( information| passage| clues| rules| conditions)?( above)?( ,|(?= it )) =>
it is (correct|safe) to conclude that|it (can be (inferred|concluded)|follows) that => it must be true that
it is impossible that => it can not be true that
^(assum(e|ing)|suppos(e|ing)|given)( that)? => if
^of (the following|these) , which( #number:1)?|(which|each|any|all)( #number:1)? of (the following|these|them)
    which( #number:1)? of the (above|below) => wh
(is invalid|does not (logically )?follow|is not necessarily true|need not be true)$ => must true except
(exactly )?how many => howmany
howmany (different |possible )*(teams|committees|groups|squads|panels|menus|line-ups) => howmany ways
^(?!.*\b(wh|howmany)\b){(.*? )?(, |then )|}((in|on|at|for|to|with) )?wh(ich( #number:1)?|at|om?|ose|ere|en) => \1wh
^(?!.*\b(wh|howmany)\b){.*} (which(?= #set$| WORD$)|whom$) => \1 wh
^(of|among) the (#number )?(plural )?#set ,|where|those|these(?= plural)|(?<!not )necessarily|definitely|certainly
    (?<=wh )else|so that .* (satisfied|met)$|(on|in) it$|is it the case that they|(is|are) another|matched
    (in|on|for) any( #number:1 of the)?( #number)?( plural)? #set(?= except$)|(?<=be )(WORD )?together(?= except$|$)
    in the (sequence|order|schedule|arrangement|ranking)(?! of| in| from)|would(?= be)|both of (which|whom) =>
it {must|can|could|can not} be (true|the case) that$ => wh \1 true
it {must|can|could|can not} be (true|the case) that => \1
wh is the (#set |position )of {#item} (with respect|relative|in relation) to {#item} => \1 wh \2
wh (plural )?(statements?|options?|combinations?|conclusions?|judge?ments?|allocations?) => wh
(can|could) be (inferred|concluded|deduced)|(logically )?follows$ => must true
(true|correct) (of|about|for) the WORD|correct$ => true
is impossible|not possible => can not true
is possible$ => can true
(is|are) (an? )?(acceptable|possible|valid|allowed|permitted)( and)?|(lists|represents|gives) an acceptable
    (would|does) not violate the (WORD )?(conditions|rules) => can fitting
(complete|full) and accurate|accurate and complete|full|lists all => complete
accurately (represents|lists)|lists|(an )?accurate|correct|listed|listing|acceptable|possible
    different(?= .*(could|can))
    (, )?(any|each|all)( #number:1)? of (which|whom)|(is|are) there( ,)?( (any|each)( #number:1)? of (which|whom))? =>
(a |another )?(pairs?|groups?) of( #number)?(?= plural| #set)|pairs? => pair
(?<!in )groups?( of #number)?|(?<=be the )(team|committee)|(running )?order(s|ing)?|sequences?|rankings?|schedules?
    arrangements|line-?up|allocations?|assignments?|matching|selections?|ways|the way|combinations?|membership
    composition|makeup|itinerary|timetable|distribution|placement|contents => arrangement
(maximum|most (great|large)) number => maximum
(minimum|most small|least|fewest) number => minimum
(completely|fully|entirely) (determined|resolved)|it can be determined|only #number:1(?= arrangement) => determined
if substituted for the (condition|constraint|restriction|rule|information|requirement) that => substituted
would have the same effect .* => effect
consists? of => consist
"""

TRUTH = r"""
never (lies?|lied)|(always )?(tells?|telling|told|speaks?|speaking|spoke) (only )?the truth
    (?<!be )(?<!following is )true => truthful
never truthful|(always )?((tells?|telling|told) (a lie|lies)|lies?|lied|fibbing)
    (?<!be )(?<!following is )false|a lie => lying
innocent => not guilty
left(?= the| it| an? ) => had
(, |; )?(and |while |but )?the (others?|rest)( #number)?( plural #set)? (is |are )?(lying|truthful)
    ^(later )?(it (is|was) (WORD ){1,3}that|(we|you|the WORD) (also )?(knows?|learns?) that|it turns out that)
    #number:1 or the other|(each|every) #number:1(?! of)|#number:2 (kinds|types|sorts|tribes) =>
{same|different} (types|kinds|tribes?) => \1
these(?= (#number )?plural) => the
"""
