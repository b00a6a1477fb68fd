// What comes first: the answer, how far it can be trusted, and the prover's grounds for it.

const VERDICTS = { must: "must hold", cannot: "cannot hold", may: "may or may not hold", unread: "not checked" };

// Why an option is the answer although what it says is not certain, by what the prover has shown of it.
const SHOWN = { false: "cannot be true", possible: "could be true", "not necessary": "need not be true" };

function chancesOf(best, scores, others = "any other option") {
  const chances = best.map((option) => percent(scores[option]));
  if (best.length === 1) return `The model gives ${letter(best[0])} ${chances[0]}, more than ${others}.`;
  const figures = new Set(chances).size === 1 ? `${chances[0]} each` : new Intl.ListFormat("en-GB").format(chances);
  return `For the model, ${letters(best)} tie, at ${figures}.`;
}

function guessOf(record) {
  const [guess, excluded] = [answersOf(record), excludedOf(record)];
  if (!excluded.length) return chancesOf(guess, record.scores);
  const isOnlyOneLeft = excluded.length === record.options.length - 1;
  const chances = isOnlyOneLeft
    ? `Only ${letter(guess[0])} is left, and the model gives it ${percent(record.scores[guess[0]])}.`
    : chancesOf(guess, record.scores, "any other option that is left");
  return `A proof rules out ${letters(excluded)}. ${chances}`;
}

function badgeWords({ basis, shown } = {}) {
  if (!basis) return "Guess";
  if (!SHOWN[shown]) return basis === "proved" ? "Proved" : "Follows if";
  return basis === "proved" ? `Shown ${shown}` : `${capitalized(shown)} if`;
}

function heading(record) {
  const [answers, basis] = [answersOf(record), record.prover?.basis];
  const badge = (kind, words) => element("span", { class: `basis ${kind}` }, words);
  if (answers.length !== 1) return [badge("guessed", "No answer"), answers.length > 0 && ` ${letters(answers)} tie`];
  const words = badgeWords(record.prover);
  const answer = [`${letter(answers[0])}: `, prose("span", record.options[answers[0]])];
  if (basis !== "assumed") return [badge(basis ?? "guessed", words), " ", answer];
  return [answer, " ", badge(basis, words)];
}

function againstTheKey(record) {
  if (record.gold === null) return "";
  return markOf(record) + (isRight(record) ? "That is the key." : `The key is ${letter(record.gold)}.`);
}

function cutNotice(record) {
  if (!record.tokens_cut) return false;
  const [first, last] = record.context_read;
  const what = (slice(record.context, 0, first) + slice(record.context, last)).trim() ? "passage" : "question or an option";
  const proved = record.prover?.basis ? " The prover was given all of it." : "";
  return element("p", { id: "cut" }, `✂ The ${what} was cut: the model did not read ${record.tokens_cut} of the tokens.${proved}`);
}

const bullets = (sentences, attributes = {}) => element("ul", { class: "bullets", ...attributes }, sentences.map((text) => prose("li", text)));

function answerSection(record) {
  const { basis, assumptions, reason, label, shown, unread = [] } = record.prover ?? {};
  const disagrees = hasModel(record) && record.best.join() !== answersOf(record).join();
  const isAllRuledOut = excludedOf(record).length === record.options.length;
  const sentences = [
    basis && SHOWN[shown] && `${letter(label)} is the answer because what it says ${SHOWN[shown]}.`,
    againstTheKey(record),
    !basis && answersOf(record).length > 0 && guessOf(record),
    !basis && reason && (isAllRuledOut ? reason : `The prover left it open. ${reason}`),
    disagrees && `Without the prover, ${outcome(record.best)}.`,
    unread.length > 0 && `The prover could not read ${unread.length === 1 ? "one sentence" : `${unread.length} sentences`}, marked in the passage.`,
  ];
  return element(
    "section",
    { id: "answer" },
    findingBanner(record),
    element("h1", {}, heading(record)),
    basis === "assumed" && bullets(assumptions, { id: "assumptions" }),
    element("p", { id: "verdict" }, sentences.filter(Boolean).join(" ")),
    cutNotice(record),
  );
}

