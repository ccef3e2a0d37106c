// Finds and marks words in a user's text. Text only ever enters the page as text nodes.
"use strict";

// Chinese has no spaces, so only words of an alphabet have edges.
const LETTER = "[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\d]";
const IS_LETTER = new RegExp(LETTER, "u");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** Match a text from the start of a word, in any case and spacing, and with е for ё. */
function patternOf(text, { whole = false } = {}) {
  const body = text
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\s+/g, "\\s+")
    .replace(/[её]/gi, "[её]");
  const before = IS_LETTER.test(text[0]) ? `(?<!${LETTER})` : "";
  const after = whole && IS_LETTER.test(text.at(-1)) ? `(?!${LETTER})` : "";
  return new RegExp(before + body + after, "giu");
}

function spansOf(pattern, text, properties = {}) {
  return Array.from(text.matchAll(pattern), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    properties,
  }));
}

/** Return the spans of a field's phrases: where each was found, then where it is repeated. */
function phraseSpans(entry, field) {
  // Stored offsets count code points, and JavaScript's count UTF-16 units.
  const characters = { title: Array.from(entry.title), text: Array.from(entry.text) };
  return entry.phrases.flatMap((phrase, rank) => {
    const properties = { className: `phrase-${rank}` };
    const own = characters[phrase.field];
    const isHeld = phrase.end <= own.length; // an excerpt may end before it
    const written = isHeld ? own.slice(phrase.start, phrase.end).join("") : phrase.phrase;
    const repeats = spansOf(patternOf(written, { whole: true }), entry[field], properties);
    if (!isHeld || phrase.field !== field) return repeats;
    const start = own.slice(0, phrase.start).join("").length;
    return [{ start, end: start + written.length, properties }, ...repeats];
  });
}

/** Return the text as nodes with the spans marked. Of spans that overlap, the first and longest wins. */
function marked(text, spans) {
  const nodes = [];
  let done = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.start < done) continue;
    const mark = element("mark", span.properties, text.slice(span.start, span.end));
    nodes.push(text.slice(done, span.start), mark);
    done = span.end;
  }
  return [...nodes, text.slice(done)];
}
