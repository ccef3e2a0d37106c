// The list of documents with its search, and the dialog that shows one.
"use strict";

const PAGE = 10;
const SNIPPET = { before: 28, length: 500 };
const OWN_TOPIC = 0.25; // the weight from which a topic other than the first one counts

const byId = (id) => document.getElementById(id);
const [finder, results, reader] = ["finder", "results", "reader"].map(byId);
const { documents: columns, ...tables } = JSON.parse(byId("shown-data").textContent);
const shown = rowsOf(columns);
for (const [name, table] of Object.entries(tables)) {
  for (const entry of shown) entry[name] = [];
  for (const row of rowsOf(table)) shown[row.document][name].push(row);
}
const newestFirst = shown.toSorted((a, b) => b.snapshot - a.snapshot || a.position - b.position);

function rowsOf(table) {
  const names = Object.keys(table);
  return table.document.map((_, index) => {
    const row = {};
    for (const name of names) row[name] = table[name][index];
    return row;
  });
}

const percent = (share) => `${Math.round(100 * share)}%`;
const isNew = (entry) => String(entry.snapshot) === finder.dataset.new;
const labelsOf = (entry) => entry.predictions.filter((row) => row.label !== null);
const scoreOf = (rows, key, value) => rows.find((row) => row[key] === value)?.score;
const optionName = (select, value) =>
  Array.from(finder.elements[select].options).find((own) => own.value === String(value))?.text;

// Each gives a score to a document that passes, and undefined to one that does not.
const NARROWINGS = {
  topic: (entry, topic) =>
    entry.document_topics.find(
      (row, rank) => String(row.topic) === topic && (rank === 0 || row.weight >= OWN_TOPIC),
    )?.weight,
  label: (entry, label) => scoreOf(entry.predictions, "label", label),
  profile: (entry, profile) => scoreOf(entry.matches, "profile", profile),
  language: (entry, language) => (entry.language === language ? 0 : undefined),
  new: (entry) => (isNew(entry) ? 0 : undefined),
};

function relevance(entry, pattern) {
  const holds = (text) => text.search(pattern) >= 0;
  const rank = entry.phrases.findIndex((row) => holds(row.phrase));
  const inPhrases = rank < 0 ? 0 : 2 + 4 / (rank + 1);
  return 4 * holds(entry.title) + inPhrases + holds(entry.text) + holds(entry.id) || undefined;
}

