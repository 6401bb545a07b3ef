// Marks in the editor that hold until the text changes: sentences' numbers, and a thread's mentions.

import * as cm from "./vendor/codemirror.js";

function layer(facet) {
  const set = cm.StateEffect.define();
  const field = cm.StateField.define({
    create: () => cm.Decoration.none,
    update: (marks, { effects, docChanged }) =>
      effects.find((effect) => effect.is(set))?.value ?? (docChanged ? cm.Decoration.none : marks),
    provide: (own) => facet.from(own),
  });
  return { field, show: (view, marks) => view.dispatch({ effects: set.of(cm.Decoration.set(marks, true)) }) };
}

const numbers = layer(cm.EditorView.outerDecorations); // so that no other mark cuts one in two
const mentions = layer(cm.EditorView.decorations);

export const marks = [numbers.field, mentions.field];

/** The styles show the numbers beside the panels that cite them. */
export function numberSentences(view, sentences) {
  numbers.show(view, sentences.map(({ from, to }, index) => {
    const end = Math.min(to, view.state.doc.lineAt(from).to); // each further line would repeat it
    return cm.Decoration.mark({ attributes: { "data-number": String(index + 1) } }).range(from, end);
  }));
}

export function markMentions(view, spans) {
  mentions.show(view, spans.map(({ from, to }) => cm.Decoration.mark({ class: "mention chosen" }).range(from, to)));
}
