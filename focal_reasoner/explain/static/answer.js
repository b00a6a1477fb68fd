// What comes first: the answer, how far it can be trusted, and the prover's grounds for it.

const VERDICTS = { must: "must hold", cannot: "cannot hold", may: "may or may not hold", unread: "not checked" };

function guessOf({ best, scores }) {
  const chances = best.map((option) => percent(scores[option]));
  if (best.length === 1) return `The model gives ${letter(best[0])} ${chances[0]}, more than any other option.`;
  const figures = new Set(chances).size === 1 ? `${chances[0]} each` : new Intl.ListFormat("en-GB").format(chances);
  return `For the model, ${letters(best)} tie, at ${figures}.`;
}

function heading(record) {
  const [answers, basis] = [answersOf(record), record.prover?.basis];
  const badge = (kind, words) => element("span", { class: `basis ${kind}` }, words);
  if (answers.length !== 1) return [badge("guessed", "No answer"), answers.length > 0 && ` ${letters(answers)} tie`];
  const words = { proved: "Proved", assumed: "Follows if" }[basis] ?? "Guess";
  const answer = [`${letter(answers[0])}: `, prose("span", record.options[answers[0]])];
  if (basis !== "assumed") return [badge(basis ?? "guessed", words), " ", answer];
  return [answer, " ", badge(basis, words)];
}

function againstTheKey(record) {
  if (record.gold === null) return "";
  if (isRight(record)) return "✓ That is the key.";
  return `${isWrong(record) ? "✗ " : ""}The key is ${letter(record.gold)}.`;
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
  const { basis, assumptions, reason, label, unread = [] } = record.prover ?? {};
  const disagrees = basis && hasModel(record) && record.best.join() !== String(label);
  const sentences = [
    againstTheKey(record),
    !basis && hasModel(record) && guessOf(record),
    !basis && reason && `The prover left it open. ${reason}`,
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

const caseOf = (sentences, lead = "The passage allows this case:") => [muted(lead), bullets(sentences, { class: "bullets counterexample" })];
const stepItems = (record, proof) => proof.map((span) => element("li", {}, sentenceButton(record, span)));

// These sentences get no numbers, so that a number always means a step of the answer's proof.
function groundsOf(record, { proof, counterexample, assumptions }) {
  return [
    proof.length && [muted("From these sentences:"), element("ul", { class: "bullets" }, stepItems(record, proof))],
    counterexample.length && caseOf(counterexample),
    assumptions.length && [muted("Assuming:"), bullets(assumptions)],
  ];
}

// "Unknown" and "None of the above" are right only if no other option is certain, so each of those has its case.
function casesOf({ label, verdicts, grounds, counterexample }) {
  const open = [...verdicts.keys()].filter((option) => verdicts[option] === "may" && grounds[option].counterexample.length);
  if (verdicts[label] !== "must" || !open.length) return caseOf(counterexample);
  return open.map((option) => caseOf(grounds[option].counterexample, `${letter(option)} is not certain, since the passage allows this case:`));
}

function proofSection(record) {
  const { basis, counterexample = [] } = record.prover ?? {};
  const proof = stepsOf(record).length > 0 && element("ol", { id: "proof" }, stepItems(record, stepsOf(record)));
  const section = (title, ...content) => element("section", { id: "grounds" }, element("h2", {}, title), content);
  if (!basis) return proof && section("These sentences cannot all be true", proof);
  if (counterexample.length) return section("Counterexample", casesOf(record.prover), proof && [muted("These sentences rule out the other options:"), proof]);
  if (!proof && record.prover.verdicts.includes("may")) return false; // It may rest on a case that has no words.
  const source = (proof ? "these sentences" : "the question's own words") + (basis === "assumed" ? " and the assumptions" : "");
  return section("Proof", muted(`A solver has checked that the answer follows from ${source}.`), proof);
}

const roles = (record, option) => [record.prover?.label === option && "the answer", record.gold === option && "the key"];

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
