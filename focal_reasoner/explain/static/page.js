"use strict";
// Text reaches the page only through `append`, which makes text nodes.
const { title, records } = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const ROLES = ["subject", "predicate", "object"];
const LINKS = {
  aggregate: "aggregate: to the question-option node",
  same: "same argument",
  coref: "coreference",
  "next-root": "next sentence",
};

function element(tag, attributes, ...children) {
  const isSvg = tag === "svg" || tag === "path";
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const letter = (option) => String.fromCharCode(65 + option);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const signed = (value) => (Math.abs(value) < 0.005 ? "0.00" : `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`);
const isWrong = (record) => record.gold !== null && record.gold !== record.label;
const plural = (kind) => (kind === "entity" ? "entities" : `${kind}s`);

function markedText(record, text, part, option = null) {
  const spans = record.units.flatMap((unit, number) =>
    unit.part === part && unit.option === option
      ? Object.entries(unit.roles).map(([role, { start, end }]) => ({ number, role, start, end }))
      : [],
  );
  const characters = Array.from(text); // Offsets count code points, and JavaScript's strings do not.
  const cuts = [...new Set([0, characters.length, ...spans.flatMap(({ start, end }) => [start, end])])];
  cuts.sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const covering = spans.filter((span) => span.start <= cuts[index] && end <= span.end);
    const piece = characters.slice(cuts[index], end).join("");
    if (!covering.length) return piece;
    covering.sort((a, b) => a.end - a.start - (b.end - b.start));
    return element("span", { class: covering[0].role, "data-units": covering.map((s) => s.number).join(" ") }, piece);
  });
}

function optionRow(record, option, shown) {
  const verdicts = [option === record.label && "chosen", option === record.gold && "right answer"].filter(Boolean);
  const score = record.scores[option];
  const row = element(
    "button",
    { class: "option", "aria-pressed": option === shown },
    element("b", {}, letter(option)),
    element("span", { class: "text" }, markedText(record, record.options[option], "option", option)),
    element("span", { class: "score" }, element("meter", { value: score }), percent(score)),
    element("span", { class: "muted" }, verdicts.join(", ")),
  );
  row.onclick = () => {
    show(record, option);
    main.querySelector("[aria-pressed=true]").focus();
  };
  return row;
}

function wholeGraph(record, option) {
  const change = record.graph_removed[option];
  const without = record.scores.map((score, each) => score * Math.exp(record.graph_removed[each]));
  const best = without.indexOf(Math.max(...without));
  let outcome = best === record.label ? `the answer stays ${letter(best)}` : `the answer becomes ${letter(best)}`;
  if (without[best] - Math.min(...without) < 1e-6) outcome = "all options tie";
  const isIdle = record.scores.every((score, each) => Math.abs(score - without[each]) < 0.01);
  return element(
    "p",
    { id: "whole-graph" },
    `With no ${plural(record.kind)} in the graph, ${letter(option)} goes from ${percent(record.scores[option])} to ` +
      `${percent(without[option])} (${signed(change)} in log-probability), and ${outcome}. `,
    isIdle ? element("b", {}, "The graph makes next to no difference here.") : "",
  );
}

function legend(record, graph) {
  const roles = record.kind === "fact" ? ROLES.map((role) => element("span", { class: role }, role)) : [];
  const relations = new Set(graph.links.map(([, , relation]) => relation));
  const named = record.kind === "word" ? ["dependency", "next-root"] : [...relations];
  const lines = named.map((relation) =>
    element("span", {}, element("svg", {}, element("path", { class: relation, d: "M0 5H30" })), LINKS[relation] ?? relation),
  );
  return element("div", { class: "legend" }, roles, lines, element("span", {}, "heavy border: from the option"));
}

function drawing(record, graph, option) {
  const [width, height] = graph.size;
  const strongest = Math.max(0.1, ...record.units.map((unit) => Math.abs(unit.masked[option])));
  const paths = graph.links.map(([source, target, relation, d]) =>
    element("path", { class: relation, d, "data-units": `${source} ${target}` }),
  );
  const boxes = graph.boxes.map(([name, left, top, wide, high]) => {
    const style = `left:${left}px;top:${top}px;width:${wide}px;height:${high}px`;
    const shared = { style, tabindex: 0, "data-unit": name, "data-units": name };
    if (name === "global") return element("div", { class: "box global", ...shared }, `question + option ${letter(option)}`);
    const unit = record.units[name];
    const effects = `${signed(unit.removed[option])} / ${signed(unit.masked[option])}`;
    const label = graph.links.find(([, target, relation]) => target === name && relation !== "next-root")?.[2];
    const isWord = record.kind === "word";
    return element(
      "div",
      { class: unit.part === "option" ? "box from-option" : "box", title: `${unitText(unit)}: ${effects}`, ...shared },
      unit.lines.map(([role, text]) => element("div", { class: role }, text)),
      element("div", { class: "effect" }, isWord ? (label ?? "root") : [element("span", {}, effects), element("b", {}, unit.note)]),
      element("div", { class: "strength", style: `width:${((wide - 12) * Math.abs(unit.masked[option])) / strongest}px` }),
    );
  });
  const style = `width:${width}px;height:${height}px`;
  return element("div", { class: "graph", style }, element("svg", { width, height }, paths), boxes);
}

