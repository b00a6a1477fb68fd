"""The wordings of the prover's row and ranking puzzles. The grammar was developed on the first set alone."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Setting:
    """One kind of puzzle. Each field holds wordings with `|` between them, and places count from the start.

    `{a}`, `{b}` and `{c}` are things, `{nth}` is an ordinal, `{k}` a number and `{day}` a weekday.
    """

    things: str
    intro: str
    before: str
    place: str
    ask: str
    from_end: str = ""
    first: str = ""
    last: str = ""
    not_place: str = ""
    just_before: str = ""
    beside: str = ""
    apart: str = ""
    between: str = ""
    after_and_before: str = ""


DEVELOPMENT = [
    Setting(
        things="Ada|Boris|Cleo|Dev|Elsa|Finn|Gus",
        intro="{n} friends sit in a row: {list}.|{list} are sitting side by side on a bench.",
        before="{a} sits to the left of {b}.|{b} is somewhere to the right of {a}.|{a} is seated left of {b}.",
        place="{a} is {nth} from the left.|{a} sits in the {nth} seat from the left.",
        from_end="{a} is {nth} from the right.",
        first="{a} sits at the left end.|{a} is the leftmost.|Nobody sits to the left of {a}.",
        last="{a} is on the far right.|The rightmost person is {a}.",
        not_place="{a} is not {nth} from the left.",
        just_before="{a} sits immediately to the left of {b}.|{b} is directly to {a}'s right.",
        beside="{a} sits next to {b}.|{a} and {b} are next to each other.",
        apart="{a} does not sit beside {b}.|{a} and {b} are not adjacent.",
        between="{b} sits somewhere between {a} and {c}.",
        ask="Who sits {nth} from the left?|Who is in the {nth} seat from the left?",
    ),
    Setting(
        things="Hana|Igor|Jade|Kofi|Lena|Milo|Nora",
        intro="{n} runners, {list}, ran a race, with no ties.|{list} took part in a race.",
        before="{a} finished before {b}.|{b} came in after {a}.|{a} beat {b}.|{b} crossed the line behind {a}.",
        place="{a} finished {nth}.|{a} came in {nth} place.|{a} was the {nth} to finish.",
        from_end="{a} finished {nth} from last.",
        first="{a} won the race.|{a} was the winner.",
        last="{a} came last.|{a} finished in last place.",
        not_place="{a} did not finish {nth}.|{a} wasn't {nth}.",
        just_before="{a} finished just ahead of {b}.|{b} finished one place behind {a}.",
        between="{b} finished between {a} and {c}.",
        ask="Who finished {nth}?|Which runner took {nth} place?",
    ),
    Setting(
        things="the lamp|the vase|the clock|the rug|the mirror|the kettle|the chair",
        intro="A shop sells {n} items, all at different prices: {list}.",
        before="{a} is cheaper than {b}.|{b} costs more than {a}.|{a} is less expensive than {b}.",
        place="{a} is the {nth} cheapest.",
        from_end="{a} is the {nth} most expensive.",
        first="{a} costs the least.|{a} is cheaper than all the others.",
        last="The most expensive item is {a}.",
        not_place="{a} is not the {nth} cheapest.",
        ask="Which item is the {nth} cheapest?",
    ),
    Setting(
        things="algebra|biology|chemistry|drama|economics|French|geography",
        intro="{n} exams are held on consecutive days, starting on Monday, one each day. They are {list}.",
        before="{a} is held before {b}.|{b} takes place later in the week than {a}.|"
        "The {a} exam precedes the {b} exam.",
        place="{a} is on {day}.|The {a} exam is scheduled for {day}.",
        first="{a} comes first.",
        last="{a} is the last exam.",
        not_place="{a} is not on {day}.",
        just_before="{a} is the day before {b}.|{b} immediately follows {a}.",
        beside="{a} and {b} are on consecutive days.",
        ask="Which exam is on {day}?",
    ),
    Setting(
        things="the red box|the blue box|the green box|the black box|the white box|the pink box|the grey box",
        intro="{n} boxes are stacked in a pile: {list}.",
        before="{a} is above {b}.|{b} lies somewhere below {a}.|{a} is higher than {b}.",
        place="{a} is {nth} from the top.",
        from_end="{a} is the {nth} box from the bottom.",
        first="{a} is on top.|{a} is at the top of the pile.",
        last="{a} is at the bottom.",
        just_before="{a} is directly above {b}.|{b} is right under {a}.",
        ask="Which box is {nth} from the top?",
    ),
]

HELD_OUT = [
    Setting(
        things="Omar|Petra|Quinn|Rosa|Sven|Tara|Ugo",
        intro="{list} are waiting in line at a bakery.|There are {n} customers in a queue. Their names are {list}.",
        before="{a} is ahead of {b}.|{b} stands somewhere behind {a}.|{a} is standing in front of {b}.",
        place="{a} is {nth} in line.|{a} stands in position {k}.|The {nth} person in the queue is {a}.",
        from_end="{a} is {nth} from the back.",
        first="{a} is at the front of the line.|No one is ahead of {a}.",
        last="{a} is last in the queue.|{a} stands at the very back.",
        not_place="{a} isn't {nth} in line.",
        just_before="{b} is right behind {a}.|{a} stands directly in front of {b}.",
        beside="{a} is standing next to {b}.",
        apart="{a} and {b} do not stand next to one another.",
        between="{b} is somewhere between {a} and {c}.",
        ask="Who is {nth} in line?|Which customer stands {nth} from the front?",
    ),
    Setting(
        things="the Fiat|the Volvo|the Honda|the Jeep|the Audi|the Ford|the Mazda",
        intro="{n} cars are parked side by side: {list}.|In a row of {n} parking spaces stand {list}.",
        before="{a} is parked to the left of {b}.|{b} stands further right than {a}.|{b} is on the right of {a}.",
        place="{a} is the {nth} car from the left.|{a} occupies the {nth} space from the left.",
        from_end="{a} is parked {nth} from the right.",
        first="{a} is parked at the far left.|The leftmost car is {a}.",
        last="{a} is at the right-hand end of the row.",
        not_place="{a} is not the {nth} car from the left.",
        just_before="{a} is parked just to the left of {b}.|{b} is immediately right of {a}.",
        beside="{a} is parked beside {b}.|{a} is adjacent to {b}.",
        apart="{a} isn't parked next to {b}.",
        between="{b} is parked between {a} and {c}.",
        ask="Which car is {nth} from the left?|Which one is parked {nth} from the left?",
    ),
    Setting(
        things="Vera|Wim|Xena|Yusuf|Zoe|Arlo|Bea",
        intro="{n} cousins, {list}, all have different ages.|No two of the {n} children {list} are the same age.",
        before="{a} is older than {b}.|{b} is younger than {a}.|{b} is not as old as {a}.",
        place="{a} is the {nth} oldest.|The {nth} eldest is {a}.",
        from_end="{a} is the {nth} youngest.",
        first="{a} is older than everyone else.|{a} is the eldest of them all.",
        last="The youngest is {a}.",
        not_place="{a} isn't the {nth} oldest.",
        ask="Who is the {nth} oldest?|Which of them is the {nth} oldest?",
    ),
    Setting(
        things="Carla|Dmitri|Esme|Farid|Greta|Hugo|Ines",
        intro="{list} each live on a different floor of a building with {n} floors.",
        before="{a} lives below {b}.|{b} lives on a higher floor than {a}.|{b} lives somewhere above {a}.",
        place="{a} lives on the {nth} floor.|{a} is on floor {k}.",
        first="{a} lives on the bottom floor.",
        last="{a} lives on the top floor.|{a} lives above all the others.",
        not_place="{a} does not live on the {nth} floor.",
        just_before="{b} lives one floor above {a}.|{a} lives directly below {b}.",
        ask="Who lives on floor {k}?|Who lives on the {nth} floor?",
    ),
    Setting(
        things="J|K|L|M|N|P|Q",
        intro="{n} singers - {list} - perform one at a time.|Exactly {n} singers will perform in sequence: {list}.",
        before="{a} performs earlier than {b}.|{b} must perform at some time after {a}.|{a} performs before {b} does.",
        place="{a} performs {nth}.|{a} is the {nth} singer to perform.",
        first="{a} goes first.",
        last="{a} performs last.|{a} is the final singer.",
        not_place="{a} cannot perform {nth}.",
        just_before="{b} performs right after {a}.|{a} is immediately followed by {b}.",
        beside="{a} performs either immediately before or immediately after {b}.",
        after_and_before="{b} performs after {a} but before {c}.",
        ask="Who performs {nth}?|Which singer must perform {nth}?",
    ),
    Setting(
        things="Leeds|York|Derby|Bath|Hull|Luton|Wigan",
        intro="{n} teams are ranked in a league table: {list}.",
        before="{a} is ranked higher than {b}.|{b} ranks below {a}.|{a} placed above {b}.",
        place="{a} is ranked {nth}.|{a} is in {nth} place.",
        from_end="{a} is {nth} from the bottom.",
        first="{a} is at the top.",
        last="{a} is ranked last.",
        not_place="{a} did not place {nth}.",
        just_before="{a} is exactly one place above {b}.",
        ask="Which team is ranked {nth}?",
    ),
]
