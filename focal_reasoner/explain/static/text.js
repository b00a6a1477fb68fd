"use strict";
// Elements, figures and marked text. Users' text reaches the page only through `append`, which makes text nodes.

function element(tag, attributes, ...children) {
  const isSvg = tag === "svg" || tag === "path";
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(3)) if (child) node.append(child);
  return node;
}

const letter = (option) => String.fromCharCode(65 + option);
const letters = (options) => new Intl.ListFormat("en-GB").format(options.map(letter));
const plural = (kind) => (kind === "entity" ? "entities" : `${kind}s`);
const slice = (text, start, end) => Array.from(text).slice(start, end).join(""); // Offsets count code points.
const isWrong = (record) => record.gold !== null && (record.gold !== record.label || record.best.length > 1);

function percent(share) {
  if (share > 0.999) return "over 99.9%";
  return share < 0.001 ? "under 0.1%" : `${(100 * share).toFixed(1)}%`;
}

// A record's units and sentences, each with the name by which all that shows it is lit together.
const partsOf = (record) => [...record.units, ...record.sentences].map((part, number) => ({ ...part, name: `u${number}` }));
const kindOf = (record) => (record.sentences.length ? "sentence" : (record.kind ?? "sentence"));

function wordsOf(part) {
  const words = Object.entries(part.roles).map(([role, { text }]) => [element("span", { class: role }, text), " "]);
  return element("span", { class: "text", dir: "auto" }, words, part.note === "negated" && element("em", {}, "(negative)"));
}

function markedText(record, text, where, option = null) {
  const spans = partsOf(record)
    .filter((part) => part.part === where && part.option === option)
    .flatMap((part) => Object.values(part.roles).map(({ start, end }) => ({ start, end, name: part.name })));
  const characters = Array.from(text);
  const [first, last] = where === "context" ? record.context_read : [0, characters.length];
  const steps = where === "context" ? (record.chain ?? []) : [];
  spans.push(...steps.map(([start, end], step) => ({ start, end, name: `p${step}` })));
  const cuts = [...new Set([0, first, last, characters.length, ...spans.flatMap(({ start, end }) => [start, end])])];
  cuts.sort((a, b) => a - b);
  const notice = (words) => element("span", { class: "cut", "data-notice": words, role: "note", "aria-label": words });
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const names = spans.filter((span) => span.start <= start && end <= span.end).map((span) => span.name);
    const piece = element("span", { "data-names": names.join(" ") }, characters.slice(start, end).join(""));
    const isUnread = end <= first || start >= last;
    piece.classList.toggle("unread", isUnread);
    piece.classList.toggle("walk", names.some((name) => name[0] === "p"));
    const step = steps.findIndex(([from]) => from === start);
    if (step >= 0) piece.dataset.step = step + 1;
    const opens = start === first && slice(text, 0, first).trim() && notice("The model starts reading here");
    return [opens, start === last && slice(text, last).trim() && notice("The model stops reading here"), piece];
  });
}
