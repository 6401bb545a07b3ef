// Joins the parts: the draft and its source, the buttons, and what the server says of the draft.

import { EditorView } from "./vendor/codemirror.js";
import { Cards } from "./cards.js";
import { Editor } from "./editor.js";
import { byId, say, showPanel } from "./elements.js";
import { copy, onDrop, open, save } from "./files.js";
import { numberSentences, numbers } from "./numbers.js";
import { ask, stop } from "./requests.js";
import { activeFinding, underlines } from "./underlines.js";

const PAUSE_MS = 1500; // in typing, after which the draft is checked again
const onClick = (id, listener) => byId(id).addEventListener("click", listener);

let cards = null;
let checked = null; // the last check's answer, while it fits the draft
let proposal = null; // the order that is on offer, while it fits the draft
let isLive = true; // whether a change is checked unasked; Stop ends that until the next Check
let pause = null;

const draft = new Editor(byId("draft"), {
  key: "segue:draft",
  label: "Your draft",
  hint: "Write or paste a draft here, or drop a Word, PDF, Markdown, HTML or text file.",
  extensions: [
    underlines,
    numbers,
    EditorView.updateListener.of(({ state, transactions }) => {
      if (transactions.some((one) => one.isUserEvent("select.pointer")) && activeFinding(state)) showPanel("findings");
      cards?.follow(state);
      byId("no-findings").hidden = !checked || !byId("count").hidden;
    }),
  ],
});
const source = new Editor(byId("source-text"), {
  key: "segue:source",
  label: "Source text",
  hint: "Paste the source here, or drop its file.",
});
cards = new Cards(draft, { onApply: apply, onUnignore: check });

function request() {
  return {
    text: draft.text,
    markup: draft.origin.markup ?? "auto",
    source: source.isBlank ? null : source.text,
    model: byId("model").value,
  };
}

async function check() {
  clearTimeout(pause);
  isLive = true;
  if (draft.isBlank) return showCheck(null);
  const answer = await ask("Reading…", "page/check", request());
  if (answer) showCheck(answer);
}

/** A tab in the background gets the other tabs' typing too. It waits until it is shown. */
function checkIfSeen() {
  if (document.hidden) pause = setTimeout(checkIfSeen, PAUSE_MS);
  else check();
}

function showCheck(answer) {
  checked = answer;
  for (const id of ["verdict", "remarks", "figures"]) {
    byId(id).innerHTML = answer?.[id] ?? ""; // the server has escaped the writer's text
    byId(id).classList.remove("stale");
  }
  cards.show(answer?.findings ?? []);
  numberSentences(draft.view, answer?.sentences ?? []);
}

async function order(paragraphs) {
  clearTimeout(pause);
  proposal = null;
  byId("proposal").replaceChildren();
  proposal = await ask("Ordering…", "page/order", { ...request(), paragraphs });
  byId("proposal").innerHTML = proposal?.html ?? "";
  byId("proposal").querySelector(".move-head, p")?.scrollIntoView({ block: "center" });
  if (proposal && !checked) check();
}

function apply({ edits }) {
  draft.apply(edits);
  say("Applied. Undo takes it back.");
}

function changed({ detail: cause }) {
  stop();
  clearTimeout(pause);
  checked = proposal = null;
  byId("proposal").replaceChildren();
  for (const id of ["verdict", "remarks", "figures"]) byId(id).classList.add("stale");
  for (const button of document.querySelectorAll("[data-move]")) button.disabled = true;
  if (cause !== "open" && cause !== "fix") say(""); // those two have just said what they did
  cards.follow(draft.view.state);
  showState();
  if (draft.isBlank) showCheck(null);
  else if (isLive) pause = cause === "typing" ? setTimeout(checkIfSeen, PAUSE_MS) : setTimeout(check);
}

function showState() {
  const { name, isProseOnly } = draft.origin;
  byId("name").textContent = name ?? "Your draft";
  document.title = name ? `${name} · Segue` : "Segue";
  byId("prose-only").hidden = !isProseOnly;
  byId("prose-only").textContent = `Only the prose of ${name} is shown, without its layout or pictures. The file itself does not change.`;
  byId("undo").disabled = !draft.canUndo;
  byId("redo").disabled = !draft.canRedo;
  byId("welcome").hidden = !draft.isBlank;
  byId("clear-source").disabled = source.isBlank;
  byId("source-tab").classList.toggle("filled", !source.isBlank);
  for (const id of ["check", "save", "copy", "order-sentences", "order-paragraphs"]) byId(id).disabled = draft.isBlank;
}

for (const [editor, button, input] of [[draft, "open", "file"], [source, "open-source", "source-file"]]) {
  editor.addEventListener("change", changed);
  editor.addEventListener("kept", () => { byId("unkept").hidden = !draft.isAtRisk && !source.isAtRisk; });
  onClick(button, () => byId(input).click());
  byId(input).addEventListener("change", async ({ target }) => {
    await open(editor, [...target.files]);
    target.value = "";
  });
}
onDrop((files, element) => open(byId("source").contains(element) ? source : draft, files));

function checkNow() {
  say("");
  check();
}

onClick("check", checkNow);
onClick("undo", () => draft.undo());
onClick("redo", () => draft.redo());
onClick("save", () => save(draft));
onClick("copy", () => copy(draft));
onClick("example", () => draft.replace(byId("example-text").content.textContent));
onClick("clear-source", () => {
  source.replace("");
  source.view.focus(); // where Ctrl+Z brings it back
});
onClick("order-sentences", () => order(false));
onClick("order-paragraphs", () => order(true));
onClick("stop", () => {
  stop();
  isLive = false;
  say("Stopped. Press Check to go on.");
});
onClick("proposal", ({ target }) => {
  if (!target.matches("button")) return;
  byId("order").focus();
  apply(proposal);
});
for (const id of ["remarks", "figures"]) {
  onClick(id, (event) => {
    const { move, sentence } = event.target.closest("[data-move], [data-sentence]")?.dataset ?? {};
    if (sentence) event.preventDefault();
    if (checked && move) {
      event.target.closest("[role=tabpanel]").focus();
      apply(checked.moves[move]);
    }
    if (checked?.sentences[sentence]) {
      draft.show(checked.sentences[sentence]);
      draft.view.focus();
    }
  });
}
byId("model").addEventListener("change", () => changed({ detail: "model" }));

// The keys work wherever the focus is, as after a click on Apply.
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const keys = { enter: checkNow, s: () => save(draft) };
  if (!event.target.closest(".cm-content")) {
    Object.assign(keys, { z: () => (event.shiftKey ? draft.redo() : draft.undo()), y: () => draft.redo() });
  }
  const action = keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}, { capture: true });

showState();
check();