const sentenceButton = (record, span) => prose("button", slice(record.context, ...span), { "data-name": spanName(span) });

function arrangementTable([headings, ...rows]) {
  const head = element("tr", {}, headings.map((text) => prose(text ? "th" : "td", text, text ? { scope: "col" } : {})));
  const body = rows.map(([first, ...cells]) => element("tr", {}, prose("th", first, { scope: "row" }), cells.map((text) => prose("td", text || "–"))));
  return element("table", { class: "arrangement" }, headings.some(Boolean) && head, body);
}

function caseOf({ counterexample, arrangement }, lead = "The passage allows this case:") {
  return [muted(lead), arrangement.length ? arrangementTable(arrangement) : bullets(counterexample, { class: "bullets counterexample" })];
}

const stepItems = (record, proof) => proof.map((span) => element("li", {}, sentenceButton(record, span)));

// These sentences get no numbers, so that a number always means a step of the answer's proof.
function groundsOf(record, { proof, counterexample, arrangement, assumptions }) {
  return [
    proof.length && [muted("From these sentences:"), element("ul", { class: "bullets" }, stepItems(record, proof))],
    counterexample.length && caseOf({ counterexample, arrangement }),
    assumptions.length && [muted("Assuming:"), bullets(assumptions)],
  ];
}

// "Unknown" and "None of the above" are right only if no other option is certain, so each of those has its case.
function casesOf({ label, verdicts, grounds, counterexample, arrangement }) {
  const open = [...verdicts.keys()].filter((option) => verdicts[option] === "may" && grounds[option].counterexample.length);
  if (verdicts[label] !== "must" || !open.length) return caseOf({ counterexample, arrangement });
  return open.map((option) => caseOf(grounds[option], `${letter(option)} is not certain, since the passage allows this case:`));
}

function proofSection(record) {
  const { basis, shown, counterexample = [] } = record.prover ?? {};
  const proof = stepsOf(record).length > 0 && element("ol", { id: "proof" }, stepItems(record, stepsOf(record)));
  const section = (title, ...content) => element("section", { id: "grounds" }, element("h2", {}, title), content);
  if (!basis) return proof && section("These sentences cannot all be true", proof);
  const others = proof && [muted("These sentences rule out the other options:"), proof];
  if (counterexample.length) return section(shown === "possible" ? "Example" : "Counterexample", casesOf(record.prover), others);
  if (shown === "possible" || shown === "not necessary") return others && section("Why no other option fits", others);
  if (!proof && record.prover.verdicts.includes("may")) return false; // It may rest on a case that has no words.
  const source = (proof ? "these sentences" : "the question's own words") + (basis === "assumed" ? " and the assumptions" : "");
  const checked = shown === "false" ? `what ${letter(record.prover.label)} says is false, given` : "the answer follows from";
  return section("Proof", muted(`A solver has checked that ${checked} ${source}.`), proof);
}

const roles = (record, option) => [
  record.prover?.label === option && "the answer",
  record.guess?.join() === String(option) && "the guess",
  !record.prover?.basis && excludedOf(record).includes(option) && "ruled out",
  record.gold === option && "the key",
];

function optionRow(record, option) {
  const { verdicts, grounds } = record.prover ?? {};
  const own = grounds?.[option];
  const verdict = verdicts && VERDICTS[verdicts[option]] + (own?.assumptions.length ? ", on an assumption" : "");
  const notes = [hasModel(record) && `model: ${percent(record.scores[option])}`, ...roles(record, option)].filter(Boolean);
  const why = own && groundsOf(record, own).filter(Boolean);
  const row = [
    element("b", {}, letter(option)),
    prose("span", record.options[option]),
    element("span", { class: "standing" }, verdict && element("span", { class: "verdict" }, verdict), element("small", {}, notes.join(" · "))),
  ];
  return element("li", { class: "option" }, row, why?.length && folded(`Why ${letter(option)} ${VERDICTS[verdicts[option]]}`, why));
}

function optionSection(record) {
  const rows = record.options.map((_, option) => optionRow(record, option));
  return element("section", { id: "options" }, element("h2", {}, "The options"), element("ul", {}, rows));
}
