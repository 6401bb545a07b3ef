// Each sentence's number, in the editor. The styles show it beside the panels that cite numbers.

import * as cm from "./vendor/codemirror.js";

const setNumbers = cm.StateEffect.define();

export const numbers = cm.StateField.define({
  create: () => cm.Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setNumbers))?.value ?? (docChanged ? cm.Decoration.none : marks),
  provide: (field) => cm.EditorView.outerDecorations.from(field), // so that no other mark cuts one in two
});

export function numberSentences(view, sentences) {
  const marks = sentences.map(({ from, to }, index) => {
    const end = Math.min(to, view.state.doc.lineAt(from).to); // each further line would repeat it
    return cm.Decoration.mark({ attributes: { "data-number": String(index + 1) } }).range(from, end);
  });
  view.dispatch({ effects: setNumbers.of(cm.Decoration.set(marks, true)) });
}
