"use strict";
// Users' text only ever enters the page as text nodes.
const { documents, texts } = JSON.parse(document.getElementById("data").textContent);
const $ = (selector) => document.querySelector(selector);
const LISTED_PASSAGES = 200;
const TITLES = {
  template: "From the template: not scored",
  quotation: "Quotation: not scored",
  references: "Reference list: not scored",
  disguise: "Look-alike or invisible characters",
};

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** A text's slices by code point, which is what offsets count. */
function slicer(text) {
  const letters = /[\ud800-\udfff]/.test(text) ? Array.from(text) : text;
  return (start, end) => (letters === text ? text.slice(start, end) : letters.slice(start, end).join(""));
}

function changesOf({ changes }) {
  return Array.from({ length: changes.length / 4 }, (_, k) => changes.slice(4 * k, 4 * k + 4));
}

/** What to mark on one side: 0 for the essay, and 2 for the document that it matches. */
function passageMarks(passage, number, side, slices) {
  const mark = (kind, span, more) => ({ kind, start: span[side], end: span[side + 1], passage: number, ...more });
  const words = changesOf(passage).map((span, k) => {
    const [own, other] = [slices[0](span[0], span[1]), slices[1](span[2], span[3])];
    const kind = own.toLowerCase() === other.toLowerCase() ? "moved" : "changed";
    return mark(kind, span, { word: `${number}-${k}`, title: `${other} → ${own}` });
  });
  return [...passage.parts.map((span) => mark("reworded", span)), ...passage.runs.map((span) => mark("verbatim", span)), ...words];
}

/** The text from `start` to `end`, cut wherever a mark begins or ends. */
function marked(slice, marks, start, end, numbered) {
  const result = document.createDocumentFragment();
  const waiting = marks.filter((mark) => mark.end > start && mark.start < end).sort((a, b) => b.start - a.start);
  const cuts = [...new Set([start, end, ...waiting.flatMap((mark) => [mark.start, mark.end])])];
  const seen = new Set();
  let open = [];
  cuts.filter((cut) => cut >= start && cut <= end).sort((a, b) => a - b).reduce((from, to) => {
    open = open.filter((mark) => mark.end > from);
    while (waiting.length && waiting.at(-1).start <= from) {
      const mark = waiting.pop();
      if (!open.some((other) => other.kind === mark.kind && other.end >= mark.end)) open.push(mark);
    }
    const kinds = new Set(open.map((mark) => mark.kind));
    if (kinds.has("verbatim")) ["reworded", "changed"].forEach((kind) => kinds.delete(kind));
    const { passage, word, title } = Object.assign({}, ...open);
    const node = kinds.size ? element("span", { className: [...kinds].join(" "), title: title ?? "" }, slice(from, to)) : slice(from, to);
    if (word) node.dataset.word = word;
    if (passage) node.dataset.passage = passage;
    if (passage && numbered && !seen.has(passage)) {
      seen.add(passage);
      result.appendChild(element("sup", {}, passage)).dataset.passage = passage;
    }
    result.append(node);
    return to;
  });
  return result;
}

function asideMarks(marks) {
  return Object.entries(marks).flatMap(([kind, spans]) => spans.map(([start, end]) => ({ kind, start, end, title: TITLES[kind] })));
}

function listedPassage(passage, number, slices, aside, names) {
  const sides = [0, 2].map((side, k) => {
    const start = passage.parts.reduce((least, span) => Math.min(least, span[side]), Infinity);
    const end = passage.parts.reduce((most, span) => Math.max(most, span[side + 1]), 0);
    const marks = [...aside[k], ...passageMarks(passage, number, side, slices)];
    return element("p", { dir: "auto" }, marked(slices[k], marks, start, end, false));
  });
  const changed = new Set(passageMarks(passage, number, 0, slices).filter((mark) => mark.kind === "changed").map((mark) => mark.title));
  const words = changed.size ? [element("p", { className: "note" }, `Which word became which: ${[...changed].join(", ")}`)] : [];
  return element("div", { className: "passage" }, element("h3", {}, `Passage ${number}: ${names.join(" beside ")}`), ...sides, ...words);
}

