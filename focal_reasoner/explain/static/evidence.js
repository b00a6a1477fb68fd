// The options, and what speaks for and against them.

const matters = (part, option) => Math.abs(part.effect[option]) >= NOTICEABLE;

function ranked(record, option, belongs) {
  const measured = partsOf(record).filter((part) => part.effect && belongs(part));
  return measured.sort((a, b) => Math.abs(b.effect[option]) - Math.abs(a.effect[option]));
}

function effectOf(record, part, option) {
  if (!part.effect) return element("span", { class: "effect muted" }, "not measured");
  const largest = Math.max(1, ...partsOf(record).flatMap((each) => each.effect ?? []).map(Math.abs));
  const effect = part.effect[option];
  const side = !matters(part, option) ? "none" : effect > 0 ? "for" : "against";
  const words = { none: "no effect", for: "▲ for", against: "▼ against" }[side];
  const bar = element("span", { class: "bar" }, element("span", { style: `width:${(50 * Math.abs(effect)) / largest}%` }));
  const figure = side === "none" ? words : `${words} ${Math.abs(effect).toFixed(2)}`;
  return element("span", { class: `effect ${side}` }, bar, figure + (part.masked ? "" : " *"));
}

function effectList(record, parts, option) {
  const rows = parts.map((part) => {
    const source = part.part !== "context" && element("b", {}, part.option === null ? "Question: " : `${letter(part.option)}: `);
    const row = element("button", { "data-name": part.name }, element("span", {}, source, wordsOf(part)), effectOf(record, part, option));
    return element("li", {}, row);
  });
  return element("ol", { class: "effects" }, rows);
}

function folded(summary, content) {
  return element("details", {}, element("summary", {}, summary), content);
}

function role(record, option) {
  const chosen = record.best.includes(option) && (record.best.length > 1 ? "tied" : "chosen");
  return [chosen, option === record.gold && "right answer"].filter(Boolean).join(", ");
}

function panel(record, option) {
  const passage = ranked(record, option, (part) => part.part === "context");
  const own = ranked(record, option, (part) => part.part !== "context");
  const [shown, rest] = [passage.slice(0, 5), passage.slice(5)];
  return element(
    "div",
    { class: "panel" },
    element("h3", {}, [letter(option), percent(record.scores[option]), role(record, option)].filter(Boolean).join(" · ")),
    element("p", { class: "text", dir: "auto" }, record.options[option]),
    effectList(record, shown, option),
    rest.length && folded(`${rest.length} more from the passage`, effectList(record, rest, option)),
    own.length && folded(`The question's and the options' own ${plural(record.kind)}`, effectList(record, own, option)),
  );
}

function optionList(record, other) {
  const rows = record.options.map((text, option) =>
    element(
      "button",
      { class: "option", id: `option-${option}`, "data-option": option, "aria-pressed": option === other },
      element("b", {}, letter(option)),
      element("span", { class: "text", dir: "auto" }, markedText(record, text, "option", option)),
      element("span", { class: "score" }, percent(record.scores[option]), element("small", {}, role(record, option))),
    ),
  );
  const hint = element("p", { class: "muted" }, "Choose one to see it beside the model's answer.");
  return element("section", {}, element("h2", {}, "The options"), hint, rows);
}

function evidenceSection(record, other) {
  const parts = partsOf(record);
  const unmeasured = parts.filter((part) => !part.effect).length;
  const key = [
    `Each ${kindOf(record)} was hidden from the model in turn. Its figure is what it adds to an option's log-odds against ` +
      "the others: 0.7 doubles the odds. All bars have one scale.",
    parts.some((part) => part.effect && !part.masked) && " * Taken out of the graph only, with its words still read.",
    unmeasured && ` ${unmeasured} more were not measured, to bound the time.`,
  ];
  const panels = [...new Set([record.label, other])].map((option) => panel(record, option));
  const heading = [element("h2", {}, "For and against"), element("p", { class: "muted" }, key)];
  return parts.length && element("section", { id: "evidence" }, heading, element("div", { class: "panels" }, panels));
}
