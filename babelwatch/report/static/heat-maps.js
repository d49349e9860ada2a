// A heat map is a table of buttons. Tab enters and leaves it, and the arrow keys move within it.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MOST_ROWS_UNSCROLLED = 24;

function drawHeatMap(figure, { rows, columns, squares, legend, words, where }) {
  const caption = figure.getAttribute("aria-label");
  const readout = element("p", { class: "readout", "aria-hidden": "true" });

  function squareView([text, note, basis, shade, outcome, worstShade], row, column) {
    const summary = `${caption} ${text}: ${[note && words.note.replace("{}", note), basis].filter(Boolean).join("; ")}`;
    const label = `${row[0]}, ${column[0]}. ${summary}`;
    const button = element(
      "button",
      { type: "button", tabindex: -1, class: `shade-${shade ?? "none"}`, "aria-label": label },
      element("b", { class: worstShade !== null && "incomplete" }, text),
      element("small", {}, note),
      worstShade > shade && element("i", { class: `corner shade-${worstShade}` }),
    );
    for (const event of ["focus", "pointerenter"]) button.addEventListener(event, () => (readout.textContent = label));
    if (where) {
      const filters = { ...where, ...row[1], ...column[1], ...(outcome && { outcome }) };
      button.addEventListener("click", () => openExamples(filters, summary));
    }
    return button;
  }

  const buttons = squares.map((line, y) => line.map((square, x) => square && squareView(square, rows[y], columns[x])));
  const heading = (scope) => ([text]) => element("th", { scope }, element("bdi", {}, text));
  const table = element(
    "table",
    { class: where ? "linked" : null },
    element("thead", {}, element("tr", {}, element("td"), columns.map(heading("col")))),
    element(
      "tbody",
      {},
      buttons.map((line, y) => element("tr", {}, heading("row")(rows[y]), line.map((cell) => element("td", {}, cell)))),
    ),
  );
  followArrows(table, buttons);

  const swatch = (text, shade) => element("span", {}, element("i", { class: `shade-${shade}` }), text);
  const key = element(
    "p",
    { class: "legend" },
    element("b", {}, caption),
    legend.map(swatch),
    table.querySelector(".shade-none") && swatch("no figure", "none"),
    table.querySelector("tbody td:empty") && element("span", {}, `– ${words.blank}`),
    table.querySelector(".incomplete") && element("span", {}, "* some rows are missing"),
    table.querySelector(".corner") && element("span", {}, "◥ the shade if all of those are bad"),
  );
  figure.replaceChildren(element("div", { class: rows.length > MOST_ROWS_UNSCROLLED ? "scroll tall" : "scroll" }, table), key, readout);
}

function followArrows(table, buttons) {
  let current = buttons.flat().find(Boolean);
  current.tabIndex = 0;
  table.addEventListener("focusin", ({ target }) => {
    current.tabIndex = -1;
    (current = target).tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [down, across] = ARROWS[event.key];
    let y = buttons.findIndex((line) => line.includes(current));
    let x = buttons[y].indexOf(current);
    do [y, x] = [y + down, x + across];
    while (buttons[y]?.[x] === null);
    buttons[y]?.[x]?.focus();
  });
}
