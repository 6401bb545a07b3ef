// Findings inside the editor. They follow the text as it is edited, until an edit touches them.

import * as cm from "./vendor/codemirror.js";

export const setFindings = cm.StateEffect.define();

/** Each finding has `from` and `to`, perhaps a `related` span, and perhaps a `fix` with `edits`. */
export const findingsField = cm.StateField.define({
  create: () => [],
  update(findings, { effects, changes, docChanged }) {
    const given = effects.find((effect) => effect.is(setFindings));
    if (given) return given.value;
    return docChanged ? findings.flatMap((finding) => afterChanges(finding, changes)) : findings;
  },
});

function afterChanges(finding, changes) {
  const { related, fix } = finding;
  const spans = [finding, related, ...(fix?.edits ?? [])].filter(Boolean);
  if (spans.some(({ from, to }) => changes.touchesRange(from, to))) return [];
  const moved = (span) => ({ ...span, from: changes.mapPos(span.from), to: changes.mapPos(span.to) });
  return [{
    ...moved(finding),
    related: related && moved(related),
    fix: fix && { ...fix, edits: fix.edits.map(moved) },
  }];
}

const choose = cm.StateEffect.define();
const chosenField = cm.StateField.define({
  create: () => null,
  update: (id, { effects, selection }) => effects.find((effect) => effect.is(choose))?.value ?? (selection ? null : id),
});

/** Puts the cursor on a finding, and tells it from any others that lie there. */
export function showFinding(view, finding) {
  view.dispatch({
    selection: { anchor: finding.from },
    effects: [choose.of(finding.id), cm.EditorView.scrollIntoView(finding.from, { y: "center" })],
  });
}

/** The finding that was chosen, or else the narrowest one under the cursor. */
export function activeFinding(state) {
  const { head } = state.selection.main;
  const here = state.field(findingsField).filter(({ from, to }) => from <= head && head <= to);
  here.sort((a, b) => a.to - a.from - (b.to - b.from));
  return here.find(({ id }) => id === state.field(chosenField)) ?? here[0];
}

const marks = cm.EditorView.decorations.compute([findingsField, chosenField, "selection"], (state) => {
  const mark = ({ from, to }, spec) => (from < to ? [cm.Decoration.mark(spec).range(from, to)] : []);
  const ranges = state.field(findingsField).flatMap((finding) =>
    mark(finding, { class: `underlined ${finding.severity}`, attributes: { title: finding.message } }));
  const active = activeFinding(state);
  if (active) ranges.push(...mark(active, { class: "at-fault" }));
  if (active?.related) ranges.push(...mark(active.related, { class: "related" }));
  return cm.Decoration.set(ranges, true);
});

function showNeighbour(view, step) {
  const findings = view.state.field(findingsField);
  if (!findings.length) return true;
  const active = findings.indexOf(activeFinding(view.state));
  const before = findings.filter(({ from }) => from < view.state.selection.main.head).length;
  const place = active >= 0 ? active + step : before - (step < 0);
  showFinding(view, findings.at(place % findings.length));
  return true;
}

export const underlines = [
  findingsField,
  chosenField,
  marks,
  cm.keymap.of([{ key: "F8", run: (view) => showNeighbour(view, 1), shift: (view) => showNeighbour(view, -1) }]),
];
