// When a site is saved for use offline, by offline.js, and what happens when a new build comes.

import { ask } from "./backend.js";

const QUIET_MS = 5000;

export async function keepForOffline() {
  const { serviceWorker } = navigator; // There is none without HTTPS.
  if (!serviceWorker) return;
  const checked = new Promise((resolve) => {
    addEventListener("verdict", ({ target }) => target.dataset.verdict && resolve(), true);
  });
  checked.then(async () => (await serviceWorker.ready).active.postMessage("Save the rest"));
  if (serviceWorker.controller) {
    // Old scripts must not meet new files. A reload loses nothing, as each keystroke is saved.
    serviceWorker.addEventListener("controllerchange", () => location.reload());
  } else {
    // Saving the whole site must not slow down the first check.
    const quiet = ask({ name: "link" }).then(() => new Promise((resolve) => setTimeout(resolve, QUIET_MS)));
    await Promise.race([checked, quiet]);
  }
  // It fails when offline, and is tried again at the next visit.
  serviceWorker.register("offline.js").then((saved) => saved.active && saved.update()).catch(() => {});
}
