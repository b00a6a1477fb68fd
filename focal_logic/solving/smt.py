"""Writes formulas in SMT-LIB. z3 parses that far faster than Python can build its terms one by one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from ..formulas import (
    And,
    Atom,
    Distinct,
    Formula,
    Gap,
    Implies,
    Leaf,
    Linear,
    Loose,
    Not,
    Or,
    Place,
    Quantifier,
    Ranking,
    Same,
    Scale,
    Term,
    Unknown,
    Variable,
    Whole,
    free_variables,
    is_ground,
)

MAX_INSTANCES = 20_000


def _all(parts: Sequence[str]) -> str:
    return f"(and true {' '.join(parts)})"


def _any(parts: Sequence[str]) -> str:
    return f"(or false {' '.join(parts)})"


def _integer(number: int) -> str:
    return str(number) if number >= 0 else f"(- {-number})"


@dataclass
class Script:
    """Writes formulas, and collects their declarations. Things are an uninterpreted sort, which scales map to integers.

    Where a question's things can be listed, a universal is written out for each. That decides the same formulas, and
    on a long chain of rules z3 takes milliseconds with it and gives up without.
    """

    names: dict[tuple[str, Hashable, int], str] = field(default_factory=dict)
    declarations: list[str] = field(default_factory=lambda: ["(declare-sort Thing 0)"])
    listed: dict[str, None] = field(default_factory=dict)
    finite: bool = True  # No formula makes new things out of others, as "everyone has a mother" does.
    depths: list[int] = field(default_factory=list)
    domain: Sequence[str] = ()
    witnesses: int = 0

    def write(self, formulas: Sequence[Formula]) -> list[str]:
        written = [self._formula(formula, True, frozenset()) for formula in formulas]
        domain = list(self.listed) or [self.name("thing", "", 0, "Thing")]
        if not self.depths or not self.finite or sum(len(domain) ** depth for depth in self.depths) > MAX_INSTANCES:
            return written
        self.domain, self.witnesses = domain, 0
        return [self._formula(formula, True, frozenset()) for formula in formulas]

    def name(self, kind: str, key: Hashable, arity: int, sort: str) -> str:
        if (kind, key, arity) not in self.names:
            self.names[kind, key, arity] = name = f"{kind}{len(self.names)}"
            self.declarations.append(f"(declare-fun {name} ({'Thing ' * arity}) {sort})")
        return self.names[kind, key, arity]

    def _apply(self, kind: str, key: Hashable, terms: Sequence[Term], sort: str) -> str:
        name = self.name(kind, key, len(terms), sort)
        return f"({name} {' '.join(map(self._term, terms))})" if terms else name

    def _term(self, term: Term) -> str:
        if isinstance(term, Variable):
            return f"x{term.number}"
        written = self._apply("thing", term.name, term.parts, "Thing")
        if is_ground(term):
            self.listed[written] = None
        else:
            self.finite = False
        return written

    def _value(self, scale: Scale, term: Term) -> str:
        return self._apply("scale", scale, [term], "Int")

    def _formula(self, formula: Formula, positive: bool, universals: frozenset[Variable]) -> str:
        match formula:
            case Leaf(body) | Loose(body):
                return self._formula(body, positive, universals)
            case Not(body):
                return f"(not {self._formula(body, not positive, universals)})"
            case And(parts):
                return _all([self._formula(part, positive, universals) for part in parts])
            case Or(parts):
                return _any([self._formula(part, positive, universals) for part in parts])
            case Implies(condition, body):
                return self._formula(Or((Not(condition), body)), positive, universals)
            case Quantifier():
                return self._quantifier(formula, positive, universals)
            case Atom(predicate, terms, time):
                return self._apply("holds", (predicate, time), terms, "Bool")
            case Linear():
                return self._linear(formula)
            case Whole(number):
                return f"(is_int {self.name('number', number, 0, 'Real')})"
            case Same(terms):
                return f"(= {' '.join(map(self._term, terms))})"
            case Distinct(terms):
                return f"(distinct {' '.join(map(self._term, terms))})" if len(terms) > 1 else "true"
            case Gap(scale, (first, second), relation, size):
                return f"({relation} (- {self._value(scale, second)} {self._value(scale, first)}) {_integer(size)})"
            case Place(scale, (term,), number):
                value, last = self._value(scale, term), self.name("size", scale, 0, "Int")
                return f"(= {value} {number if number > 0 else f'(- {last} {-number - 1})'})"
        return self._ranking(formula)

    def _linear(self, linear: Linear) -> str:
        weights = [weight for weight, _ in linear.summands]
        if any(isinstance(part, Unknown) for _, part in linear.summands):
            terms = (f"(* {_integer(w)} {self.name('number', part, 0, 'Real')})" for w, part in linear.summands)
            return f"({linear.relation} (+ 0.0 {' '.join(terms)}) {_integer(linear.size)})"
        # z3 counts far faster with its pseudo-Boolean constraints, whose weights are positive, than with sums.
        parts = [self._formula(part if w > 0 else Not(part), True, frozenset()) for w, part in linear.summands]  # type: ignore[arg-type]
        size = linear.size - sum(w for w in weights if w < 0) + (linear.relation == ">")
        if size < 0 or not parts:
            return f"({linear.relation} 0 {_integer(size if parts else linear.size)})"
        kind = {"<=": "pble", "=": "pbeq"}.get(linear.relation, "pbge")
        return f"((_ {kind} {size} {' '.join(str(abs(w)) for w in weights)}) {' '.join(parts)})"

    def _ranking(self, ranking: Ranking) -> str:
        values = [self._value(ranking.scale, term) for term in ranking.terms]
        last = self.name("size", ranking.scale, 0, "Int")
        parts = [f"(<= 1 {value} {last})" for value in values]
        if not ranking.has_ties and len(values) > 1:
            parts.append(f"(distinct {' '.join(values)})")
        if ranking.is_closed:
            parts.append(f"(= {last} {len(values)})")
        if ranking.is_closed and ranking.has_ties:  # After two in first place comes the third.
            parts += [f"(= {v} (+ 1 {' '.join(f'(ite (< {other} {v}) 1 0)' for other in values)}))" for v in values]
        elif ranking.is_closed:  # It follows from the rest, but z3 would take long to see it.
            parts += [_any([f"(= {value} {place + 1})" for value in values]) for place in range(len(values))]
        return _all(parts)

    def _quantifier(self, quantifier: Quantifier, positive: bool, universals: frozenset[Variable]) -> str:
        names = [self._term(variable) for variable in quantifier.variables]
        every = quantifier.kind == "every"
        universal = every == positive
        dependent = not universal and bool(universals & free_variables(quantifier))
        self.finite = self.finite and not dependent
        if universal or dependent:
            universals = universals | set(quantifier.variables)
        condition = self._formula(quantifier.condition, positive != every, universals)
        body = f"({'=>' if every else 'and'} {condition} {self._formula(quantifier.body, positive, universals)})"
        if not universal and not dependent:
            for name in names:
                self.witnesses += 1
                self.listed[witness := self.name("witness", str(self.witnesses), 0, "Thing")] = None
                body = f"(let (({name} {witness})) {body})"
            return body
        self.depths.append(len(universals))
        if not self.domain:
            return f"({'forall' if every else 'exists'} ({' '.join(f'({name} Thing)' for name in names)}) {body})"
        for name in names:
            body = (_all if every else _any)([f"(let (({name} {thing})) {body})" for thing in self.domain])
        return body