function showEssay(place, chosen) {
  const essay = documents[place];
  const match = essay.matches[chosen] ?? { name: "Nothing matches", passages: [] };
  const cells = [...$(`#row${place}`).cells].map((cell) => cell.textContent);
  $("#essay h1").textContent = essay.name;
  $("#essay .lead").textContent = `${cells[2]} matched: ${cells[3]} verbatim and ${cells[4]} reworded. ${cells[5]} quoted. ${cells[1]}`;
  $("#matches").replaceChildren(...essay.matches.map((each, k) => element(
    "button",
    { ariaPressed: String(k === chosen), onclick: () => location.replace(`#${place}-${k}`) },
    `${each.score} with ${each.name} (${each.kind})`,
  )));
  const slices = [texts[essay.text], texts[match.text] ?? ""].map(slicer);
  const peer = match.kind === "essay" && documents.find((each) => each.name === match.name);
  const aside = [essay.marks, peer ? peer.marks : {}].map(asideMarks);
  $(".sides").classList.toggle("matched", match.passages.length > 0);
  document.querySelectorAll(".sides section").forEach((section, k) => {
    const marks = [...aside[k], ...match.passages.flatMap((passage, at) => passageMarks(passage, at + 1, 2 * k, slices))];
    section.firstElementChild.textContent = [essay, match][k].name;
    section.lastElementChild.replaceChildren(marked(slices[k], marks, 0, Infinity, true));
    scrollToPassage(section.lastElementChild, 1);
  });
  const listed = match.passages.slice(0, LISTED_PASSAGES).map((passage, at) => listedPassage(passage, at + 1, slices, aside, [essay.name, match.name]));
  const rest = match.passages.length - listed.length;
  $("#passages").replaceChildren(...listed, rest ? `${rest} more passages are marked in the whole texts.` : "");
}

function scrollToPassage(pane, number) {
  pane.scrollTop = (pane.querySelector(`[data-passage="${number}"]`)?.offsetTop ?? 0) - 40;
}

function route() {
  const [place, chosen = 0] = location.hash.slice(1).split("-").map((part) => parseInt(part, 10));
  const isEssay = Boolean($(`#row${place}`));
  $("#overview").hidden = isEssay;
  $("#essay").hidden = !isEssay;
  if (isEssay) {
    showEssay(place, chosen);
    scrollTo(0, 0);
  }
}

function sortBy(header) {
  const value = (row) => row.cells[header.cellIndex].dataset.value ?? row.cells[header.cellIndex].textContent;
  const rows = [...$("#essays tbody").rows];
  const numeric = rows.some((row) => "value" in row.cells[header.cellIndex].dataset);
  const descending = header.ariaSort ? header.ariaSort === "ascending" : numeric || header.cellIndex === 1;
  const collator = new Intl.Collator(undefined, { numeric: true });
  rows.sort((a, b) => (numeric ? value(a) - value(b) : collator.compare(value(a), value(b))) * (descending ? -1 : 1));
  $("#essays tbody").append(...rows);
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = descending ? "descending" : "ascending";
}

$("#essays thead").onclick = ({ target }) => target.closest("th") && sortBy(target.closest("th"));
$(".sides").onclick = ({ target }) => {
  if (target.dataset.passage) scrollToPassage($(target.closest("#own") ? "#other" : "#own"), target.dataset.passage);
};
$("#essay").onmouseover = ({ target }) => {
  document.querySelectorAll(".lit").forEach((node) => node.classList.remove("lit"));
  if (target.dataset.word) document.querySelectorAll(`[data-word="${target.dataset.word}"]`).forEach((node) => node.classList.add("lit"));
};
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((group) => (group.open = true)));
addEventListener("hashchange", route);
route();
