// A text that is never lost: CodeMirror, with one history for typing, opening and applying.

import * as cm from "./vendor/codemirror.js";
import { Keeper } from "./keeping.js";
import { Origins } from "./origins.js";

const UNDO_STEPS = 500;
const CAUSES = ["open", "fix", "undo", "redo", "input.paste"];
const SAVED_FIELDS = { history: cm.historyField };

const markdown = new cm.Language(
  cm.defineLanguageFacet(),
  cm.markdownParser.configure([cm.GFM, { remove: ["IndentedCode"] }]), // plain prose is indented too
);
// The styles apply these classes only to a text that is read as Markdown.
const styles = cm.HighlightStyle.define([
  ...["heading", "heading1", "heading2", "strong", "emphasis", "monospace"].map((name) => ({ tag: cm.tags[name], class: `md-${name}` })),
  { tag: [cm.tags.processingInstruction, cm.tags.url, cm.tags.comment], class: "md-sign" },
]);

const ownDirection = cm.Decoration.line({ attributes: { dir: "auto" } });
const directions = [
  cm.EditorView.perLineTextDirection.of(true),
  cm.EditorView.decorations.of(({ viewport, state: { doc } }) => {
    const lines = [];
    for (let at = viewport.from; at <= viewport.to; at = doc.lineAt(at).to + 1) {
      lines.push(ownDirection.range(doc.lineAt(at).from));
    }
    return cm.Decoration.set(lines);
  }),
];

/** Fires "change", whose `detail` is one of `CAUSES` or "typing", and "step" as its history moves. */
export class Editor extends EventTarget {
  #config;
  #keeper;
  #origins;

  /** `key` names the text in the browser's storage. */
  constructor(parent, { key, label, hint, extensions = [] }) {
    super();
    this.#config = {
      extensions: [
        cm.history({ minDepth: UNDO_STEPS }),
        cm.keymap.of([{ key: "Mod-Shift-z", run: cm.redo }, ...cm.historyKeymap, ...cm.standardKeymap]),
        cm.EditorView.lineWrapping,
        cm.EditorView.contentAttributes.of({ "aria-label": label, autocapitalize: "sentences", spellcheck: "true" }),
        cm.EditorView.updateListener.of((update) => update.docChanged && this.#changed(update)),
        // CodeMirror would insert a dropped file's bytes at the pointer. The page opens it.
        cm.EditorView.domEventHandlers({ drop: (event) => event.dataTransfer.files.length > 0 }),
        cm.placeholder(hint),
        directions,
        markdown,
        cm.syntaxHighlighting(styles),
        extensions,
      ],
    };
    this.#keeper = new Keeper(key, {
      snapshot: () => ({ ...this.view.state.toJSON(SAVED_FIELDS), origins: this.#origins.toJSON() }),
      restore: (saved) => {
        this.view.setState(this.#stateFrom(saved));
        this.#announce("typing"); // in another tab
      },
      report: () => this.dispatchEvent(new Event("kept")),
    });
    this.view = new cm.EditorView({ parent, state: this.#stateFrom(this.#keeper.load()) });
  }

  get text() { return this.view.state.doc.toString(); }
  get isBlank() { return !/\S/.test(this.text); }
  get isAtRisk() { return this.#keeper.hasFailed; }
  /** The file that the text came from: its `name`, `markup`, `newline`, `bom`, `isConverted` and `original`. */
  get origin() { return this.#origins.current; }
  /** The keys of the findings that the writer has ignored in this text. */
  get ignored() { return this.origin.ignored ?? []; }
  set ignored(keys) {
    this.origin.ignored = keys;
    this.#keeper.keepSoon();
  }

  can(action) { return { undo: cm.undoDepth, redo: cm.redoDepth }[action](this.view.state) > 0; }
  undo() { cm.undo(this.view); }
  redo() { cm.redo(this.view); }

  /** Puts another text in this one's place, as one step of the history. */
  replace(text, origin = {}) {
    const insert = this.view.state.toText(text);
    this.#origins.replace(this.text, insert.toString(), origin);
    this.#step("open", { from: 0, to: this.view.state.doc.length, insert }, 0);
  }

  /** Makes edits of `{from, to, insert}` as one step of the history, and shows where. */
  apply(edits) {
    const shown = edits.find((edit) => edit.insert) ?? edits[0];
    this.#step("fix", edits, this.view.state.changes(edits).mapPos(shown.from, -1));
  }

  show({ from, to = from }) {
    this.view.dispatch({
      selection: { anchor: from, head: to },
      effects: cm.EditorView.scrollIntoView(from, { y: "center" }),
    });
  }

  #step(userEvent, changes, anchor) {
    this.view.dispatch({
      changes,
      userEvent,
      selection: { anchor },
      effects: cm.EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 80 }),
      annotations: cm.isolateHistory.of("full"),
    });
  }

  #stateFrom(saved) {
    this.#origins = new Origins(saved?.origins);
    return saved
      ? cm.EditorState.fromJSON(saved, this.#config, SAVED_FIELDS)
      : cm.EditorState.create(this.#config);
  }

  #changed({ transactions, changes, startState, state }) {
    const cause = CAUSES.find((name) => transactions.some((one) => one.isUserEvent(name))) ?? "typing";
    const is = (...causes) => causes.includes(cause);
    let replacesAll = false;
    changes.iterChangedRanges((from, to) => { replacesAll ||= to - from === startState.doc.length; });
    if (is("undo", "redo")) this.#origins.revisit(startState.doc.toString(), this.text);
    else if (replacesAll && !is("open", "fix")) this.#origins.replace(startState.doc.toString(), this.text, {});
    this.#keeper.keepSoon();
    if (cm.undoDepth(state) !== cm.undoDepth(startState)) this.dispatchEvent(new CustomEvent("step", { detail: cause }));
    this.#announce(cause);
  }

  #announce(cause) {
    // Listeners may change the editor, which they cannot while it is updating.
    queueMicrotask(() => this.dispatchEvent(new CustomEvent("change", { detail: cause })));
  }
}
