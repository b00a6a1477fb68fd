// An option's graph: its units in the order of the text, joined by arcs in the margin.

const LINKS = {
  same: "use the same words",
  coref: "speak of the same person or thing",
  implies: "are a condition and its result",
  "next-root": "head one sentence and the next",
  connective: "are joined by a word such as “because”",
  punctuation: "are joined by punctuation",
  grammar: "are tied by grammar",
};
const STROKES = 3;

function wholeGraph(record) {
  const { label, best_without_graph: best } = record;
  const without = record.scores[label] * Math.exp(record.graph_removed[label]);
  let outcome = `the answer ${best[0] === label ? "stays" : "becomes"} ${letter(best[0])}`;
  if (best.length > 1) outcome = `${letters(best)} tie`;
  const change = Math.abs(without - record.scores[label]) < 0.005 ? "barely moves" : `goes to ${percent(without)}`;
  return element("p", { id: "whole-graph" }, `With an empty graph, ${letter(label)} ${change}, and ${outcome}.`);
}

function thatMatter(record, members, option) {
  const isOnWalk = (part) =>
    part.part === "context" &&
    (record.chain ?? []).some(([from, to]) => Object.values(part.roles).some(({ start }) => from <= start && start < to));
  const top = ranked(record, option, (part) => part.part === "context").filter((part) => matters(part, option));
  const names = new Set(top.slice(0, record.chain?.length ? 0 : 5).map((part) => part.name));
  const own = members.filter((part) => part.option === option).slice(0, 5);
  return members.filter((part) => names.has(part.name) || own.includes(part) || isOnWalk(part));
}

function drawArcs(figure, links) {
  const svg = figure.querySelector("svg");
  const { width, top } = svg.getBoundingClientRect();
  const boxes = new Map([...figure.querySelectorAll(".box")].map((box, row) => [box.dataset.name, { box, row }]));
  const between = new Map(); // How many links two units already have, so that the next gets a way of its own.
  const paths = links.map(({ ends, stroke }) => {
    const pair = ends.toSorted().join();
    const earlier = between.get(pair) ?? 0;
    between.set(pair, earlier + 1);
    const [upper, lower] = ends.map((name) => boxes.get(name)).sort((a, b) => a.row - b.row);
    const middle = ({ box }) => box.getBoundingClientRect().top + box.offsetHeight / 2 - top;
    const [from, to] = [middle(upper) + 9 - 6 * earlier, middle(lower) - 9 + 6 * earlier];
    const depth = (width - 14) * Math.sqrt((lower.row - upper.row) / boxes.size) + 8 * earlier;
    const bend = width - 1.3 * depth;
    const d = `M${width} ${from}C${bend} ${from} ${bend} ${to} ${width} ${to}`;
    return element("path", { class: `stroke-${stroke}`, d, "data-names": ends.join(" ") });
  });
  svg.replaceChildren(...paths);
  light();
}

function graphSection(record, option, showsAll) {
  if (!record.kind) return element("p", { class: "muted" }, "This model has no graph.");
  const parts = partsOf(record);
  const members = record.graphs[option].units.map((number) => parts[number]);
  const heading = [element("h2", {}, `The graph of option ${letter(option)}`), wholeGraph(record)];
  if (!members.length) return element("section", { id: "graph" }, heading, element("p", {}, `It has no ${plural(record.kind)}.`));
  const few = thatMatter(record, members, option);
  const shown = showsAll || !few.length ? members : few;
  const names = new Set(shown.map((part) => part.name));
  const meaning = ({ relation }) => (record.kind === "word" && relation !== "next-root" ? "grammar" : relation);
  const drawn = record.graphs[option].links.filter(
    (link) => link.relation !== "implied-by" && names.has(`u${link.source}`) && names.has(`u${link.target}`),
  );
  const kinds = [...new Set(drawn.map(meaning))];
  const links = drawn.map((link) => ({ ends: [`u${link.source}`, `u${link.target}`], stroke: kinds.indexOf(meaning(link)) % STROKES }));
  const lines = kinds.map((kind, number) => {
    const sample = element("svg", {}, element("path", { class: `stroke-${number % STROKES}`, d: "M0 5H30" }));
    return element("li", {}, sample, `The two ${LINKS[kind] ?? `have the link “${kind}”`}.`);
  });
  const boxes = shown.map((part) => {
    const kind = part.part === "option" ? "box from-option" : "box";
    return element("button", { class: kind, "data-name": part.name }, wordsOf(part), effectOf(record, part, option));
  });
  const figure = element("div", { class: "figure" }, element("svg", { "aria-hidden": true }), element("div", {}, boxes));
  new ResizeObserver(() => figure.isConnected && drawArcs(figure, links)).observe(figure);
  const words = showsAll ? `Show only the ${plural(record.kind)} that matter` : `Show all ${members.length} ${plural(record.kind)}`;
  const toggle = few.length && few.length < members.length && element("button", { id: "show-all", "aria-expanded": showsAll }, words);
  const key = element("ul", { id: "key" }, element("li", {}, `A box is one ${record.kind}. A heavy border marks the option's own.`), lines);
  return element("section", { id: "graph" }, heading, key, toggle, figure);
}
