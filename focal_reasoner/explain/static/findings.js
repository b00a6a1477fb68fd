// What the prover found wrong with a question or its key, and the list of those that a report opens with.

const FAULTS = { wrong_key: "Wrong key", several_right: "Several right", none_right: "None right", contradiction: "Contradiction" };
const CONVENTION = "Two right answers under a convention";
const ASSUMED = "Confirmed only on an assumption";
const TITLES = [...Object.values(FAULTS), CONVENTION, "Unchecked", ASSUMED, "Confirmed"];
const FIRST_FAULTS = 4;

const isFault = (record) => Boolean(FAULTS[record.prover?.finding]);

function titleOf(record) {
  if (isAssumed(record, "several_right")) return CONVENTION;
  if (isAssumed(record, "confirmed")) return ASSUMED;
  return { ...FAULTS, unchecked: "Unchecked", confirmed: "Confirmed" }[record.prover?.finding];
}

// A finding that rests on an assumption accuses no key, so it lacks the colour of a fault.
const toneOf = (record) => (record.prover.finding_basis === "assumed" ? "mild" : "");
const shortened = (text, length) => slice(text, 0, length) + (slice(text, length) && "…");
// Questions may share a passage or a stem, so it takes both to tell them apart.
const opening = ({ context, question }) => `${shortened(context, 60)} ${shortened(question, 160)}`.trim();

function findingBanner(record) {
  const { finding, finding_summary: summary, basis } = record.prover ?? {};
  if (finding === "unchecked") return basis && record.gold !== null && muted("The key is unchecked. ", summary);
  if (!isFault(record) && !isAssumed(record, "confirmed")) return false;
  return element("p", { id: "finding", class: toneOf(record) }, element("b", {}, `${titleOf(record)}.`), isFault(record) && ` ${summary}`);
}

// The reasons that the proof above has not given already.
function findingSection(record) {
  if (!isFault(record) || record.prover.finding === "contradiction") return false;
  const { label, finding_reasons: all } = record.prover;
  const reasons = all.filter(({ claim }) => label === null || claim !== `${letter(label)} is right.`);
  return reasons.map((reason) => element("section", { class: "reason" }, element("h2", {}, reason.claim), groundsOf(record, reason)));
}

// Without this, a report that lists no fault would look as if every key were right.
function missingKeysNotice(records) {
  const count = records.filter(({ gold }) => gold === null).length;
  if (!count) return false;
  const notice = (lead, rest) => element("p", { id: "no-keys" }, element("b", {}, lead), ` ${rest}`);
  if (count < records.length) {
    return notice(`${count} of the ${records.length} questions ${count === 1 ? "has" : "have"} no key.`, "A question needs a marked right answer to be confirmed.");
  }
  return notice(
    "No keys were found in this file, so none was checked.",
    "A key is the answer that the file marks as right. This page gives only the prover's own answers. " +
      "To check keys, put them in a column named “answer”, or name their column with --label_column.",
  );
}

// A long list is folded, since a phone shows no scroll bar to say that a box holds more.
function foldedFaults(items) {
  const list = element("ul", { id: "faults" }, items);
  if (items.length <= FIRST_FAULTS) return list;
  const button = element("button", { class: "control", id: "all-faults", "aria-controls": "faults" });
  const show = (showsAll) => {
    items.slice(FIRST_FAULTS).forEach((item) => item.classList.toggle("print-only", !showsAll));
    button.setAttribute("aria-expanded", showsAll);
    button.textContent = showsAll ? `Show only the first ${FIRST_FAULTS} faults` : `Show all ${items.length} faults`;
    button.onclick = () => {
      show(!showsAll);
      if (showsAll) button.scrollIntoView({ block: "nearest" });
      else items[FIRST_FAULTS].querySelector("a").focus();
    };
  };
  show(false);
  return element("div", {}, list, button);
}

function findingList(records) {
  const counts = TITLES.map((title) => {
    const count = records.filter((record) => titleOf(record) === title).length;
    const words = title === CONVENTION ? `with ${title}` : title;
    const isRed = count > 0 && Object.values(FAULTS).includes(title);
    const isShown = count > 0 || ![CONVENTION, ASSUMED].includes(title);
    return isShown && element("li", { class: isRed ? "fault" : "" }, element("b", {}, String(count)), ` ${words.toLowerCase()}`);
  });
  const faults = records.map((record, index) => {
    if (!isFault(record)) return false;
    const link = prose("a", opening(record), { href: `#q${index + 1}` });
    const words = element("span", {}, prose("strong", capitalized(placeOf(record))), `. ${record.prover.finding_summary} `, link);
    return element("li", { class: toneOf(record) }, element("b", {}, titleOf(record)), words);
  });
  const list = faults.some(Boolean) ? foldedFaults(faults.filter(Boolean)) : element("p", {}, "The prover found no fault in the keys that it could check.");
  return [element("ul", { id: "counts" }, counts), list];
}
