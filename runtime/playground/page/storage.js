// Keeps what was typed while this tab's page is loaded again.

const getters = new Map();

// Returns what was kept under name, if anything. current gives what is to be kept when the page is left.
export function keep(name, current) {
  getters.set(name, current);
  try {
    return JSON.parse(sessionStorage.getItem(`toolgen-${name}`)) ?? undefined;
  } catch {
    return undefined; // a browser that blocks storage throws on any use of it
  }
}

// Returns false if something was too large to keep.
function save() {
  let fits = true;
  for (const [name, current] of getters) {
    try {
      sessionStorage.setItem(`toolgen-${name}`, JSON.stringify(current() ?? null));
    } catch (error) {
      if (error.name === "QuotaExceededError") fits = false;
    }
  }
  return fits;
}

addEventListener("beforeunload", (event) => {
  if (!save()) event.preventDefault(); // the browser then asks whether to leave
});
// A browser may discard a hidden tab without unloading it.
document.addEventListener("visibilitychange", save);