function unitText(unit) {
  const phrases = Object.values(unit.roles).map((role) => role.text);
  return phrases.join(" / ") + (unit.note ? ` (${unit.note})` : "");
}

function evidence(record, option) {
  const ranked = [...record.units.entries()].sort(([, a], [, b]) => a.masked[option] - b.masked[option]);
  const cells = (tag, texts) => texts.map((text) => element(tag, {}, text));
  const rows = ranked.map(([number, unit]) => {
    const source = unit.option === null ? unit.part : `option ${letter(unit.option)}`;
    const texts = [unitText(unit), source, signed(unit.removed[option]), signed(unit.masked[option])];
    return element("tr", { "data-unit": number, "data-units": number }, cells("td", texts));
  });
  return element("table", {}, element("tr", {}, cells("th", [record.kind, "from", "removed", "and masked"])), rows);
}

function graphSection(record, option) {
  if (!record.kind) return [element("p", {}, "This model has no graph.")];
  const graph = record.graphs[option];
  const heading = [element("h2", {}, `The graph of option ${letter(option)}`), wholeGraph(record, option)];
  if (!record.units.length) return [...heading, element("p", {}, `No ${plural(record.kind)} were found in this text.`)];
  const key =
    `The figures are the change in ${letter(option)}'s log-probability when a ${record.kind} is removed from the graph / ` +
    `when its words are masked too. Below zero, it speaks for ${letter(option)}. The bar is the size of the second.`;
  return [
    ...heading,
    legend(record, graph),
    element("div", { class: "scroller" }, drawing(record, graph, option)),
    element("p", { class: "muted" }, key),
    element("h2", {}, `Evidence for option ${letter(option)}, strongest first`),
    evidence(record, option),
  ];
}

function show(record, option = record.label) {
  const cut = record.tokens_cut ? ` The model did not read ${record.tokens_cut} tokens, which were past its length.` : "";
  main.replaceChildren(
    element("p", { class: "muted" }, `${title}, question ${record.id}. Choose an option to see its graph.${cut}`),
    element("p", { class: "text", id: "passage", dir: "auto" }, markedText(record, record.context, "context")),
    element("p", { class: "text", dir: "auto" }, element("b", {}, markedText(record, record.question, "question"))),
    element("div", { class: "options" }, record.options.map((_, each) => optionRow(record, each, option))),
    ...graphSection(record, option),
  );
}

function light(event) {
  const pointed = event.target.closest("[data-unit], span[data-units]");
  const names = pointed ? pointed.dataset.units.split(" ") : [];
  for (const node of main.querySelectorAll("[data-units]")) {
    node.classList.toggle("lit", node.dataset.units.split(" ").some((name) => names.includes(name)));
  }
  main.querySelector(".graph")?.classList.toggle("pointing", Boolean(pointed));
}

function listQuestions() {
  const nav = document.querySelector("nav");
  const filter = document.getElementById("wrong-only");
  const buttons = records.map((record) => {
    const mark = record.gold === null ? "" : isWrong(record) ? "✗ " : "✓ ";
    const button = element("button", {}, `${mark}${record.id}: ${(record.context || record.question).slice(0, 60)}`);
    button.onclick = () => {
      for (const each of buttons) each.setAttribute("aria-current", each === button);
      show(record);
      scrollTo(0, 0);
    };
    return button;
  });
  filter.onchange = () => {
    const kept = buttons.filter((_, index) => !filter.checked || isWrong(records[index]));
    nav.querySelector("ol").replaceChildren(...kept.map((button) => element("li", {}, button)));
    if (kept.length) kept[0].click();
    else main.replaceChildren(element("p", {}, "There are no such questions."));
  };
  filter.parentElement.hidden = records.every((record) => record.gold === null);
  const wrong = filter.parentElement.hidden ? "" : `, ${records.filter(isWrong).length} wrong`;
  nav.querySelector("h1").append(`${records.length} questions${wrong}`);
  nav.hidden = records.length < 2;
  filter.onchange();
}

main.addEventListener("pointerover", light);
main.addEventListener("focusin", light);
listQuestions();
