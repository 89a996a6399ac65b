// The first page: choosing what to practise, and progress at a glance.

import { attemptsAt, forget, isClean, load, recentShare } from "./progress.js";
import { addressFor, goToNext } from "./steering.js";

const start = document.querySelector("#start");
const topics = JSON.parse(start.dataset.topics);
const rows = new Map([...document.querySelectorAll("[data-family]")].map((row) => [row.dataset.family, row]));
const forgetButton = document.querySelector("#forget");
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

function fill(element, texts) {
  for (const [slot, text] of Object.entries(texts)) {
    element.querySelector(`[data-slot=${slot}]`).textContent = text;
  }
}

function showTopics(progress) {
  for (const card of document.querySelectorAll("[data-topic]")) {
    const attempts = attemptsAt(progress, topics[card.dataset.topic]);
    card.querySelector("[data-tally]").hidden = !attempts.length;
    fill(card, { tried: attempts.length, clean: attempts.filter(isClean).length });
  }
  for (const [family, row] of rows) {
    const share = recentShare(attemptsAt(progress, [family]));
    row.querySelector(".score").hidden = share === null;
    row.querySelector("progress").value = share ?? 0;
    fill(row, { share: percent.format(share) });
  }
}

function mistakeTile({ name, count, owed, family, level }) {
  const tile = document.querySelector("#mistakes template").content.cloneNode(true);
  const title = rows.get(family).querySelector("button").textContent;
  fill(tile, { name: name.replaceAll("-", " "), count, family: title });
  tile.querySelector("a").href = addressFor(start, { family, level, trap: name });
  tile.querySelector(`[data-when=${owed ? "mended" : "open"}]`).remove();
  return tile;
}

function show() {
  const progress = load();
  const mistakes = progress.mistakes.filter(({ family }) => rows.has(family));
  mistakes.sort((a, b) => b.owed - a.owed || b.count - a.count);
  start.elements.level.value = progress.level;
  showTopics(progress);
  document.querySelector("#mistakes ul").replaceChildren(...mistakes.map(mistakeTile));
  document.querySelector("#mistakes").hidden = !mistakes.length;
  document.querySelector("#bars-note").hidden = forgetButton.hidden = !progress.problems.length;
}

start.addEventListener("submit", (event) => {
  event.preventDefault();
  goToNext(start, event.submitter?.value ?? "");
});
forgetButton.addEventListener("click", () => {
  if (!confirm(forgetButton.dataset.confirm)) return;
  forget();
  show();
  start.querySelector("button").focus();
});
addEventListener("pageshow", (event) => event.persisted && show());
addEventListener("storage", show);
show();
