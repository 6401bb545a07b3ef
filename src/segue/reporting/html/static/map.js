// A click on a thread of the map chooses it. The map then fires "thread", with its number or null.

document.addEventListener("click", ({ target }) => {
  const cell = target.closest(".map [data-thread]");
  if (!cell) return;
  const map = cell.closest(".map");
  const isDot = target.matches("a"); // which also leads to its sentence
  const thread = cell.matches(".chosen") && !isDot ? null : cell.dataset.thread;
  for (const other of map.querySelectorAll("[data-thread]")) {
    const isChosen = other.classList.toggle("chosen", other.dataset.thread === thread);
    other.querySelector("button")?.setAttribute("aria-pressed", isChosen);
  }
  // In a report, the text is beside the map.
  for (const mention of map.closest("article")?.querySelectorAll(".mention") ?? []) {
    mention.classList.toggle("chosen", mention.classList.contains(`of-${thread}`));
  }
  map.dispatchEvent(new CustomEvent("thread", { bubbles: true, detail: { thread, isDot } }));
});
