// Joins the parts: the draft and its source, the buttons, and what the server says of the draft.

import { EditorView } from "./vendor/codemirror.js";
import "./report/map.js";
import { Cards } from "./cards.js";
import { Editor } from "./editor.js";
import { byId, say, showPanel } from "./elements.js";
import { copy, onDrop, open, save, saveWithComments } from "./files.js";
import { markMentions, marks, numberSentences } from "./marks.js";
import { ask, stop } from "./requests.js";
import { chosenRules } from "./rules.js";
import { Steps } from "./steps.js";
import { activeFinding, underlines } from "./underlines.js";

const PAUSE_MS = 1500; // in typing, after which the draft is checked again
const PANELS = ["verdict", "remarks", "threads", "figures"]; // whose HTML comes from the server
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
    marks,
    EditorView.updateListener.of(({ state, transactions }) => {
      if (transactions.some((one) => one.isUserEvent("select.pointer")) && activeFinding(state)) showPanel("findings");
      cards?.follow(state);
      byId("no-findings").hidden = !checked?.is_judged || !byId("count").hidden;
    }),
  ],
});
const source = new Editor(byId("source-text"), {
  key: "segue:source",
  label: "Source text",
  hint: "Paste the source here, or drop its file.",
});
cards = new Cards(draft, { onApply: apply, onUnignore: check });
const steps = new Steps([draft, source]);

const settings = () => ({ source: source.isBlank ? null : source.text, model: byId("model").value, rules: chosenRules() });
const request = (more) => JSON.stringify({ text: draft.text, markup: draft.origin.markup ?? "auto", ...settings(), ...more });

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
  for (const id of PANELS) byId(id).innerHTML = answer?.[id] ?? ""; // the server has escaped the writer's text
  showStale(false);
  byId("source-use").textContent = answer?.source_use ?? "Source:";
  byId("draft").classList.toggle("markdown", Boolean(answer?.is_markdown));
  byId("draft").lang = answer?.language ?? "";
  cards.show(answer?.findings ?? []);
  numberSentences(draft.view, answer?.sentences ?? []);
  markMentions(draft.view, []);
}

function showStale(isStale) {
  for (const id of PANELS) byId(id).classList.toggle("stale", isStale);
  byId("out-of-date").hidden = !isStale || !byId("verdict").hasChildNodes();
}

async function order(paragraphs) {
  clearTimeout(pause);
  proposal = null;
  byId("proposal").replaceChildren();
  proposal = await ask("Ordering…", "page/order", request({ paragraphs }));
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
  showStale(true);
  byId("source-use").textContent = "Source:";
  for (const button of document.querySelectorAll("[data-move]")) button.disabled = true;
  if (cause !== "open" && cause !== "fix") say(""); // those two have just said what they did
  cards.follow(draft.view.state);
  showState();
  if (draft.isBlank) showCheck(null);
  else if (isLive) pause = cause === "typing" ? setTimeout(checkIfSeen, PAUSE_MS) : setTimeout(check);
}

function showState() {
  const { name, isConverted, original } = draft.origin;
  byId("name").textContent = name ?? "Your draft";
  document.title = name ? `${name} · Segue` : "Segue";
  byId("converted").hidden = !isConverted;
  byId("comments").hidden = !original;
  byId("has-source").hidden = source.isBlank;
  byId("source-name").textContent = source.origin.name ?? source.text.trim().slice(0, 200);
  for (const action of ["undo", "redo"]) byId(action).disabled = !steps.next(action);
  byId("welcome").hidden = !draft.isBlank;
  byId("clear-source").disabled = source.isBlank;
  byId("source-tab").classList.toggle("filled", !source.isBlank);
  for (const id of ["check", "save", "copy", "order-sentences", "order-paragraphs"]) byId(id).disabled = draft.isBlank;
}

const openIn = (editor, files) => open(editor, files, { keepsOriginal: editor === draft });

for (const [editor, button, input] of [[draft, "open", "file"], [source, "open-source", "source-file"]]) {
  editor.addEventListener("change", changed);
  editor.addEventListener("kept", () => { byId("unkept").hidden = !draft.isAtRisk && !source.isAtRisk; });
  onClick(button, () => byId(input).click());
  byId(input).addEventListener("change", async ({ target }) => {
    await openIn(editor, [...target.files]);
    target.value = "";
  });
}
onDrop((files, element) => openIn(byId("source").contains(element) ? source : draft, files));

function checkNow() {
  say(draft.isBlank ? "There is nothing to check: the draft is empty." : "");
  check();
}

function revisit(action) {
  const editor = steps.next(action);
  editor?.[action]();
  if (editor === source) showPanel("source");
}

// The second click of a double-click would land on the card that has moved up.
document.querySelector(".advice").addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".card, .move button, [data-move], #unignore")) event.stopPropagation();
}, { capture: true });

onClick("check", checkNow);
onClick("undo", () => revisit("undo"));
onClick("redo", () => revisit("redo"));
onClick("comments", async () => {
  await saveWithComments(draft, settings());
  if (!checked && isLive) check();
});
onClick("save", () => save(draft));
onClick("copy", () => copy(draft));
onClick("example", () => draft.replace(byId("example-text").content.textContent));
for (const id of ["clear-source", "drop-source"]) {
  onClick(id, () => {
    source.replace("");
    byId("source-tab").focus();
    say("Removed the source. Undo brings it back.");
  });
}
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
for (const id of ["remarks", "threads", "figures"]) {
  onClick(id, (event) => {
    const { move, sentence } = event.target.closest("[data-move], [data-sentence]")?.dataset ?? {};
    if (sentence) event.preventDefault();
    if (checked && move) {
      event.target.closest("[role=tabpanel]").focus();
      apply(checked.moves[move]);
    }
    if (checked?.sentences[sentence]) {
      const { from, to } = checked.sentences[sentence];
      draft.show(id === "threads" ? { from } : { from, to });
      if (id !== "threads") draft.view.focus();
    }
  });
}
byId("threads").addEventListener("thread", ({ detail }) => {
  const mentions = checked?.mentions[detail.thread] ?? [];
  markMentions(draft.view, mentions);
  if (mentions.length && !detail.isDot) draft.show({ from: mentions[0].from });
});
for (const id of ["model", "rules"]) byId(id).addEventListener("change", () => changed({ detail: id }));

// The keys work wherever the focus is, as after a click on Apply.
document.addEventListener("keydown", (event) => {
  if (event.key === "F8") {
    event.preventDefault();
    cards.go(event.shiftKey ? -1 : 1);
  }
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const keys = { enter: checkNow, s: () => save(draft) };
  if (!event.target.closest(".cm-content")) {
    Object.assign(keys, { z: () => revisit(event.shiftKey ? "redo" : "undo"), y: () => revisit("redo") });
  }
  const action = keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}, { capture: true });

showState();
check();
