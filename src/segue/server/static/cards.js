// The list of findings beside the editor: what is wrong, and the buttons that fix or ignore it.

import { byId } from "./elements.js";
import { store, stored } from "./keeping.js";
import { activeFinding, findingsField, setFindings, showFinding } from "./underlines.js";

const IGNORED_KEY = "segue:ignored";
const MOST_IGNORED = 500;

export class Cards {
  #editor;
  #onApply;
  #cards = new Map(); // by the finding's id
  #ignored = new Set(stored(IGNORED_KEY));
  #hidden = []; // the ignored findings of the last check

  constructor(editor, { onApply, onUnignore }) {
    this.#editor = editor;
    this.#onApply = onApply;
    byId("unignore").addEventListener("click", () => {
      for (const { key } of this.#hidden) this.#ignored.delete(key);
      this.#keepIgnored();
      onUnignore();
    });
  }

  /** `findings` are about the editor's text as it is now. */
  show(findings) {
    const { view } = this.#editor;
    const all = findings.map((finding, id) => ({ ...finding, id, key: `${finding.rule} ${finding.quote}` }));
    const shown = all.filter(({ key }) => !this.#ignored.has(key)).sort((a, b) => a.from - b.from);
    this.#hidden = all.filter(({ key }) => this.#ignored.has(key));
    this.#cards = new Map(shown.map((finding) => [finding.id, this.#card(finding)]));
    byId("cards").replaceChildren(...this.#cards.values());
    view.dispatch({ effects: setFindings.of(shown) });
  }

  /** Drops the cards whose findings an edit has touched, and marks the one under the cursor. */
  follow(state) {
    const alive = new Set(state.field(findingsField).map(({ id }) => id));
    const active = activeFinding(state);
    for (const [id, card] of this.#cards) {
      if (!alive.has(id)) card.remove();
      if (id === active?.id && !card.ariaCurrent) card.scrollIntoView({ block: "nearest" });
      card.ariaCurrent = id === active?.id ? "true" : null;
    }
    Object.assign(byId("count"), { textContent: alive.size, hidden: !alive.size });
    Object.assign(byId("unignore"), {
      textContent: `Show ${this.#hidden.length} ignored`,
      hidden: !this.#hidden.length,
    });
  }

  #card({ id, title, quote, message, severity, fix }) {
    const card = byId("card").content.firstElementChild.cloneNode(true);
    const part = (selector) => card.querySelector(selector);
    card.classList.add(severity);
    part(".heading").textContent = title;
    part("blockquote").textContent = quote;
    part(".message").textContent = message;
    part(".fix").textContent = fix?.title ?? "";
    if (fix) part(".apply").ariaLabel = `Apply: ${fix.title}`;
    else part(".apply").remove();
    card.addEventListener("click", ({ target }) => {
      const { view } = this.#editor;
      const findings = view.state.field(findingsField);
      const finding = findings.find((one) => one.id === id); // where it lies now
      if (!target.matches(".apply, .ignore")) return showFinding(view, finding);
      byId("findings").focus(); // the card is about to go
      if (target.matches(".apply")) return this.#onApply(finding.fix);
      this.#ignored.add(finding.key);
      this.#hidden.push(finding);
      this.#keepIgnored();
      view.dispatch({ effects: setFindings.of(findings.filter((one) => one !== finding)) });
    });
    return card;
  }

  #keepIgnored() { store(IGNORED_KEY, [...this.#ignored].slice(-MOST_IGNORED)); }
}
