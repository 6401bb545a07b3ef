// Keeps an editor's text and history in the browser's storage, and the same in every tab.

const DELAY_MS = 300;

export function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch { // the browser forbids storage
    return null;
  }
}

/** False if the browser has no room for it, or forbids storage. */
export function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export class Keeper {
  hasFailed = false;
  #key;
  #editor;
  #timer = null;

  /** The editor gives a `snapshot()`, can `restore(snapshot)`, and hears of each try by `report()`. */
  constructor(key, editor) {
    this.#key = key;
    this.#editor = editor;
    addEventListener("blur", () => this.#keep());
    addEventListener("pagehide", () => this.#keep());
    document.addEventListener("visibilitychange", () => this.#keep());
    addEventListener("beforeunload", (event) => {
      this.#keep();
      if (this.hasFailed) event.preventDefault();
    });
    // Tabs with drafts of their own would overwrite each other's.
    addEventListener("storage", (event) => {
      if (event.key === key && event.newValue && !this.hasFailed) editor.restore(JSON.parse(event.newValue));
    });
  }

  load() { return stored(this.#key); }

  keepSoon() { this.#timer ??= setTimeout(() => this.#keep(), DELAY_MS); }

  /** Where room is short, the oldest steps of the history go first. */
  #keep() {
    if (this.#timer === null) return;
    clearTimeout(this.#timer);
    this.#timer = null;
    const snapshot = this.#editor.snapshot();
    const { done, undone } = snapshot.history;
    while ((this.hasFailed = !store(this.#key, snapshot)) && done.length + undone.length) {
      for (const steps of [done, undone]) steps.splice(0, Math.ceil(steps.length / 2));
    }
    this.#editor.report();
  }
}
