// The compared options' graphs: their units in the order of the text, with their links in the margin.

const MOST_SHOWN = 5;

function wholeGraph(record) {
  const { label, best_without_graph: best } = record;
  if (!best) return false;
  const without = record.scores[label] * Math.exp(record.graph_removed[label]);
  const change = Math.abs(without - record.scores[label]) < 0.005 ? "barely moves" : `goes to ${percent(without)}`;
  return element("p", { id: "whole-graph" }, `With an empty graph, ${letter(label)} ${change}, and ${outcome(best)}.`);
}

const byEffectOn = (option) => (a, b) => Math.abs(b.effect?.[option] ?? 0) - Math.abs(a.effect?.[option] ?? 0);

// The option's own units with the largest effects, the others that matter most, and those on the model's walk.
function thatMatter(record, members, option) {
  const isOnWalk = (part) =>
    isInPassage(part) && (record.chain ?? []).some(([from, to]) => Object.values(part.roles).some(({ start }) => from <= start && start < to));
  const own = members.filter((part) => part.option === option).sort(byEffectOn(option));
  const top = [...own.slice(0, MOST_SHOWN), ...strongest(record, option, (part) => part.option === null, MOST_SHOWN)];
  return members.filter((part) => top.some(({ name }) => name === part.name) || isOnWalk(part));
}

function graphOf(record, option, showsAll) {
  const parts = partsOf(record);
  const members = record.graphs[option].units.map((number) => parts[number]);
  const few = thatMatter(record, members, option);
  const shown = showsAll || !few.length ? members : few;
  const rows = new Map(shown.map((part, row) => [part.name, row]));
  const links = record.graphs[option].links
    .filter(isDrawn)
    .map((link) => ({ rows: [rows.get(`u${link.source}`), rows.get(`u${link.target}`)], meaning: meaningOf(record, link) }))
    .filter((link) => !link.rows.includes(undefined));
  return { option, shown, links, hidesSome: few.length > 0 && few.length < members.length };
}

function graphPanel(record, { option, shown, links }) {
  const boxes = shown.map((part, row) => {
    const kind = part.part === "option" ? "box from-option" : "box";
    const words = element("span", {}, element("span", { class: "number" }, `${row + 1}. `), wordsOf(part));
    return element("button", { class: kind, "data-name": part.name }, words, effectOf(record, part, option), linksInWords(row, links));
  });
  const figure = element("div", { class: "figure" }, element("svg", { "aria-hidden": true }), element("div", {}, boxes));
  if (isCrowded(links)) {
    figure.classList.add("crowded");
    const linked = shown.filter((_, row) => links.some(({ rows }) => rows.includes(row)));
    figure.dataset.first = linked.sort(byEffectOn(option))[0].name;
  }
  new ResizeObserver(() => figure.isConnected && drawLinks(figure, links)).observe(figure);
  const crowding =
    `These ${plural(record.kind)} have ${links.length} links, too many to draw at once. The lines are those of the box with a blue outline. ` +
    "Choose another box to see its lines.";
  const content = shown.length ? figure : element("p", {}, `It has no ${plural(record.kind)}.`);
  return element("div", { class: "panel" }, optionHeading(record, option), isCrowded(links) && element("p", { class: "muted screen-only" }, crowding), content);
}

function graphKey(record, graphs) {
  const meanings = new Set(graphs.flatMap(({ links }) => links.map(({ meaning }) => meaning)));
  const shown = graphs.flatMap((graph) => graph.shown);
  const hasArcs = graphs.some(({ links }) => links.length > 0 && !isCrowded(links));
  const lines = [...meanings].sort().map((meaning) => [
    element("svg", { "aria-hidden": true }, line(meaning, `M0 6H30${arrowhead(meaning, 30, 6)}`)),
    LINKS[meaning]?.[0] ?? `The two have the link “${meaning}”.`,
  ]);
  const entries = [
    `A box is one ${record.kind}, with its effect on the option. A heavy border marks the option's own.`,
    shown.some((part) => part.roles.predicate) && [element("b", {}, "Bold words"), ` are the ${record.kind}'s verb.`],
    shown.some((part) => part.note === "negated") && [element("em", {}, "(negative)"), " marks one that the text denies."],
  ];
  const onScreen = [
    ...lines,
    [element("span", { class: "sample lit" }, "Yellow fill"), ` marks the ${record.kind} that you point at, and its words.`, hasArcs && " Its arcs are thick, and the others faded."],
    [element("span", { class: "sample held" }, "A side bar"), " marks the one that you chose, which stays lit until you choose it again."],
  ];
  const items = (all, attributes) => all.filter(Boolean).map((entry) => element("li", attributes, entry));
  return element("ul", { id: "key" }, items(entries, {}), items(onScreen, { class: "screen-only" }));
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