function find() {
  const { query, ...choices } = Object.fromEntries(new FormData(finder));
  const patterns = (query.match(/["“«][^"”»]*|[^\s"”»]+/g) ?? [])
    .map((term) => term.replace(/^["“«]/, "").trim())
    .filter(Boolean)
    .map((term) => patternOf(term));
  const tests = [
    ...Object.entries(choices)
      .filter(([, value]) => value)
      .map(([name, value]) => (entry) => NARROWINGS[name](entry, value)),
    ...patterns.map((pattern) => (entry) => relevance(entry, pattern)),
  ];
  const found = newestFirst
    .map((entry) => ({ entry, score: tests.reduce((sum, test) => sum + test(entry), 0) }))
    .filter(({ score }) => !Number.isNaN(score))
    .sort((a, b) => b.score - a.score);

  const showMore = () => {
    const next = found.slice(results.children.length, results.children.length + PAGE);
    const items = next.map(({ entry }) => listItem(entry, patterns));
    results.append(...items);
    byId("more").hidden = results.children.length === found.length;
    return items;
  };
  results.replaceChildren();
  showMore();
  byId("more").onclick = () => showMore()[0].firstChild.focus();
  byId("clear").hidden = !tests.length;
  const noun = found.length === 1 ? "document" : "documents";
  byId("found").textContent = `${found.length.toLocaleString("en")} ${noun}${finder.dataset.scope}`;
}

function listItem(entry, patterns) {
  const withHits = (text) => marked(text, patterns.flatMap((pattern) => spansOf(pattern, text)));
  const hit = patterns.map((pattern) => entry.text.search(pattern)).find((place) => place >= 0);
  const start = Math.max((hit ?? 0) - SNIPPET.before, 0);
  const passage = entry.text.slice(start, start + SNIPPET.length);
  const snippet = start ? `…${passage.replace(/^\S{0,15}\s|^\p{Surrogate}/u, "")}` : passage;
  const phrases = entry.phrases.slice(0, 5).map((row) => row.phrase);
  const button = element(
    "button",
    { type: "button" },
    isNew(entry) && element("span", { className: "badge", lang: "en" }, "New"),
    entry.title && element("b", {}, withHits(entry.title)),
    element("span", { className: "snippet" }, withHits(snippet)),
    element(
      "span",
      { className: "facts" },
      labelsOf(entry).map((row) => element("span", { className: "tag" }, row.label)),
      [entry.date, ...phrases].filter(Boolean).join(" · "),
    ),
  );
  button.dataset.document = entry.document;
  return element("li", { lang: entry.language }, button);
}

function group(title, items, className = "") {
  if (!items.length) return [];
  return [element("h3", { lang: "en" }, title), element("div", { className }, items)];
}

const scored = (name, value) =>
  element("p", { className: "scored" }, element("bdi", {}, name), element("span", {}, value));

function phraseButton(phrase, rank) {
  const onclick = () => {
    for (const mark of reader.querySelectorAll("mark")) {
      mark.classList.toggle("current", mark.classList.contains(`phrase-${rank}`));
    }
    reader.querySelector(".current")?.scrollIntoView({ block: "center" });
  };
  return element("button", { type: "button", onclick }, phrase.phrase);
}

function chainLine({ centre, words }) {
  const nodes = words.map((word) => (word === centre ? element("b", {}, word) : word));
  return element("p", {}, nodes.flatMap((node) => [", ", node]).slice(1));
}

function read(entry) {
  const field = (name) => marked(entry[name], phraseSpans(entry, name));
  const facts = [
    entry.id.endsWith(entry.source) ? entry.id : `${entry.id} in ${entry.source}`,
    entry.date,
    optionName("language", entry.language),
    `${entry.words.toLocaleString("en")} words`,
  ];
  const close = { type: "button", className: "link", onclick: () => reader.close() };
  const cut = "This is an excerpt. The store has the whole text.";
  const label = (row) => scored(row.label, row.method === "given" ? "given" : percent(row.score));
  const topic = (row) => scored(optionName("topic", row.topic), percent(row.weight));
  const match = (row) => scored(row.profile, percent(row.score));
  const title = entry.title ? field("title") : `Document ${entry.id}`;
  reader.replaceChildren(
    element(
      "div",
      { className: "card-head" },
      element("p", { className: "hint" }, facts.filter(Boolean).join(" · ")),
      element("button", close, "Close"),
    ),
    element(
      "div",
      { className: "with-aside", lang: entry.language },
      element(
        "article",
        {},
        element("h2", { id: "reader-title" }, title),
        element("p", { className: "text" }, field("text"), entry.excerpt && "…"),
        entry.excerpt && element("p", { className: "notes", lang: "en" }, cut),
      ),
      element(
        "aside",
        {},
        group("Phrases", entry.phrases.map(phraseButton), "chips"),
        group("Topics", entry.document_topics.map(topic)),
        group("Labels", labelsOf(entry).map(label)),
        group("Filters", entry.matches.map(match)),
        group("Strong chains", entry.chains.map(chainLine), "chains"),
      ),
    ),
  );
  reader.showModal();
  reader.scrollTop = 0;
}

function narrow(name, value) {
  finder.reset();
  finder.elements[name].value = value;
  find();
  byId("found").focus({ preventScroll: true });
  byId("documents").scrollIntoView();
}

document.addEventListener("click", ({ target }) => {
  const { dataset } = target.closest("[data-document], [data-narrow]") ?? {};
  if (dataset?.narrow) narrow(dataset.narrow, dataset.value);
  else if (dataset) read(shown[dataset.document]);
  else if (target === reader) reader.close();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.form || reader.open) return;
  event.preventDefault();
  finder.elements.query.focus();
});
finder.addEventListener("input", find);
finder.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => narrow("query", ""));
find();
