// The list of findings beside the editor: what is wrong, where, and the buttons that fix or ignore it.

import { byId, showPanel } from "./elements.js";
import { activeFinding, findingsField, neighbour, setFindings, showFinding } from "./underlines.js";

export class Cards {
  #editor;
  #onApply;
  #cards = new Map(); // by the finding's id
  #hidden = []; // the ignored findings of the last check

  constructor(editor, { onApply, onUnignore }) {
    this.#editor = editor;
    this.#onApply = onApply;
    byId("unignore").addEventListener("click", () => {
      editor.ignored = [];
      byId("findings").focus();
      onUnignore();
    });
    byId("cards").addEventListener("keydown", ({ key }) => key === "Escape" && editor.view.focus());
  }

  /** `findings` are about the editor's text as it is now. */
  show(findings) {
    const { view, ignored } = this.#editor;
    const focused = document.activeElement.closest(".card");
    const part = focused && document.activeElement.dataset.part;
    const all = findings.map((finding, id) => ({ ...finding, id }));
    const shown = all.filter(({ key }) => !ignored.includes(key));
    this.#hidden = all.filter(({ key }) => ignored.includes(key));
    this.#cards = new Map(shown.map((finding) => [finding.id, this.#card(finding)]));
    byId("cards").replaceChildren(...this.#cards.values());
    view.dispatch({ effects: setFindings.of(shown) });
    if (!focused) return;
    const same = shown.find(({ key }) => key === focused.dataset.key);
    this.#focus(same ?? neighbour(view.state, 1), same && part);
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

  /** Takes the focus to the next finding, or with -1 to the one before. */
  go(step) {
    const finding = neighbour(this.#editor.view.state, step);
    if (!finding) return;
    showPanel("findings");
    showFinding(this.#editor.view, finding);
    this.#focus(finding);
  }

  #focus(finding, part) {
    const card = this.#cards.get(finding?.id);
    const button = card?.querySelector(`[data-part=${part ?? "heading"}]`);
    (button ?? byId("findings")).focus({ preventScroll: true });
  }

  #card({ id, key, title, quote, other, message, severity, fix }) {
    const card = byId("card").content.firstElementChild.cloneNode(true);
    const part = (name) => card.querySelector(`[data-part=${name}]`);
    card.classList.add(severity);
    card.dataset.key = key;
    part("heading").textContent = title;
    part("here").innerHTML = quote; // the server has escaped the writer's text
    if (other) part("there").insertAdjacentHTML("beforeend", other);
    else part("there").remove();
    card.querySelector(".message").textContent = message;
    card.querySelector(".fix").textContent = fix?.title ?? "";
    if (fix) part("apply").ariaLabel = `Apply: ${fix.title}`;
    else part("apply").remove();
    card.addEventListener("click", ({ target }) => this.#act(id, target.closest("[data-part]")?.dataset.part));
    return card;
  }

  #act(id, action) {
    const { view } = this.#editor;
    const findings = view.state.field(findingsField);
    const place = findings.findIndex((one) => one.id === id);
    const finding = findings[place]; // as it lies now
    if (action === "apply") this.#onApply(finding.fix);
    else if (action === "ignore") {
      this.#editor.ignored = [...this.#editor.ignored, finding.key];
      this.#hidden.push(finding);
      view.dispatch({ effects: setFindings.of(findings.toSpliced(place, 1)) });
    } else return showFinding(view, finding, action === "there" ? finding.related : finding);
    // The card has gone, so the focus moves to the next. The cursor stays at the change.
    const left = view.state.field(findingsField);
    this.#focus(left.find((one) => one.id > id) ?? left[0]);
  }
}
