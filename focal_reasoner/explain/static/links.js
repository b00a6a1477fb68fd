// A graph's links: as arcs where they are few, and else as the lines of one box at a time, and in words.

// What each relation means, its line, and its name in a box. The lines that one model can have all differ.
const LINKS = {
  implies: ["A rule: the arrow goes from its condition to its result.", 0, "Condition of"],
  same: ["The two use the same words.", 1, "Same words as"],
  coref: ["The two speak of the same person or thing.", 2, "Same person or thing as"],
  connective: ["The two are joined by a word such as “because”.", 0, "Joined by a word to"],
  punctuation: ["The two are joined by punctuation.", 1, "Joined by punctuation to"],
  grammar: ["The two are tied by grammar.", 0, "Tied by grammar to"],
  "next-root": ["The two head one sentence and the next.", 1, "Heads the sentence next to"],
};
const MOST_ARCS = 12; // More run together in the margin of a phone.

const meaningOf = (record, { relation }) => (record.kind === "word" && relation !== "next-root" ? "grammar" : relation);
const isDrawn = (link) => link.relation !== "implied-by" && link.source !== "global" && link.target !== "global";
const isCrowded = (links) => links.length > MOST_ARCS;

// A relation of an extension gets a dash of its own length, by its place among all such relations on the page.
function styleOf(meaning) {
  if (LINKS[meaning]) return { class: `stroke-${LINKS[meaning][1]}` };
  const all = records.flatMap((record) => record.graphs.flatMap(({ links }) => links.filter(isDrawn).map((link) => meaningOf(record, link))));
  const place = [...new Set(all)].filter((each) => !LINKS[each]).sort().indexOf(meaning);
  return { class: "stroke-3", "stroke-dasharray": `${6 + 5 * place} 3 2 3` };
}

// The head of a rule's arrow, which points right and ends at (x, y).
const arrowhead = (meaning, x, y) => (meaning === "implies" ? `M${x - 8} ${y - 5}L${x} ${y}L${x - 8} ${y + 5}` : "");
const line = (meaning, way, attributes = {}) => element("path", { ...styleOf(meaning), d: way, "data-relation": meaning, ...attributes });

// The links of the box in one row, by their kind, each with the rows at their other ends. A rule's two ends are two kinds.
function bundlesOf(row, links) {
  const bundles = new Map();
  for (const { rows: [source, target], meaning } of links.filter(({ rows }) => rows.includes(row))) {
    const isResult = meaning === "implies" && target === row;
    const words = isResult ? "Result of" : (LINKS[meaning]?.[2] ?? `“${meaning}” with`);
    if (!bundles.has(words)) bundles.set(words, { words, meaning, isResult, others: [] });
    bundles.get(words).others.push(source === row ? target : source);
  }
  return [...bundles.keys()].sort().map((words) => bundles.get(words));
}

// Rows by their numbers, such as "1, 2, 5–9".
function numbered(rows) {
  const runs = [];
  for (const row of [...rows].sort((a, b) => a - b)) {
    if (runs[runs.length - 1]?.includes(row)) runs[runs.length - 1].push(row + 1);
    else runs.push([row + 1]);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]}–${run[run.length - 1]}` : run.join(", "))).join(", ");
}

const linksInWords = (row, links) =>
  element("small", { class: "links" }, bundlesOf(row, links).map(({ words, others }) => `${words} ${numbered(others)}.`).join(" "));

function arcs(boxes, links, width) {
  const between = new Map(); // How many links two units already have, so that the next gets a way of its own.
  return links.map(({ rows: [source, target], meaning }) => {
    const pair = [source, target].sort().join();
    const earlier = between.get(pair) ?? 0;
    between.set(pair, earlier + 1);
    const inwards = Math.sign(target - source) * (12 - 10 * earlier);
    const [from, to] = [boxes[source].middle + inwards, boxes[target].middle - inwards];
    const depth = 8 + (width - 22) * Math.sqrt(Math.abs(target - source) / boxes.length) + 8 * earlier;
    const bend = width - 1.3 * depth;
    const way = `M${width} ${from}C${bend} ${from} ${bend} ${to} ${width} ${to}${arrowhead(meaning, width, to)}`;
    return line(meaning, way, { "data-names": `${boxes[source].name} ${boxes[target].name}` });
  });
}

// Each kind of link gets one upright line with a branch to each box, so a box's lines stay apart however many it has.
function branches(boxes, links, width) {
  return boxes.flatMap(({ name }, row) =>
    bundlesOf(row, links).flatMap(({ meaning, isResult, others }, lane, { length }) => {
      const x = ((width - 10) * (lane + 0.5)) / length;
      const heights = [row, ...others].map((each) => boxes[each].middle + 9 * (lane - (length - 1) / 2));
      const tips = isResult ? heights.slice(0, 1) : heights.slice(1);
      const way = [`M${x} ${Math.min(...heights)}V${Math.max(...heights)}`, ...heights.map((y) => `M${x} ${y}H${width}`)];
      return line(meaning, [...way, ...tips.map((y) => arrowhead(meaning, width, y))].join(""), { "data-box": name });
    }),
  );
}

function drawLinks(figure, links) {
  const svg = figure.querySelector("svg");
  const { width, top } = svg.getBoundingClientRect();
  const boxes = [...figure.querySelectorAll(".box")].map((box) => ({
    name: box.dataset.name,
    middle: box.getBoundingClientRect().top + box.offsetHeight / 2 - top,
  }));
  svg.replaceChildren(...(isCrowded(links) ? branches : arcs)(boxes, links, width));
  light();
}

// Shows the lines of the first of these names that has a box in a crowded figure.
function traceLinks(figure, names) {
  const boxes = [...figure.querySelectorAll(".box")];
  const traced = [...names, figure.dataset.first].find((name) => boxes.some((box) => box.dataset.name === name));
  for (const node of figure.querySelectorAll(".box, path")) node.classList.toggle("traced", (node.dataset.name ?? node.dataset.box) === traced);
}
