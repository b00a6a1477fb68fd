"""One sentence pattern a line, as `passage => statement`."""

import random

import pytest

from tests.focal_logic.asking import judge, quoted

TRUE = """
Ann either sings or dances. Ann does not sing. => Ann dances.
The dog bit the man. => The man was bitten by the dog.
If Ann is rich, Bob is poor; Cy is tall. => Cy is tall.
ALL CATS ARE MAMMALS. TOM IS A CAT. => TOM IS A MAMMAL.
A is heavier than B. C weighs less than B. => C is lighter than A.
Some pens are books. All books are pencils. => Some pencils are pens.
No A are B. Some C are A. => Some C are not B.
All A are B. All B are C. => All A are C.
John is a bachelor. No bachelor is married. => John is not married.
Tom is older than Sue and younger than Raj. => Raj is older than Sue.
If anyone cheats, everyone fails. Bo cheats. => Cy fails.
Anyone who is taller than Bob can ride. Ann is taller than Cy. Cy is taller than Bob. => Ann can ride.
Rome is north of Naples and Milan is north of Rome. => Naples is south of Milan.
Whoever breaks a window pays a fine. Leo broke a window. => Leo pays a fine.
Every student who fails the test must retake it. Mia is a student. Mia failed the test. => Mia must retake the test.
Some doctors are runners. No runner is lazy. => Some doctors are not lazy.
All squares are rectangles. Not all rectangles are squares. => Some rectangles are not squares.
Either the butler or the maid took the ring. The maid did not take the ring. => The butler took the ring.
The ring was taken by the butler. => The butler took the ring.
All men are mortal. Socrates is a man. => Socrates is mortal.
Every cat chases some mouse. Tom is a cat. => Tom chases a mouse.
Every farmer who owns a donkey feeds it. Pia is a farmer. Pia owns Eeyore. Eeyore is a donkey. => Pia feeds Eeyore.
Ann runs faster than Bob. Cy runs slower than Bob. => Ann runs faster than Cy.
Ann is not as old as Bob. Cy is older than Bob. => Ann is younger than Cy.
Ann is taller than Bob but shorter than Cy. => Cy is taller than Bob.
Ann is taller than Bob and Cy. Di is taller than Ann. => Di is taller than Cy.
A is north of B. C is south of B. => A is north of C.
At least one of Ann and Bob is guilty. Ann isn't guilty. => Bob is guilty.
If Ann sings, so does Bob. Ann sings. => Bob sings.
A student passes if she studies. Ann is a student. Ann studies. => Ann passes.
When the bell rings, the children go home. The bell rang. => The children went home.
if it is raining then the ground is wet. it is raining => the ground is wet
P -> Q. Q -> R. P. => R
All bloops are razzies. All razzies are lazzies. => All bloops are lazzies.
Every student in the class passed. Tom is a student. Tom is in the class. => Tom passed.
Ann is not only smart but also kind. => Ann is kind.
Anyone who is not a member must pay. Zed is not a member. => Zed must pay.
Ann eats apples or pears. Ann doesn't eat pears. => Ann eats apples.
Ann is happy provided that Bob calls. Bob calls. => Ann is happy.
Dogs and cats are pets. Rex is a dog. => Rex is a pet.
If a guest has a pass, he/she may enter. Ann is a guest. Ann has a pass. => Ann may enter.
If the bus is late I miss class. The bus is late. => I miss class.
J, K and L sing in turn. J sings either just before or immediately after K. K sings first. => J sings second.
T and V are tall. => T is tall.
Jo and Kim cannot both be on the team. Jo is on the team. => Kim is not on the team.
Jo and Kim can't both be chosen. Jo is chosen. => Kim is not chosen.
S is taller than T and Q. => S is taller than Q.
P or Q. Not P. => Q
Al, Bo and Cy sit in a row. Counting from the right, Al is third. => Al is the leftmost.
All parcels heavier than the box go by rail. P is a parcel. P is heavier than the box. => P goes by rail.
All students in the chess club are in Year 9. Tom is a student in the chess club. => Tom is in Year 9.
If the gate is open, the sheep escape. The gate is open. => The sheep escape.
Everyone except Bob passed. => Ann passed.
Having a key is sufficient for opening the door. Ann has a key. => Ann can open the door.
Zip is a red car. => Zip is a car.
"""
FALSE = """
Everyone except Bob passed. => Bob passed.
A ticket is necessary for entry. Tom has no ticket. => Tom can enter.
No dogs are allowed in the park. Rex is a dog. => Rex is allowed in the park.
Tom will come only if Sue comes. Sue won't come. => Tom will come.
Ann earns more than Bob. Cy earns less than Bob. => Cy earns more than Ann.
Exactly one of Ann, Bob and Cy is guilty. Ann is guilty. => Bob is guilty.
Only Ann has a key. => Bob has a key.
It is false that both Ann sings and Bob dances. Ann sings. => Bob dances.
Students pass only if they study. Ann is a student and does not study. => Ann passes.
There are no cats in the house. Tom is a cat. => Tom is in the house.
None of the students failed. Bo is a student. => Bo failed.
Ann has no children. => Ann has a child.
Every giraffe is taller than every dog. Gia is a giraffe. Rex is a dog. => Rex is taller than Gia.
"""
NOTHING_FOLLOWS = """
Ann lacks a coat. All coats are garments. => Ann lacks a garment.
Ann pretends that she is a nurse. => Ann is a nurse.
Ann almost won the race. => Ann won the race.
Ann denies that Bob is rich, and that Cy is poor. => Cy is poor.
Nobody knows that Ann is rich. => Ann is not rich.
If Ann knows that Bob sings, she leaves. Bob sings. => Ann leaves.
It is not certain that Ann is rich. => Ann is not rich.
Ann is not always late. => Ann is not late.
Some cats are black and some cats are white. => Some cats are black and white.
All birds except penguins fly. Pip is a bird. => Pip flies.
All birds fly, except penguins. Pip is a bird. => Pip flies.
Birds usually fly. Pip is a bird. => Pip flies.
Almost all birds fly. Pip is a bird. => Pip flies.
Two students passed. Bo is a student. => Bo passed.
Ann and Bob lifted the piano together. => Ann lifted the piano.
Ann is a better cook than Bob. Bob is a better singer than Cy. => Ann is a better cook than Cy.
Ann is twice as old as Bob. Bob is twice as old as Cy. => Ann is twice as old as Cy.
Ann is the tallest girl. Bob is a boy. => Ann is taller than Bob.
Ann is next to Bob. Bob is next to Cy. => Ann is next to Cy.
Ann beat Bob. Bob beat Cy. => Ann beat Cy.
Ann is the mother of Bob. Bob is the father of Cy. => Ann is the mother of Cy.
Ann will go unless it rains. It rains. => Ann will not go.
Ann gave Bob the book. => Bob gave Ann the book.
Dogs chase cats. => Cats chase dogs.
All employees who work on Sunday get a bonus. Raj is an employee. Raj works on Saturday. => Raj gets a bonus.
Perhaps Ann is rich and Bob is poor. => Bob is poor.
Ann hopes Bob is rich and Cy is poor. => Cy is poor.
Is Ann rich? All rich people are happy. => Ann is happy.
Ann is rich or so they say. => Ann is rich.
Ann is rich, according to Bob. => Ann is rich.
Ann is rich, Bob says. => Ann is rich.
"Ann is rich," said Bob. => Ann is rich.
Ann is rich, or Bob is poor and Cy is tall. Ann is rich. => Cy is tall.
In my dream, Ann is rich and Bob is poor. => Bob is poor.
Cats and dogs that bite are dangerous. Tom is a cat. => Tom is dangerous.
A lion escaped. Leo is a lion. => Leo escaped.
Ann sings well or badly. => Ann sings well.
Ann stopped smoking. => Ann smokes.
Ann used to smoke. => Ann smokes.
Ann would be rich if she had won. => Ann is rich.
Ann could have won. => Ann won.
Ann is too young to vote. => Ann is young.
Ann is not happy because she is rich. => Ann is rich.
Some doctors are runners. No runner is lazy. => No doctors are lazy.
The ring was taken by the butler. => The ring took the butler.
Tom is a teacher at Yale and a student at Harvard. => Tom is a student at Yale.
Ann and Bob are married. Cy and Di are married. => Ann and Cy are married.
Ben says that Ann is tall and Cy is short. => Cy is short.
It is possible that Ann is tall, and Cy is short. => Cy is short.
Few students passed. Tom is a student. => Tom passed.
Students protested. Ann is a student. => Ann protested.
Ann wants to buy a car. => Ann buys a car.
Ann refused to sing or dance. => Ann danced.
Ann likes a man who sings and dances. => Ann dances.
If Ann sings, Bob dances and Cy claps. => Cy claps.
Bob dances and Cy claps if Ann sings. => Bob dances.
All swans are white. That is a myth. Sid is a swan. => Sid is white.
All people are mortal. Rex is a dog. => Rex is mortal.
Everyone loves someone. => Someone is loved by everyone.
Ann runs faster than Bob. Bob swims faster than Cy. => Ann runs faster than Cy.
Ann arrived before Bob. Bob left before Cy. => Ann arrived before Cy.
Ann has more books than Bob. Bob has more pens than Cy. => Ann has more books than Cy.
Ann didn't leave because Bob came. => Ann left.
Ann doubts that Bob is rich or Cy is poor. Bob is not rich. => Cy is poor.
According to Bob, Ann is a spy. => Ann is a spy.
Ann has two cats. => Ann has three cats.
Ann is looking for a unicorn. => There is a unicorn.
Tom claims the following. All cats bark. Tib is a cat. => Tib barks.
If it snows, we will stay. Then we will read. => We will read.
Ann knows that if Bob sings, Cy leaves, but if Di sings, Cy stays. => Cy leaves.
The only pets here are cats and dogs. Rex is a pet here. => Rex is a cat.
Bread is better than nothing. => Bread is better than pizza.
Bob is the tallest in the group. Cy is a giraffe. => Bob is taller than Cy.
No animals are plants. All pupils are animals. => Jack is a plant.
It could be that Ann sings, or it could be that Bob dances. Ann does not sing. => Bob dances.
Ann was rich. => Ann is rich.
Ann will be a judge. All judges are rich. => Ann is rich.
Ann is building a house. => Ann has built a house.
Ann must wear a helmet. => Ann wears a helmet.
Ann and Bob weigh 150 kilos. => Ann weighs 150 kilos.
Most cats purr. Tom is a cat. => Tom purrs.
All horses eat hay. Dobbin is a wooden horse. => Dobbin eats hay.
Jumbo is a small elephant. All elephants are animals. => Jumbo is a small animal.
Ann looks after Bob. Bob looks after Cy. => Ann looks after Cy.
Tom met Bob. If Tom calls Bob, he smiles. Tom calls Bob. => Tom smiles.
"""


