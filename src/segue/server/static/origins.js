// Which file a text came from. Undoing an "open" brings back the earlier name and markup too.
//
// CodeMirror's history keeps nothing but text over a reload, so the texts on both sides of each
// replacement are remembered here, by their fingerprints.

const MOST_REMEMBERED = 100;

function fingerprint(text) {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return `${text.length}:${hash}`;
}

export class Origins {
  #known;

  constructor({ current = {}, known = [] } = {}) {
    this.current = current;
    this.#known = new Map(known);
  }

  replace(before, after, origin) {
    for (const [text, own] of [[before, this.current], [after, origin]]) {
      const key = fingerprint(text);
      this.#known.delete(key); // so that it counts as the newest
      this.#known.set(key, own);
    }
    this.current = origin;
  }

  /** After an undo or a redo. */
  revisit(before, after) {
    const origin = this.#known.get(fingerprint(after));
    if (origin) this.replace(before, after, origin);
  }

  toJSON() { return { current: this.current, known: [...this.#known].slice(-MOST_REMEMBERED) }; }
}
