// The parts of the page that every script uses: the status line and the tabs.

export const byId = (id) => document.getElementById(id);

export function say(message, { failed = false } = {}) {
  byId("status").textContent = message;
  byId("status").classList.toggle("failed", failed);
}

const tabs = [...document.querySelectorAll("[role=tab]")];

export function showPanel(id) {
  for (const tab of tabs) {
    const panel = byId(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== id;
    tab.ariaSelected = !panel.hidden;
    tab.tabIndex = panel.hidden ? -1 : 0;
  }
}

for (const [place, tab] of tabs.entries()) {
  tab.addEventListener("click", () => showPanel(tab.getAttribute("aria-controls")));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs.at((place + step) % tabs.length);
    next.focus();
    next.click();
  });
}
