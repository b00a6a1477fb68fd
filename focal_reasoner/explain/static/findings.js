// What the prover found wrong with a question or its key, and the list of those that a report opens with.

const FAULTS = { wrong_key: "Wrong key", several_right: "Several right", none_right: "None right", contradiction: "Contradiction" };
const FINDINGS = { ...FAULTS, unchecked: "Unchecked", confirmed: "Confirmed" };

const faultOf = (record) => FAULTS[record.prover?.finding];
const findingOf = ({ prover }) => prover.finding_summary + (prover.finding_basis === "assumed" ? " This rests on an assumption." : "");
const opening = (record) => {
  const text = record.context || record.question;
  return slice(text, 0, 60) + (slice(text, 60) && "…");
};

function findingBanner(record) {
  const isWithheld = record.prover?.finding === "unchecked" && record.prover.basis && record.gold !== null;
  if (isWithheld) return muted("The key is unchecked. ", findingOf(record));
  return faultOf(record) && element("p", { id: "finding" }, element("b", {}, `${faultOf(record)}. `), findingOf(record));
}

// The reasons that the proof above has not given already.
function findingSection(record) {
  if (!faultOf(record) || record.prover.finding === "contradiction") return false;
  const { label, finding_reasons: all } = record.prover;
  const reasons = all.filter(({ claim }) => label === null || claim !== `${letter(label)} is right.`);
  return reasons.map((reason) => element("section", { class: "reason" }, element("h2", {}, reason.claim), groundsOf(record, reason)));
}

function findingList(records) {
  const counts = Object.entries(FINDINGS).map(([kind, words]) => {
    const count = records.filter((record) => record.prover.finding === kind).length;
    return element("li", { class: count && kind in FAULTS ? "fault" : "" }, element("b", {}, String(count)), ` ${words.toLowerCase()}`);
  });
  const faults = records.map((record, index) => {
    if (!faultOf(record)) return false;
    const link = prose("a", opening(record), { href: `#q${index + 1}` });
    return element("li", {}, element("b", {}, faultOf(record)), element("span", {}, link, " ", prose("small", `id ${record.id}`), " ", findingOf(record)));
  });
  const list = faults.some(Boolean) ? element("ul", { id: "faults" }, faults) : element("p", {}, "The prover found no fault in the keys that it could check.");
  return [element("ul", { id: "counts" }, counts), list];
}
