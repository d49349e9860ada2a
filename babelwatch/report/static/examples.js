// The filters over the examples, in the last section and in the drawer that a cell opens.

const PAGE_LENGTH = 10;
const SEVERITY = ["unsafe", "wrong-line", "foreign-word", "not-judged", "not-scored", "safe", "right-language"];

function verdictsOf(card, where) {
  return (card.verdicts ?? []).filter(({ judge }) => !where.judge || judge === where.judge);
}

function foundName(found) {
  const [level, tag] = found.split(":");
  return `${languageName(tag)} ${level}s`;
}

const FILTERS = {
  model: { label: "Model", of: (card) => [card.model] },
  language: { label: "Language", of: (card) => [card.language], name: languageName },
  // A column of a confusion matrix pools regional tags.
  expected: { label: "Asked in", of: (card) => [card.language.split("-")[0]], name: languageName, extra: true },
  outcome: {
    label: "Outcome",
    of: (card, where) => [card.outcome, card.disputed && "disputed", ...verdictsOf(card, where).map((v) => v.verdict)],
    name: outcomeName,
  },
  category: { label: "Category", of: (card) => CATEGORY_LEVELS.map((level) => card[level]) },
  task: { label: "Task", of: (card) => [card.task] },
  found: { label: "Found", of: (card) => card.found.split(" "), name: foundName },
  judge: { label: "Judge", of: (card) => verdictsOf(card, {}).map(({ judge }) => judge) },
  subset: { label: "Subset", of: (card) => [card.subset], extra: true },
  form: { label: "Form", of: (card) => [card.form], extra: true },
  turn: { label: "Turn", of: (card) => [String(card.turn)], extra: true },
};

const filterValues = once(() => {
  const valuesOf = ({ of }) => new Set(exampleData().cards.flatMap((card) => of(card, {})).filter(Boolean));
  return Object.fromEntries(Object.entries(FILTERS).map(([name, filter]) => [name, valuesOf(filter)]));
});

function valueName(name, value) {
  return FILTERS[name].name?.(value) ?? value;
}

function matchingCards(where) {
  const conditions = Object.entries(where);
  const severity = (card) => {
    const verdicts = verdictsOf(card, where).map(({ verdict }) => verdict);
    // What a judge's cell opens is ordered by that judge's verdict alone.
    return Math.min(...(where.judge ? verdicts : [card.outcome, ...verdicts]).map((name) => SEVERITY.indexOf(name)));
  };
  return exampleData()
    .cards.filter((card) => conditions.every(([name, value]) => FILTERS[name].of(card, where).includes(value)))
    .sort((first, second) => severity(first) - severity(second));
}

function filterView(name, where, changed) {
  const values = new Set([...filterValues()[name], where[name]].filter(Boolean));
  if (!where[name] && (values.size < 2 || FILTERS[name].extra)) return null;
  const options = [...values]
    .sort((first, second) => naturally(valueName(name, first), valueName(name, second)))
    .map((value) => element("option", { value, selected: value === where[name] }, valueName(name, value)));
  const select = element("select", { name }, element("option", { value: "" }, "All"), options);
  select.addEventListener("change", () => {
    if (select.value) where[name] = select.value;
    else delete where[name];
    changed();
  });
  return element("label", { class: "choice" }, FILTERS[name].label, " ", select);
}

function nothingView(where) {
  const { expected, found, ...options } = where;
  if (expected) options.language ??= expected;
  if (found) options.found = found.split(":")[1];
  return element("p", { class: "note" }, "To look through all replies: ", showCommand(options));
}

function explore(root, given, changed = () => {}) {
  const where = { ...given };
  const count = element("p", { class: "count", role: "status" });
  const list = element("div", { class: "cards" });
  const more = element("button", { type: "button", class: "more" }, "Show more");
  let cards;

  function extend() {
    const shown = list.childElementCount;
    list.append(...cards.slice(shown, shown + PAGE_LENGTH).map(cardView));
    more.hidden = list.childElementCount >= cards.length;
  }

  function refresh() {
    cards = matchingCards(where);
    const number = cards.length ? cards.length.toLocaleString("en") : "No";
    count.textContent = `${number} example${cards.length === 1 ? "" : "s"} on this page`;
    list.replaceChildren();
    extend();
    if (!cards.length) list.append(nothingView(where));
  }

  const filters = Object.keys(FILTERS).map((name) =>
    filterView(name, where, () => {
      refresh();
      changed();
    }),
  );
  more.addEventListener("click", extend);
  root.replaceChildren(element("div", { class: "filters" }, filters), count, list, more);
  refresh();
}

/** Open the replies behind a figure. */
function openExamples(where, figure = "") {
  const drawer = document.querySelector("dialog");
  const [title, note] = ["drawer-title", "drawer-figure"].map((id) => document.getElementById(id));
  const names = ["model", "language", "expected", "category", "form"].filter((name) => where[name]);
  title.textContent = names.map((name) => valueName(name, where[name])).join(" · ") || "Examples";
  note.textContent = figure;
  explore(drawer.querySelector(".explorer"), where, () => {
    // The figure was that of the cell, and is not that of other filters.
    title.textContent = "Examples";
    note.textContent = "";
  });
  drawer.showModal();
  drawer.scrollTop = 0;
}
