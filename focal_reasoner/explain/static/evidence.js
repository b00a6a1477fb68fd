// The model's evidence: its own guess, and what speaks for and against each option.

const NOTICEABLE = 0.05; // In log-odds. It moves an even chance by about one point.

// Near a tie, an effect too small to notice can still change the model's answer.
const decides = (record, part) => Boolean(part.best_without) && part.best_without.join() !== record.best.join();
const matters = (record, part, option) => Math.abs(part.effect[option]) >= NOTICEABLE || decides(record, part);
const isInPassage = (part) => part.part === "context";
const isAllMeasured = (record) => partsOf(record).every((part) => part.effect || !isInPassage(part));

function ranked(record, option, belongs) {
  const measured = partsOf(record).filter((part) => part.effect && belongs(part));
  return measured.sort((a, b) => Math.abs(b.effect[option]) - Math.abs(a.effect[option]));
}

const strongest = (record, option, belongs, most) =>
  ranked(record, option, belongs).filter((part) => matters(record, part, option)).slice(0, most);

const outcome = (best) => (best.length > 1 ? `${letters(best)} tie` : `the model picks ${letter(best[0])}`);

function effectOf(record, part, option) {
  if (!part.effect) return element("span", { class: "effect muted" }, "not measured");
  const largest = Math.max(1, ...partsOf(record).flatMap((each) => each.effect ?? []).map(Math.abs));
  const [effect, size] = [part.effect[option], Math.abs(part.effect[option])];
  const side = !matters(record, part, option) ? "none" : effect > 0 ? "for" : "against";
  const words = { none: "no effect", for: "▲ for", against: "▼ against" }[side];
  const bar = element("span", { class: "bar" }, side !== "none" && element("span", { style: `width:${(50 * size) / largest}%` }));
  const figure = side === "none" ? words : `${words} ${size < 0.005 ? "< 0.01" : size.toFixed(2)}`;
  const change = decides(record, part) && element("small", { class: "decides" }, `Without it, ${outcome(part.best_without)}.`);
  return [element("span", { class: `effect ${side}` }, bar, figure + (part.masked ? "" : " *")), change];
}

function effectList(record, parts, option) {
  const rows = parts.map((part) => {
    const source = part.part !== "context" && element("b", {}, part.option === null ? "Question: " : `${letter(part.option)}: `);
    const row = element("button", { "data-name": part.name }, element("span", {}, source, wordsOf(part)), effectOf(record, part, option));
    return element("li", {}, row);
  });
  return element("ul", { class: "effects" }, rows);
}

function folded(summary, content) {
  return element("details", {}, element("summary", {}, summary), content);
}

function walk(record) {
  const lead = "It walks these sentences of the passage, in this order. Nothing has checked that the walk is valid.";
  return [element("p", {}, lead), element("ul", { id: "walk" }, stepItems(record, record.chain))];
}

// An option's own facts nearly always support it, so only the passage's can say why it was chosen.
function strongestSupport(record) {
  const [{ label, scores }, kind] = [record, kindOf(record)];
  const moving = strongest(record, label, isInPassage, Infinity);
  const part = moving.find(({ effect }) => effect[label] > 0);
  const scope = isAllMeasured(record) ? "" : "Among those that were measured, ";
  const say = (start, ...rest) => element("p", { id: "strongest" }, capitalized(scope + start), rest);
  // Where nothing moves the answer and there is no walk, `reasons` says so.
  if (!part) return (moving.length > 0 || record.chain?.length > 0) && say(`no single ${kind} of the passage supports ${letter(label)}.`);
  const words = wordsOf(part);
  const [before, after] = [0, (part.masked ?? part.removed)[label]].map((change) => percent(scores[label] * Math.exp(change)));
  return say(
    `the ${kind} of the passage that most supports ${letter(label)} is `,
    element("span", { "data-names": part.name }, "“", words, "”"),
    !/[.!?]$/.test(words.textContent) && ".",
    before !== after && ` Without it, ${letter(label)} falls from ${before} to ${after}.`,
  );
}

function reasons(record) {
  const { label } = record;
  const lead = record.chain ? "It found no walk through the passage. " : "";
  const top = strongest(record, label, isInPassage, 3);
  if (top.length) return [element("p", {}, lead, `What in the passage moves ${letter(label)} most:`), effectList(record, top, label)];
  if (!record.context.trim()) return element("p", {}, "There is no passage, so it rests on the question and the options.");
  const isMeasured = isAllMeasured(record);
  const none = `No single ${kindOf(record)} of the passage ${isMeasured ? "" : "that was measured "}moves this guess.`;
  return element("p", {}, lead, none, isMeasured && " It rests on the options' wording, or on several together.");
}

function optionHeading(record, option) {
  const choice = record.best.includes(option) && (record.best.length > 1 ? "tied" : "the model's choice");
  return element("h4", {}, [letter(option), percent(record.scores[option]), choice, ...roles(record, option)].filter(Boolean).join(" · "));
}

function panel(record, option) {
  const passage = ranked(record, option, isInPassage);
  const own = ranked(record, option, (part) => !isInPassage(part));
  const [shown, rest] = [passage.slice(0, 5), passage.slice(5)];
  return element(
    "div",
    { class: "panel" },
    optionHeading(record, option),
    prose("p", record.options[option]),
    effectList(record, shown, option),
    rest.length && folded(`${rest.length} more from the passage`, effectList(record, rest, option)),
    own.length && folded(`The question's and the options' own ${plural(record.kind)}`, effectList(record, own, option)),
  );
}

function evidenceSection(record, compared) {
  const parts = partsOf(record);
  const unmeasured = parts.filter((part) => !part.effect).length;
  const key = [
    `Each ${kindOf(record)} was hidden from the model in turn. Its figure is what it adds to an option's log-odds against ` +
      "the others: 0.7 doubles the odds. All bars have one scale.",
    parts.some((part) => part.effect && !part.masked) && " * Taken out of the graph only, with its words still read.",
    unmeasured && ` ${unmeasured} were not measured, to save time.`,
  ];
  const panels = element("div", { class: "panels" }, compared.map((option) => panel(record, option)));
  return parts.length && element("div", { id: "evidence" }, element("h3", {}, "For and against"), muted(key), panels);
}

function modelSection(record, { other, showsAll }) {
  const compared = [...new Set([record.label, other])];
  const choices = record.options.map((_, option) =>
    option !== record.label &&
    element("button", { class: "control", id: `option-${option}`, "data-option": option, "aria-pressed": option === other }, letter(option)),
  );
  return element(
    "section",
    { id: "model" },
    element("h2", {}, "The model's evidence"),
    element("p", {}, `${chancesOf(record.best, record.scores)} This section shows what that choice depends on, which is no proof.`),
    strongestSupport(record),
    element("div", { id: "why" }, record.chain?.length ? walk(record) : reasons(record)),
    choices.length > 2 && element("p", { class: "controls", role: "group", "aria-label": "Compare" }, `Compare ${letter(record.label)} with`, choices),
    evidenceSection(record, compared),
    graphSection(record, compared, showsAll),
  );
}
