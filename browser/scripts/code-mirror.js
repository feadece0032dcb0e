// CodeMirror, set up for a few lines of Python. Tab is left alone, so it moves on as it does anywhere.
import { libraries } from "./built.js";

const load = (name) => import(`${libraries}editor/${name}.js`);
const [
  { Annotation, StateEffect, StateField },
  { Decoration, EditorView, keymap, lineNumbers },
  { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting },
  { defaultKeymap, history, historyKeymap },
  { python },
  { tags },
] = await Promise.all(
  ["codemirror-state", "codemirror-view", "codemirror-language", "codemirror-commands", "codemirror-lang-python", "lezer-highlight"].map(load),
);

// The class names are those of Pygments, so the editor has the colours of the book's other code.
const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "k" },
  { tag: [tags.bool, tags.null], class: "kc" },
  { tag: [tags.variableName, tags.propertyName], class: "n" },
  { tag: tags.operator, class: "o" },
  { tag: tags.string, class: "s" },
  { tag: tags.number, class: "mi" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

const byThePage = Annotation.define();
const mark = StateEffect.define();
const markedLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { docChanged, effects, newDoc }) {
    const number = effects.find((effect) => effect.is(mark))?.value;
    if (number === undefined) return docChanged ? Decoration.none : marks;
    if (!(number >= 1 && number <= newDoc.lines)) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "faulty-line" }).range(newDoc.line(number).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function codeMirror({ text, selection, attributes, onEdit }) {
  const view = new EditorView({
    doc: text,
    selection,
    extensions: [
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      syntaxHighlighting(colours),
      bracketMatching(),
      lineNumbers(),
      history(),
      markedLine,
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(attributes),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(byThePage))) onEdit(state.doc.toString());
      }),
    ],
  });
  return {
    node: view.dom,
    focus: () => view.focus(),
    text: () => view.state.doc.toString(),
    setText: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: byThePage.of(true) }),
    markLine: (number) => view.dispatch({ effects: mark.of(number) }),
  };
}