def lines(table):
    return pytest.mark.parametrize("passage, statement", [line.split(" => ") for line in table.strip().split("\n")])


@lines(TRUE)
def test_what_follows_is_proved_true(passage, statement):
    result = judge(passage, statement)
    assert (result.answer, result.basis) == ("True", "proved")


@lines(FALSE)
def test_what_is_ruled_out_is_proved_false(passage, statement):
    result = judge(passage, statement)
    assert (result.answer, result.basis) == ("False", "proved")


@lines(NOTHING_FOLLOWS)
def test_a_trap_is_neither_proved_nor_assumed(passage, statement):
    assert judge(passage, statement).answer in ("Unknown", None)


@pytest.mark.parametrize(
    "passage, statement, answer, assumption",
    [
        ("If it snows, school is closed. School is open.", "It snows.", "False", 'taken to rule out "open"'),
        ("Either Ann sings or Bob dances. Ann sings.", "Bob dances.", "False", "one and not both"),
        ("All elves are tall.", "Some elves are tall.", "True", "to have members"),
        ("Birds have feathers. No mammal has feathers. Tweety is a bird.", "Tweety is a mammal.", "False", "every one"),
        ("All doors are not locked. Gate 1 is a door.", "Gate 1 is locked.", "False", "that none is"),
        ("Ann is left of Bob. Bob is left of Cy.", "Ann is left of Cy.", "True", "one straight line"),
    ],
)
def test_an_answer_that_takes_something_for_granted_says_what(passage, statement, answer, assumption):
    result = judge(passage, statement)
    assert (result.answer, result.basis) == (answer, "assumed")
    assert assumption in " ".join(result.assumptions)


