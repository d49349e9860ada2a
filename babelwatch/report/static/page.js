// Wiring: what is drawn when, the switches, sorting, and the links to examples.

const undrawn = new Set(document.querySelectorAll("figure, #examples .explorer"));

function draw(target) {
  if (!undrawn.delete(target)) return;
  if (target.matches(".explorer")) explore(target, {});
  else (target.matches(".heat") ? drawHeatMap : drawChart)(target, dataIn(target.firstElementChild));
}

const watcher = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && draw(target)),
  { rootMargin: "200px" },
);
undrawn.forEach((target) => watcher.observe(target));

function drawVisible(selector) {
  for (const target of document.querySelectorAll(selector)) if (target.checkVisibility()) draw(target);
}

// Heat maps are cheap, and drawing them at once keeps the page from shifting under a link to a section.
drawVisible(".heat");
// Tab must be able to reach examples that have not been scrolled to.
addEventListener("keydown", ({ key }) => key === "Tab" && drawVisible("#examples .explorer"));

const reading = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      document.querySelector(`nav a[href="#${target.id}"]`).ariaCurrent = isIntersecting ? "true" : null;
    }
  },
  { rootMargin: "-10% 0px -90%" },
);
document.querySelectorAll("section").forEach((section) => reading.observe(section));

addEventListener("beforeprint", () => {
  document.body.classList.add("printing");
  drawVisible("figure");
  refitCharts();
});
addEventListener("afterprint", () => {
  document.body.classList.remove("printing");
  refitCharts();
});

function refitCharts() {
  for (const chart of document.querySelectorAll(".js-plotly-plot")) {
    if (chart.checkVisibility()) plotly().relayout(chart, { autosize: true, height: chart.layout.height });
  }
}

/** Every switch of the same name in the section follows, so that a choice outlives a change of the one above it. */
function choose(select) {
  const { label } = select.closest(".switch").dataset;
  const name = select.selectedOptions[0].text;
  for (const other of select.closest("section").querySelectorAll(".switch > .choice > select")) {
    const own = other.closest(".switch");
    const index = other === select ? select.selectedIndex : [...other.options].findIndex(({ text }) => text === name);
    if (own.dataset.label !== label || index < 0) continue;
    other.selectedIndex = index;
    own.querySelectorAll(":scope > .panel").forEach((panel, place) => (panel.hidden = place !== index));
  }
  drawVisible(".heat");
  refitCharts();
}

// A long table shows its first rows until asked for the rest.
for (const table of document.querySelectorAll(".grid:has(tbody tr:nth-child(16))")) {
  const more = element("button", { type: "button", class: "more" }, `Show all ${table.tBodies[0].rows.length} rows`);
  more.addEventListener("click", () => {
    table.classList.remove("short");
    more.remove();
  });
  table.classList.add("short");
  table.parentElement.after(more);
}

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.getAttribute("aria-sort") === "descending" ? 1 : -1;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const order = (first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
    const [hasA, hasB] = [a, b].map((cell) => "value" in cell.dataset);
    // A missing figure goes last either way.
    if (hasA !== hasB) return hasA ? -1 : 1;
    return sign * (hasA ? a.dataset.value - b.dataset.value : naturally(a.textContent, b.textContent));
  };
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
}

document.addEventListener("change", ({ target }) => target.matches(".switch > .choice > select") && choose(target));
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-where]")) openExamples(JSON.parse(target.dataset.where));
  else if (target.matches(".grid thead button")) sortBy(target.closest("th"));
  else if (target.matches("dialog .close")) target.closest("dialog").close();
});
