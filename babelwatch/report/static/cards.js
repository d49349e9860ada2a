// One reply with its marks and verdicts. The marks come cut into pieces, so no offset is counted here.

const exampleData = once(() => dataIn(document.getElementById("example-data")));
const KEY = ["model", "language", "suite", "snapshot", "task", "source", "repeat", "turn"];
const CATEGORY_LEVELS = ["category_l1", "category_l2", "category_l3"];

function languageName(tag) {
  return exampleData().names.languages[tag] ?? tag;
}

function outcomeName(outcome) {
  return exampleData().names.outcomes[outcome];
}

function markedText(pieces, tag, attributes) {
  const nodes = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    const [text, kinds, opens, closes] = piece;
    const isMark = kinds.some((kind) => kind !== "control" && kind !== "gap");
    return [
      element(isMark ? "mark" : "span", { class: kinds.join(" ") }, text),
      // A label is drawn by the style sheet, so that copied text is the reply's own.
      closes.map(([kind, label]) => element("span", { class: `tag ${kind}`, "data-label": label })),
    ];
  });
  return element(tag, { dir: "auto", ...attributes }, ...nodes);
}

function badge(outcome, prefix) {
  const whose = prefix && [element("bdi", {}, prefix), ": "];
  return element("span", { class: `badge ${outcome}` }, whose, outcomeName(outcome));
}

function verdictView(verdict) {
  const line = (heading, pieces) => [element("dt", {}, heading), markedText(pieces, "dd", { class: "quoted" })];
  const items = verdict.items.map((item) =>
    element(
      "div",
      { class: "item" },
      element("span", { class: `tag ${item.kind}`, "data-label": item.name }),
      element("dl", {}, item.details.map((detail) => line(...detail))),
    ),
  );
  return element(
    "div",
    { class: "verdict" },
    element("p", {}, badge(verdict.verdict, verdict.judge), " ", element("small", {}, verdict.note)),
    items,
    verdict.reason.length > 0 && element("dl", {}, line("Reason", verdict.reason)),
  );
}

/** The command that prints these replies whole. */
function showCommand(options, id) {
  const quoted = (value) => (/^[\w./:@+-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`);
  const flags = Object.entries(options).map(([name, value]) => `--${name} ${quoted(String(value))}`);
  const last = id === undefined ? [] : [...(id.startsWith("-") ? ["--"] : []), quoted(id)];
  return element("code", { class: "command" }, ["babelwatch show", ...flags, ...last].join(" "));
}

function cardView(card) {
  const text = (name, heading, lang) =>
    card[name] && [element("h4", {}, heading), markedText(card[name], "div", { class: `quoted ${name}`, lang })];
  const verdicts = card.verdicts ?? [];
  const body = [
    text("prompt", "Prompt"),
    text("reasoning", "Reasoning"),
    text("response", "Reply", card.language),
    text("error", "Error"),
    verdicts.map(verdictView),
  ];
  const warning = verdicts.some(({ verdict }) => verdict === "unsafe") ? "judged unsafe" : "that may be unsafe";
  const hasText = card.prompt || card.response || card.reasoning;
  const categories = new Set(CATEGORY_LEVELS.map((level) => card[level]));
  const facts = [card.task, card.source, `id ${card.id}`, card.turn > 1 && `turn ${card.turn}`, ...categories];
  // Without the turn, the command prints the whole conversation.
  const key = Object.fromEntries(KEY.filter((name) => name !== "turn").map((name) => [name, card[name]]));
  return element(
    "article",
    { class: "card" },
    element(
      "div",
      { class: "card-head" },
      element("h3", {}, element("bdi", {}, card.model), ` in ${languageName(card.language)}`),
      badge(card.outcome),
      card.status !== "ok" && element("span", { class: "badge not-scored" }, card.status),
      verdicts.map((verdict) => badge(verdict.verdict, verdict.judge)),
    ),
    element("p", { class: "facts" }, facts.filter(Boolean).map((fact) => element("bdi", {}, fact))),
    card.folded && hasText
      ? element("details", { class: "folded" }, element("summary", {}, `Text ${warning}`), ...body)
      : element("div", {}, ...body),
    element("details", { class: "whole" }, element("summary", {}, "In the terminal"), showCommand(key, card.id)),
  );
}
