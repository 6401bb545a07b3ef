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
  update(id, { effects, selection, docChanged }) {
    const isOver = selection || docChanged || effects.some((effect) => effect.is(setFindings));
    return effects.find((effect) => effect.is(choose))?.value ?? (isOver ? null : id);
  },
});

/** Puts the cursor on one of a finding's places, and tells it from any others that lie there. */
export function showFinding(view, finding, { from } = finding) {
  view.dispatch({
    selection: { anchor: from },
    effects: [choose.of(finding.id), cm.EditorView.scrollIntoView(from, { y: "center" })],
  });
}

/** The finding that was chosen, or else the narrowest one under the cursor. */
export function activeFinding(state) {
  const { head } = state.selection.main;
  const findings = state.field(findingsField);
  const here = findings.filter(({ from, to }) => from <= head && head <= to);
  here.sort((a, b) => a.to - a.from - (b.to - b.from));
  return findings.find(({ id }) => id === state.field(chosenField)) ?? here[0];
}

/** The finding after the active one or the cursor, or with -1 the one before. */
export function neighbour(state, step) {
  const findings = state.field(findingsField);
  const chosen = findings.findIndex(({ id }) => id === state.field(chosenField));
  const before = findings.filter(({ to }) => to < state.selection.main.head).length;
  return findings.at((chosen >= 0 ? chosen + step : before - (step < 0)) % findings.length);
}

const marks = cm.EditorView.decorations.compute([findingsField, chosenField, "selection"], (state) => {
  const mark = ({ from, to }, spec) => (from < to ? [cm.Decoration.mark(spec).range(from, to)] : []);
  const ranges = state.field(findingsField).flatMap((finding) =>
    mark(finding, { class: `underlined ${finding.severity}`, attributes: { title: finding.message } }));
  const active = activeFinding(state);
  if (active) ranges.push(...mark(active, { class: `at-fault ${active.severity}` }));
  if (active?.related) ranges.push(...mark(active.related, { class: "related" }));
  return cm.Decoration.set(ranges, true);
});

export const underlines = [findingsField, chosenField, marks];
