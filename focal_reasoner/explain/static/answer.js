// What comes first: the answer, and why.

const NOTICEABLE = 0.05; // In log-odds. It moves an even chance by about one point.

function headline(record) {
  const { best, label, gold } = record;
  const chance = percent(record.scores[label]);
  const heading =
    best.length > 1
      ? [`No answer: ${letters(best)} tie, at ${chance} each`]
      : [`Answer ${letter(label)}: `, element("span", { class: "text", dir: "auto" }, record.options[label])];
  const sentences = best.length > 1 ? [] : [`The model gives it ${chance}.`];
  if (gold !== null) {
    const isRight = gold === label && best.length === 1;
    sentences.push(isRight ? "That is right." : `The right answer is ${letter(gold)}, with ${percent(record.scores[gold])}.`);
  }
  return [element("h1", {}, heading), element("p", { id: "verdict" }, sentences.join(" "))];
}

function walk(record) {
  const steps = record.chain.map(([start, end], step) =>
    element("li", {}, element("button", { "data-name": `p${step}`, class: "text" }, slice(record.context, start, end))),
  );
  const end = element("li", { class: "end text" }, `It ends at ${letter(record.label)}: ${record.options[record.label]}`);
  const lead = "The model walks these sentences of the passage, in this order. Nothing has checked that the answer follows.";
  return [element("p", {}, lead), element("ol", { id: "walk" }, steps, end)];
}

function reasons(record) {
  const { label } = record;
  const kind = kindOf(record);
  const lead = record.chain ? "It found no walk through the passage. " : "";
  const top = ranked(record, label, (part) => part.part === "context").filter((part) => matters(part, label));
  if (!top.length) {
    const none = `No single ${kind} of the passage moves this answer. It rests on the options' wording, or on several together.`;
    return [element("p", {}, lead, record.context.trim() ? none : "There is no passage, so it rests on the question and the options.")];
  }
  const intro = `What in the passage moves ${letter(label)} most:`;
  return [element("p", {}, lead, intro), effectList(record, top.slice(0, 3), label)];
}

function answerSection(record) {
  const why = element("div", { id: "why" }, element("h2", {}, "Why"), record.chain?.length ? walk(record) : reasons(record));
  return element("section", { id: "answer" }, headline(record), why);
}
