// The parts of CodeMirror that the page uses. Run build.sh after a change here.
export {
  history, historyField, historyKeymap, isolateHistory, redo, redoDepth, standardKeymap, undo, undoDepth,
} from "@codemirror/commands";
export { HighlightStyle, Language, defineLanguageFacet, syntaxHighlighting } from "@codemirror/language";
export { EditorState, StateEffect, StateField } from "@codemirror/state";
export { Decoration, EditorView, keymap, placeholder } from "@codemirror/view";
export { tags } from "@lezer/highlight";
export { GFM, parser as markdownParser } from "@lezer/markdown";
