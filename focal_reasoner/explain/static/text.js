"use strict";
// Elements, figures, and what a record says. Users' text reaches the page only through `append`, which makes text nodes.

function element(tag, attributes, ...children) {
  const isSvg = tag === "svg" || tag === "path";
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const letter = (option) => String.fromCharCode(65 + option);
const letters = (options) => new Intl.ListFormat("en-GB").format(options.map(letter));
const capitalized = (words) => words[0].toUpperCase() + words.slice(1);
const plural = (kind) => (kind === "entity" ? "entities" : `${kind}s`);
const slice = (text, start, end) => Array.from(text).slice(start, end).join(""); // Offsets count code points.
const prose = (tag, text, attributes = {}) => element(tag, { class: "text", dir: "auto", ...attributes }, text);
const muted = (...words) => element("p", { class: "muted" }, words);

// A record has the model's keys, or the prover's under `prover`, or both.
const hasModel = (record) => "scores" in record;
// The prover's answer, or else the guess: several options in a tie, and none without a model or if all are ruled out.
const answersOf = (record) => (record.prover?.basis ? [record.prover.label] : (record.guess ?? record.best ?? []));
const excludedOf = (record) => record.prover?.excluded ?? [];
const isAssumed = ({ prover }, kind) => prover?.finding === kind && prover.finding_basis === "assumed";
// The prover's answer is not held against a key that is unchecked, or that is right too under a convention.
const leavesKeyOpen = (record) => Boolean(record.prover?.basis) && (record.prover.finding === "unchecked" || isAssumed(record, "several_right"));
const isJudged = (record) => record.gold !== null && answersOf(record).length > 0 && !leavesKeyOpen(record);
const isRight = (record) => isJudged(record) && answersOf(record).join() === String(record.gold);
const isWrong = (record) => isJudged(record) && !isRight(record);
// The model alone picks another answer than the page's, and it is not the key either.
const isModelWrong = (record) =>
  hasModel(record) && record.gold !== null && ![String(record.gold), answersOf(record).join()].includes(record.best.join());
const markOf = (record) => (isWrong(record) ? "✗ " : !isRight(record) ? "" : isAssumed(record, "confirmed") ? "(✓) " : "✓ ");
const placeOf = (record) => record.place ?? `id ${record.id}`;

function percent(share) {
  if (share > 0.999) return "over 99.9%";
  return share < 0.001 ? "under 0.1%" : `${(100 * share).toFixed(1)}%`;
}

// A record's units and sentences, each with the name by which all that shows it is lit together.
const partsOf = (record) =>
  [...(record.units ?? []), ...(record.sentences ?? [])].map((part, number) => ({ ...part, name: `u${number}` }));
const kindOf = (record) => (record.sentences.length ? "sentence" : (record.kind ?? "sentence"));
const spanName = ([start, end]) => `s${start}-${end}`;

function wordsOf(part) {
  const words = Object.entries(part.roles).map(([role, { text }], place) => [place > 0 && " ", element("span", { class: role }, text)]);
  return prose("span", [words, part.note === "negated" && [" ", element("em", {}, "(negative)")]]);
}