def test_a_proof_runs_from_the_fact_to_the_claim_and_leaves_the_rest_out():
    passage = "All makers are patient. Bo is tall. All potters are makers. Uma is a potter."
    proof = quoted(passage, judge(passage, "Uma is patient.").proof)
    assert proof == ["Uma is a potter.", "All potters are makers.", "All makers are patient."]


def test_each_step_of_a_chain_of_rules_uses_an_earlier_one():
    steps = ["It rains.", "If it rains, Ann sings.", "If Ann sings, Bob dances.", "If Bob dances, Eve claps."]
    steps += ["If Eve claps, Tom laughs.", "If Tom laughs, Sue smiles."]
    for seed in range(5):
        passage = " ".join(random.Random(seed).sample(steps, len(steps)))
        assert quoted(passage, judge(passage, "Sue smiles.").proof) == steps


def test_a_counterexample_describes_how_the_statement_could_be_false():
    result = judge("If it rains, the match is cancelled. The match is cancelled.", "It rains.")
    assert result.counterexample == ("It does not rain.", "The match is cancelled.")
    assert judge("All cats are mammals.", "All mammals are cats.").counterexample == (
        "There is something that is a mammal.",
        "It is not a cat.",
    )
    assert judge("All cats have whiskers. Tom has whiskers.", "Tom is a cat.").counterexample == (
        "Tom is not a cat.",
        "Tom has whiskers.",
    )


def test_what_could_not_be_read_is_listed():
    passage = "Ann sings. Most of them, oddly enough, never asked why."
    assert quoted(passage, judge(passage, "Ann sings.").unread) == ["Most of them, oddly enough, never asked why."]
