// The page's state: which question and option are shown, and what is lit.

const { title, records } = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const menu = document.querySelector("select");
const filter = document.getElementById("wrong-only");
const isFramed = parent !== window;
let state = {};

function render() {
  const { record, other, showsAll } = state;
  const focused = main.contains(document.activeElement) && document.activeElement.id;
  const cut = record.tokens_cut ? `. ${record.tokens_cut} tokens were past its length` : "";
  const link = !isFramed && element("a", { href: `#q${records.indexOf(record) + 1}` }, "Link to this question");
  const reading = element(
    "aside",
    { "aria-label": "The passage and the question", tabindex: 0 },
    element("p", { class: "text", id: "passage", dir: "auto" }, markedText(record, record.context, "context")),
    element("p", { class: "text", dir: "auto" }, element("b", {}, markedText(record, record.question, "question"))),
  );
  const details = [optionList(record, other), evidenceSection(record, other), graphSection(record, other, showsAll)];
  const source = element("p", { class: "muted" }, `${title}, question ${record.id}${cut}. `, link);
  main.replaceChildren(answerSection(record), reading, element("div", { id: "details" }, details, source));
  if (focused) document.getElementById(focused)?.focus();
  light();
}

function light(pointed) {
  for (const node of main.querySelectorAll("[data-name], [data-names]")) {
    const names = (node.dataset.name ?? node.dataset.names).split(" ");
    node.classList.toggle("lit", names.includes(state.selected) || names.includes(pointed));
    if (node.dataset.name) node.setAttribute("aria-pressed", node.dataset.name === state.selected);
  }
}

function select(name) {
  state.selected = state.selected === name ? undefined : name;
  light();
  const reading = main.querySelector("aside");
  const words = reading.querySelector(".lit");
  if (words) reading.scrollTop = words.offsetTop - reading.clientHeight / 3;
}

main.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  if (button.dataset.name) return select(button.dataset.name);
  if (button.dataset.option) state.other = Number(button.dataset.option);
  else state.showsAll = !state.showsAll;
  render();
});
for (const kind of ["pointerover", "focusin"]) {
  main.addEventListener(kind, (event) => light(event.target.closest("[data-name]")?.dataset.name));
}
main.addEventListener("pointerleave", () => light());

function open(index) {
  const record = records[index];
  if (filter.checked && !isWrong(record)) filter.checked = false;
  const entries = records.map((each, number) => {
    const mark = each.gold === null ? "" : isWrong(each) ? "✗ " : "✓ ";
    const entry = element("option", { value: number }, `${mark}${each.id}: ${slice(each.context || each.question, 0, 60)}`);
    return (!filter.checked || isWrong(each)) && entry;
  });
  menu.replaceChildren(...entries.filter(Boolean));
  menu.value = index;
  state = { record, other: record.gold ?? record.label, showsAll: false };
  render();
}

function go(index) {
  if (!isFramed) history.pushState(null, "", `#q${index + 1}`);
  open(index);
}

function openLinked() {
  const index = Number(location.hash.slice(2)) - 1;
  open(records[index] ? index : 0);
}

function step(by) {
  const entry = menu.options[menu.selectedIndex + by];
  if (entry) go(Number(entry.value));
}

menu.onchange = () => go(Number(menu.value));
filter.onchange = () => go(filter.checked && !isWrong(state.record) ? records.findIndex(isWrong) : Number(menu.value));
document.getElementById("previous").onclick = () => step(-1);
document.getElementById("next").onclick = () => step(1);
filter.parentElement.hidden = !records.some(isWrong);
document.querySelector("nav").hidden = records.length < 2;
addEventListener("hashchange", openLinked);
if (records.length) openLinked();

// A frame that fits its content never scrolls, so its host says where the window is, and which theme it has.
if (isFramed) {
  const postHeight = () => parent.postMessage({ explanationHeight: document.body.offsetHeight }, "*");
  new ResizeObserver(postHeight).observe(document.body);
  addEventListener("load", postHeight); // A frame that is out of sight gets no observer's calls.
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || !data?.explanationView) return;
    const { top, height, theme } = data.explanationView;
    document.documentElement.style.cssText = `--top:${Number(top)}px;--view:${Number(height)}px`;
    document.documentElement.style.colorScheme = theme;
  });
}
