// The page's state: which question and option are shown, and what is lit.

const { records } = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const menu = document.querySelector("select");
const [filter, previous, next, findings] = ["wrong-only", "previous", "next", "findings"].map((id) => document.getElementById(id));
const isFramed = parent !== window;
const isReport = records.length > 0 && !hasModel(records[0]);
const isFlagged = isReport ? isFault : (record) => isWrong(record) || isModelWrong(record);
const isListed = (record) => !filter.checked || isFlagged(record);
let state = {};

// `view` has a record, the option that its answer is compared with, and whether its graphs are shown whole.
function sectionsOf(view) {
  const { record } = view;
  const link = element("a", { href: `#q${records.indexOf(record) + 1}` }, "Link to this question");
  const details = [proofSection(record), findingSection(record), optionSection(record), hasModel(record) && modelSection(record, view)];
  // Every button that lights words comes after the passage, which can therefore stay in view above it on a phone.
  const footer = !isFramed && element("p", { class: "muted screen-only" }, `${capitalized(placeOf(record))}. `, link);
  return [answerSection(record), readingPanel(record), element("div", { id: "details" }, details, footer)];
}

function firstView(record) {
  const rival = [record.gold, ...answersOf(record)].find((option) => Number.isInteger(option) && option !== record.label);
  return { record, other: rival ?? runnerUp(record), showsAll: false };
}

function render() {
  const focused = main.contains(document.activeElement) && document.activeElement.id;
  main.replaceChildren(...sectionsOf(state));
  if (focused) document.getElementById(focused)?.focus();
  light();
  if (state.selected) reveal(state.selected);
}

function light(pointed) {
  for (const node of main.querySelectorAll("[data-name], [data-names]")) {
    const names = (node.dataset.name ?? node.dataset.names).split(" ");
    node.classList.toggle("lit", names.includes(state.selected) || names.includes(pointed));
    if (node.dataset.name) node.setAttribute("aria-pressed", node.dataset.name === state.selected);
  }
  for (const figure of main.querySelectorAll(".crowded")) traceLinks(figure, [state.selected, pointed]);
}

function point(event) {
  const name = event.target.closest("[data-name]")?.dataset.name;
  light(name);
  if (!event.target.closest("#reading") && (name ?? state.selected)) reveal(name ?? state.selected);
}

main.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { name, option } = button.dataset;
  if (name) {
    state.selected = state.selected === name ? undefined : name;
    light();
    return reveal(name);
  }
  if (option) state.other = Number(option);
  else state.showsAll = !state.showsAll;
  render();
});
for (const kind of ["pointerover", "focusin"]) main.addEventListener(kind, point);
main.addEventListener("pointerleave", point);

function menuEntry(record, index) {
  const finding = (isReport || isFault(record)) && titleOf(record);
  const notes = [finding, !isWrong(record) && isModelWrong(record) && "model wrong"].filter(Boolean).join(", ").toLowerCase();
  return element("option", { value: index }, `${markOf(record)}${record.place ?? record.id}${notes && ` (${notes})`}: ${opening(record)}`);
}

function open(index) {
  const record = records[index];
  if (filter.checked && !isFlagged(record)) filter.checked = false;
  menu.textContent = "";
  records.forEach((each, number) => isListed(each) && menu.append(menuEntry(each, number)));
  menu.value = index;
  document.getElementById("chosen").textContent = menu.selectedOptions[0].text;
  const focused = document.activeElement;
  [previous.disabled, next.disabled] = [menu.selectedIndex === 0, menu.selectedIndex === menu.length - 1];
  if (focused?.disabled) menu.focus();
  document.getElementById("position").textContent = `${menu.selectedIndex + 1} of ${menu.length}`;
  state = firstView(record);
  render();
}

function runnerUp({ scores = [], label }) {
  return [...scores.keys()].filter((option) => option !== label).sort((a, b) => scores[b] - scores[a])[0];
}

function go(index) {
  if (!isFramed) history.pushState(null, "", `#q${index + 1}`);
  open(index);
}

function openLinked() {
  const index = Number(location.hash.slice(2)) - 1;
  open(records[index] ? index : 0);
  if (records[index] && !findings.hidden) document.querySelector("nav").scrollIntoView();
}

const step = (by) => go(Number(menu.options[menu.selectedIndex + by].value));

// The theme is set from here, so that the colours need no `light-dark()`, which older browsers lack.
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const setTheme = (isDark) => document.documentElement.classList.toggle("dark", isDark);
setTheme(systemDark.matches);
systemDark.onchange = () => setTheme(systemDark.matches);

menu.onchange = () => go(Number(menu.value));
filter.onchange = () => go(filter.checked && !isFlagged(state.record) ? records.findIndex(isFlagged) : Number(menu.value));
previous.onclick = () => step(-1);
next.onclick = () => step(1);
filter.parentElement.hidden = !records.some(isFlagged);
if (isReport) filter.nextElementSibling.textContent = "Faults only";
if (isReport) document.querySelector("header").append(missingKeysNotice(records) || "");
findings.hidden = !(isReport && records[0].prover.finding);
if (!findings.hidden) findings.append(...findingList(records));
findings.addEventListener("click", ({ target }) => target.hash === location.hash && openLinked()); // That link changes no hash.
document.querySelector("nav").hidden = records.length < 2;
addEventListener("hashchange", openLinked);
if (records.length) openLinked();

// A frame keeps its size when its host is printed, so it has no room for more than it shows.
if (!isFramed) {
  addEventListener("beforeprint", () => {
    const views = records.filter(isListed).map((record) => (record === state.record ? state : firstView(record)));
    startPrinting(views, filter.checked && filter.nextElementSibling.textContent);
  });
  addEventListener("afterprint", stopPrinting);
}

// A frame that fits its content never scrolls, so its host says where the window is, and which theme it has.
if (isFramed) {
  const postHeight = () => parent.postMessage({ explanationHeight: document.body.offsetHeight }, "*");
  new ResizeObserver(postHeight).observe(document.body);
  addEventListener("load", postHeight); // A frame that is out of sight gets no observer's calls.
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || !data?.explanationView) return;
    const { top, height, theme } = data.explanationView;
    document.documentElement.style.cssText = `--top:${Number(top)}px;--view:${Number(height)}px`;
    document.documentElement.classList.add("hosted");
    setTheme(theme === "dark");
  });
}
