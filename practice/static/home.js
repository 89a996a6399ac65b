// The first page: choosing what to practise, and progress at a glance.

import { ask } from "./backend.js";
import { topics } from "./course.js";
import { attemptsAt, changes, forget, isClean, load, recentShare, remember, TIMES_TO_AVOID } from "./progress.js";
import { fill, show } from "./show.js";
import { chosenLevel } from "./steering.js";

const home = document.querySelector("#home");
const [start, search, forgetButton] = ["#start", "#search", "#forget"].map((id) => home.querySelector(id));
const cards = [...home.querySelectorAll("[data-topic]")];
const ticks = [...home.querySelectorAll(".topic [type=checkbox]")];
const rows = new Map([...home.querySelectorAll("[data-family]")].map((row) => [row.dataset.family, row]));
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });
let titles = null;

function showTopics(progress) {
  for (const card of cards) {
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

function mistakeTile({ name, count, owed, family, isTrap }) {
  const tile = home.querySelector("#mistakes template").content.cloneNode(true);
  const [link, avoided] = [tile.querySelector("a"), TIMES_TO_AVOID - owed];
  fill(tile, { name: name.replaceAll("-", " "), count, avoided, family: rows.get(family).querySelector("a").textContent });
  if (titles?.[family]?.[name]) show(link, titles[family][name]);
  link.href = `?${new URLSearchParams({ family, trap: isTrap ? name : "" })}`;
  Object.assign(tile.querySelector("progress"), { max: TIMES_TO_AVOID, value: avoided });
  return tile;
}

async function showMistakes() {
  const known = () => load().mistakes.filter(({ family }) => rows.has(family));
  if (known().length) titles ??= (await ask({ name: "titles" })).titles;
  const mistakes = known().sort((a, b) => b.owed - a.owed || b.count - a.count);
  const [open, mended] = [mistakes.filter((m) => m.owed), mistakes.filter((m) => !m.owed)];
  home.querySelector("#open-mistakes").replaceChildren(...open.map(mistakeTile));
  home.querySelector("#mended ul").replaceChildren(...mended.map(mistakeTile));
  fill(home.querySelector("#mended"), { mended: mended.length });
  home.querySelector("#mended").hidden = !mended.length;
  home.querySelector("#mistakes").hidden = !mistakes.length;
}

function showTicked() {
  const ticked = ticks.filter((tick) => tick.checked).map((tick) => tick.value);
  const bar = home.querySelector("#ticked");
  bar.hidden = !ticked.length;
  bar.querySelector("button").value = ticked.join();
  fill(bar, { count: ticked.length });
}

const searchable = (text) => text.toLowerCase().replaceAll("ization", "isation").replace(/[^\p{L}\p{N}]+/gu, " ");

// Families that hold every word are shown. If a topic has none, its own description may hold the rest.
function showFound() {
  const words = searchable(search.value).split(" ").map((word) => word.replace(/s$/, ""));
  for (const card of cards) {
    const members = topics[card.dataset.topic].map((family) => rows.get(family));
    const holding = (more) =>
      members.filter((row) => {
        const text = ` ${searchable(`${row.querySelector("a").textContent} ${row.dataset.words} ${more}`)}`;
        return words.every((word) => text.includes(` ${word}`));
      });
    const found = holding("").length ? holding("") : holding(card.querySelector("header").textContent);
    for (const row of members) row.hidden = !found.includes(row);
    card.hidden = !found.length;
  }
  home.querySelector("#nothing-found").hidden = cards.some((card) => !card.hidden);
}

export function showHome() {
  const progress = load();
  start.querySelector(`[name=level][value="${chosenLevel({})}"]`).checked = true;
  for (const tick of ticks) tick.checked = progress.ticked.includes(tick.value);
  showTicked();
  showTopics(progress);
  showMistakes();
  home.querySelector("#bars-note").hidden = forgetButton.hidden = !progress.problems.length;
}

search.addEventListener("input", showFound);
for (const tick of ticks) {
  tick.addEventListener("change", () => {
    remember({ ticked: ticks.filter((one) => one.checked).map((one) => one.value) });
    showTicked();
  });
}
forgetButton.addEventListener("click", () => {
  if (!confirm(forgetButton.dataset.confirm)) return;
  forget();
  showHome();
  start.querySelector("button").focus();
});
changes.addEventListener("elsewhere", () => home.hidden || showHome());
