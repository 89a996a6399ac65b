// What this course offers, and the conventions that it uses.

import { ask, site } from "./backend.js";
import { load, remember } from "./progress.js";
import { fill, show, templateHtml } from "./show.js";

export const topics = JSON.parse(document.body.dataset.topics);
export const levels = JSON.parse(document.body.dataset.levels);
export const allFamilies = Object.values(topics).flat();

const familiesNamed = (name) => (Object.hasOwn(topics, name) ? topics[name] : allFamilies.filter((one) => one === name));
const namesIn = (scope) => scope.toLowerCase().replaceAll("_", "-").split(/[\s,]+/).filter(Boolean);

/** A scope lists families and topics, with commas. One that names nothing here means everything. */
export function familiesIn(scope) {
  const families = new Set(namesIn(scope).flatMap(familiesNamed));
  return families.size ? [...families] : allFamilies;
}

// A site's problems were drawn when it was built, so its conventions are fixed.
export const conventions = () => (site ? site.conventions : load().conventions);
const isSame = (a, b) => Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);

/** A problem keeps the conventions in its code. They become the course's if it has none yet. */
export function showConventions(ofProblem = null) {
  if (!site && ofProblem && isSame(conventions(), {}) && !isSame(ofProblem, {})) remember({ conventions: ofProblem });
  const [box, chosen] = [document.querySelector("#conventions"), conventions()];
  box.hidden = isSame(chosen, {});
  for (const item of box.querySelectorAll("[data-name]")) {
    const { name, value } = item.dataset;
    item.hidden = value ? chosen[name] !== value : !chosen[name];
    if (!value) fill(item, { share: Math.round(100 * chosen[name]) });
  }
  box.querySelector("button").hidden = Boolean(site || ofProblem);
  document.querySelector("#other-conventions").hidden = !ofProblem || isSame(ofProblem, chosen);
}

function isUnderstood([name, value]) {
  if (name === "family") return namesIn(value).every((one) => familiesNamed(one).length);
  return name === "level" ? ["", ...levels].includes(value) : name === "code" || name === "trap";
}

/** Keeps the conventions that a link gives, and names whatever in it cannot be followed. */
export async function readLink(link) {
  const unread = Object.entries(link).filter((parameter) => !isUnderstood(parameter));
  const faults = document.querySelector("#link-faults");
  faults.replaceChildren();
  // An LMS adds parameters of its own.
  if (!unread.length || site?.scorm) return;
  const reply = await ask({ name: "link", parameters: Object.fromEntries(unread) });
  if (!site && reply.conventions) remember({ conventions: reply.conventions });
  const isOffered =
    !reply.names_a_choice && (!site || !reply.conventions || isSame(reply.conventions, site.conventions));
  show(faults, (reply.html ?? "") + (isOffered ? "" : templateHtml("not-offered")));
}
