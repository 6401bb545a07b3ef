// The draft and the source each have a history. Undo and Redo go through both, in the order of the changes.

import { store, stored } from "./keeping.js";

const KEY = "segue:steps";
const MOST_STEPS = 1000;

export class Steps {
  #editors;
  #steps = stored(KEY) ?? { undo: [], redo: [] }; // each is the index of its editor

  constructor(editors) {
    this.#editors = editors;
    for (const [index, editor] of editors.entries()) {
      editor.addEventListener("step", ({ detail }) => this.#note(index, detail));
    }
    addEventListener("storage", ({ key }) => { if (key === KEY) this.#steps = stored(KEY) ?? this.#steps; });
  }

  /** The editor whose turn it is to "undo" or to "redo", if any can. */
  next(action) {
    const editors = [...this.#editors.toReversed(), ...this.#steps[action].map((index) => this.#editors[index])];
    return editors.findLast((editor) => editor.can(action));
  }

  #note(index, action) {
    const { undo, redo } = this.#steps;
    const [from, to] = { undo: [undo, redo], redo: [redo, undo] }[action] ?? [[], undo];
    if (from.includes(index)) from.splice(from.lastIndexOf(index), 1);
    to.push(index);
    to.splice(0, to.length - MOST_STEPS);
    store(KEY, this.#steps);
  }
}
