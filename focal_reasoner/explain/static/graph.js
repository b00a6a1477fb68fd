// The compared options' graphs: their units in the order of the text, joined by arcs in the margin.

// What each relation means, and its line. Those that one model can have all differ.
const LINKS = {
  implies: ["A rule: the arrow goes from its condition to its result.", 0],
  same: ["The two use the same words.", 1],
  coref: ["The two speak of the same person or thing.", 2],
  connective: ["The two are joined by a word such as “because”.", 0],
  punctuation: ["The two are joined by punctuation.", 1],
  grammar: ["The two are tied by grammar.", 0],
  "next-root": ["The two head one sentence and the next.", 1],
};
const MOST_SHOWN = 5;

const meaningOf = (record, { relation }) => (record.kind === "word" && relation !== "next-root" ? "grammar" : relation);
const isDrawn = (link) => link.relation !== "implied-by" && link.source !== "global" && link.target !== "global";

// A relation of an extension gets a dash of its own length, by its place among all such relations on the page.
function styleOf(meaning) {
  if (LINKS[meaning]) return { class: `stroke-${LINKS[meaning][1]}` };
  const all = records.flatMap((record) => record.graphs.flatMap(({ links }) => links.filter(isDrawn).map((link) => meaningOf(record, link))));
  const place = [...new Set(all)].filter((each) => !LINKS[each]).sort().indexOf(meaning);
  return { class: "stroke-3", "stroke-dasharray": `${6 + 5 * place} 3 2 3` };
}

// `way` ends at (x, y), going right.
function line(meaning, way, x, y, attributes = {}) {
  const head = meaning === "implies" ? `M${x - 8} ${y - 5}L${x} ${y}L${x - 8} ${y + 5}` : "";
  return element("path", { ...styleOf(meaning), d: way + head, "data-relation": meaning, ...attributes });
}

function wholeGraph(record) {
  const { label, best_without_graph: best } = record;
  if (!best) return false;
  const without = record.scores[label] * Math.exp(record.graph_removed[label]);
  const change = Math.abs(without - record.scores[label]) < 0.005 ? "barely moves" : `goes to ${percent(without)}`;
  return element("p", { id: "whole-graph" }, `With an empty graph, ${letter(label)} ${change}, and ${outcome(best)}.`);
}

// The option's own units with the largest effects, the others that matter most, and those on the model's walk.
function thatMatter(record, members, option) {
  const isOnWalk = (part) =>
    isInPassage(part) && (record.chain ?? []).some(([from, to]) => Object.values(part.roles).some(({ start }) => from <= start && start < to));
  const size = (part) => Math.abs(part.effect?.[option] ?? 0);
  const own = members.filter((part) => part.option === option).sort((a, b) => size(b) - size(a));
  const top = [...own.slice(0, MOST_SHOWN), ...strongest(record, option, (part) => part.option === null, MOST_SHOWN)];
  return members.filter((part) => top.some(({ name }) => name === part.name) || isOnWalk(part));
}

function drawArcs(figure, links) {
  const svg = figure.querySelector("svg");
  const { width, top } = svg.getBoundingClientRect();
  const boxes = new Map([...figure.querySelectorAll(".box")].map((box, row) => [box.dataset.name, { box, row }]));
  const between = new Map(); // How many links two units already have, so that the next gets a way of its own.
  const paths = links.map(({ ends, meaning }) => {
    const pair = [...ends].sort().join();
    const earlier = between.get(pair) ?? 0;
    between.set(pair, earlier + 1);
    const [source, target] = ends.map((name) => boxes.get(name));
    const middle = ({ box }) => box.getBoundingClientRect().top + box.offsetHeight / 2 - top;
    const inwards = Math.sign(target.row - source.row) * (12 - 10 * earlier);
    const [from, to] = [middle(source) + inwards, middle(target) - inwards];
    const depth = 8 + (width - 22) * Math.sqrt(Math.abs(target.row - source.row) / boxes.size) + 8 * earlier;
    const bend = width - 1.3 * depth;
    return line(meaning, `M${width} ${from}C${bend} ${from} ${bend} ${to} ${width} ${to}`, width, to, { "data-names": ends.join(" ") });
  });
  svg.replaceChildren(...paths);
  light();
}

function graphOf(record, option, showsAll) {
  const parts = partsOf(record);
  const members = record.graphs[option].units.map((number) => parts[number]);
  const few = thatMatter(record, members, option);
  const shown = showsAll || !few.length ? members : few;
  const names = new Set(shown.map((part) => part.name));
  const links = record.graphs[option].links
    .filter(isDrawn)
    .map((link) => ({ ends: [`u${link.source}`, `u${link.target}`], meaning: meaningOf(record, link) }))
    .filter(({ ends }) => ends.every((name) => names.has(name)));
  return { option, shown, links, hidesSome: few.length > 0 && few.length < members.length };
}

function graphPanel(record, { option, shown, links }) {
  const boxes = shown.map((part) => {
    const kind = part.part === "option" ? "box from-option" : "box";
    return element("button", { class: kind, "data-name": part.name }, wordsOf(part), effectOf(record, part, option));
  });
  const figure = element("div", { class: "figure" }, element("svg", { "aria-hidden": true }), element("div", {}, boxes));
  new ResizeObserver(() => figure.isConnected && drawArcs(figure, links)).observe(figure);
  const content = shown.length ? figure : element("p", {}, `It has no ${plural(record.kind)}.`);
  return element("div", { class: "panel" }, optionHeading(record, option), content);
}

function graphKey(record, graphs) {
  const meanings = new Set(graphs.flatMap(({ links }) => links.map(({ meaning }) => meaning)));
  const shown = graphs.flatMap((graph) => graph.shown);
  const lines = [...meanings].sort().map((meaning) => [
    element("svg", { "aria-hidden": true }, line(meaning, "M0 6H30", 30, 6)),
    LINKS[meaning]?.[0] ?? `The two have the link “${meaning}”.`,
  ]);
  const entries = [
    `A box is one ${record.kind}, with its effect on the option. A heavy border marks the option's own.`,
    shown.some((part) => part.roles.predicate) && [element("b", {}, "Bold words"), ` are the ${record.kind}'s verb.`],
    shown.some((part) => part.note === "negated") && [element("em", {}, "(negative)"), " marks one that the text denies."],
    ...lines,
    [element("span", { class: "sample lit" }, "Yellow fill"), ` marks the ${record.kind} that you point at, and its words. Its arcs are thick, and the others faded.`],
    [element("span", { class: "sample held" }, "A side bar"), " marks the one that you chose, which stays lit until you choose it again."],
  ];
  return element("ul", { id: "key" }, entries.filter(Boolean).map((entry) => element("li", {}, entry)));
}

function graphSection(record, compared, showsAll) {
  if (!record.kind) return muted("This model has no graph.");
  const graphs = compared.map((option) => graphOf(record, option, showsAll));
  const words = showsAll ? `Show only the ${plural(record.kind)} that matter` : `Show all ${plural(record.kind)}`;
  return element(
    "div",
    { id: "graph" },
    element("h3", {}, `The graph${compared.length > 1 ? "s" : ""} of ${letters(compared)}`),
    wholeGraph(record),
    graphKey(record, graphs),
    graphs.some(({ hidesSome }) => hidesSome) && element("button", { class: "control", id: "show-all", "aria-expanded": showsAll }, words),
    element("div", { class: "panels" }, graphs.map((graph) => graphPanel(record, graph))),
  );
}
