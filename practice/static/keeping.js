// When a site is saved for use offline, by offline.js, and what happens when a new build comes.

import { ask } from "./backend.js";

const QUIET_MS = 5000;

export async function keepForOffline() {
  const { serviceWorker } = navigator; // There is none without HTTPS.
  if (!serviceWorker) return;
  if (serviceWorker.controller) {
    // Old scripts must not meet new files. A reload loses nothing, as each keystroke is saved.
    serviceWorker.addEventListener("controllerchange", () => location.reload());
  } else {
    // Saving the whole site must not slow down the first check.
    await new Promise((resolve) => {
      ask({ name: "link" }).then(() => setTimeout(resolve, QUIET_MS));
      addEventListener("verdict", ({ target }) => target.dataset.verdict && resolve(), true);
    });
  }
  // It fails when offline, and is tried again at the next visit.
  serviceWorker.register("offline.js").then((saved) => saved.active && saved.update()).catch(() => {});
}
