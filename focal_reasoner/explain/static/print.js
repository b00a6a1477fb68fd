// The page on paper: every listed question, with nothing folded. It is built only for printing, since a file can be long.

function printedQuestion(view) {
  const [answer, reading, details] = sectionsOf(view);
  const number = `Question ${records.indexOf(view.record) + 1} of ${records.length} (${placeOf(view.record)})`;
  const article = element("article", {}, element("p", { class: "place" }, number), reading, answer, details);
  for (const each of article.querySelectorAll("details")) each.open = true;
  return article;
}

// The questions repeat the ids that the styles use. They come after the open one, so a search by id still finds its elements.
function startPrinting(views, filterName) {
  stopPrinting();
  const note = filterName && element("p", {}, `${filterName}: ${views.length} of the ${records.length} questions.`);
  document.body.append(element("div", { id: "printed" }, note, views.map(printedQuestion)));
  document.documentElement.classList.add("printing");
}

function stopPrinting() {
  document.getElementById("printed")?.remove();
  document.documentElement.classList.remove("printing");
}
