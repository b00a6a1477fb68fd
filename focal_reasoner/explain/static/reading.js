// The question as it was asked, which stays in view, with the proof's steps and what was not read marked in it.

// The sentences that are numbered: the answer's proof, or the sentences that contradict each other.
const stepsOf = ({ prover }) => (prover?.basis ? prover.proof : (prover?.contradiction ?? []));

// Every span of the passage that a button can light.
function citedSpans(record) {
  const { grounds = [], finding_reasons: reasons = [] } = record.prover ?? {};
  return [...stepsOf(record), ...[...grounds, ...reasons].flatMap(({ proof }) => proof), ...(record.chain ?? [])];
}

const notice = (kind, words) => element("span", { class: `notice ${kind}`, "data-notice": words, role: "note", "aria-label": words });

// Cuts a text wherever a span starts or ends, and lets `dress` mark each piece.
function pieces(text, spans, dress = (piece) => piece) {
  const characters = Array.from(text);
  const cuts = [...new Set([0, characters.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const names = new Set(spans.filter((span) => span.name && span.start <= start && end <= span.end).map(({ name }) => name));
    return dress(element("span", { "data-names": [...names].join(" ") }, characters.slice(start, end).join("")), start, end);
  });
}

const unitSpans = (record, where, option = null) =>
  partsOf(record)
    .filter((part) => part.part === where && part.option === option)
    .flatMap((part) => Object.values(part.roles).map(({ start, end }) => ({ start, end, name: part.name })));

function markedPassage(record) {
  const [steps, unread] = [stepsOf(record), record.prover?.unread ?? []];
  const [first, last] = record.context_read ?? [0, Array.from(record.context).length];
  const spans = [
    ...unitSpans(record, "context"),
    ...citedSpans(record).map((span) => ({ start: span[0], end: span[1], name: spanName(span) })),
    ...[...unread, [first, last]].map(([start, end]) => ({ start, end })),
  ];
  return pieces(record.context, spans, (piece, start, end) => {
    const holds = ([from, to]) => from <= start && end <= to;
    piece.classList.toggle("step", steps.some(holds));
    piece.classList.toggle("unread", unread.some(holds));
    piece.classList.toggle("cut", !holds([first, last]));
    const step = steps.findIndex(([from]) => from === start);
    if (step >= 0) piece.dataset.step = step + 1;
    return [
      start === first && slice(record.context, 0, first).trim() && notice("scissors", "The model starts reading here"),
      start === last && slice(record.context, last).trim() && notice("scissors", "The model stops reading here"),
      piece,
      unread.some(([, to]) => to === end) && notice("", "unread by the prover"),
    ];
  });
}

function readingPanel(record) {
  const options = record.options.map((text, option) =>
    element("li", {}, element("b", {}, letter(option)), prose("span", pieces(text, unitSpans(record, "option", option)))),
  );
  return element(
    "div",
    { id: "reading", role: "region", "aria-label": "The passage and the question", tabindex: 0 },
    prose("p", markedPassage(record), { id: "passage" }),
    prose("p", element("b", {}, pieces(record.question, unitSpans(record, "question")))),
    element("ul", {}, options),
  );
}

// Scrolls the panel, and never the window, until the first words with this name can be seen.
function reveal(name) {
  const panel = document.getElementById("reading");
  const words = [...panel.querySelectorAll(`[data-names~="${name}"]`)];
  if (!words.length) return;
  const view = panel.getBoundingClientRect();
  const [{ top }, { bottom }] = [words[0], words[words.length - 1]].map((each) => each.getBoundingClientRect());
  if (top < view.top || bottom > view.bottom) panel.scrollTop += top - view.top - Math.max(8, (view.height - bottom + top) / 2);
}
