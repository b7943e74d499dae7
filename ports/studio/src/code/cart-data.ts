// A .p8 file has its art as rows of digits after its code. Those are put out of sight, and out of reach of a slip of the hand.

import { Annotation, EditorState, StateEffect, StateField, type Extension, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { button } from "../../../../assets/web/elements.js";

/** Marks a change that was made elsewhere, and that the editor only follows. */
export const followed = Annotation.define<true>();
export const showData = StateEffect.define<null>();

/** From the end of the line `__lua__` to the end of the last line of code. */
function codeIn(doc: Text): { from: number; to: number } | null {
  let [from, at] = [-1, 0];
  for (const line of doc.iterLines()) {
    if (from < 0 && line.trim() === "__lua__") from = at + line.length;
    else if (from >= 0 && /^__(gfx|gff|label|map|sfx|music|meta:.*)__\s*$/.test(line)) return at - 1 > from ? { from, to: at - 1 } : null;
    at += line.length + 1;
  }
  return null;
}

class ShowButton extends WidgetType {
  toDOM(view: EditorView): HTMLElement {
    return button("Show the art, sounds and hitboxes as text", () => view.dispatch({ effects: showData.of(null) }), { class: "cart-data" });
  }
}

const hiding = Decoration.replace({ widget: new ShowButton(), block: true });

/** Where the code is, for as long as the data is hidden. */
const code = StateField.define<ReturnType<typeof codeIn> | "shown">({
  create: (state) => codeIn(state.doc),
  update(range, { effects, docChanged, newDoc }) {
    if (range === "shown" || effects.some((effect) => effect.is(showData))) return "shown";
    return docChanged ? codeIn(newDoc) : range;
  },
});

function hiddenAfter(state: EditorState) {
  const range = state.field(code, false);
  return range === "shown" ? null : range;
}

export const isHiddenAt = (state: EditorState, position: number): boolean => position > (hiddenAfter(state)?.to ?? Infinity);

export const cartData: Extension = [
  code,
  EditorView.decorations.compute([code], (state) => {
    const range = hiddenAfter(state);
    return range ? Decoration.set(hiding.range(range.to + 1, state.doc.length)) : Decoration.none;
  }),
  // The selection stays within the code, so neither typing nor "select all" reaches anything else.
  EditorState.transactionFilter.of((transaction) => {
    const [range, { anchor, head }] = [hiddenAfter(transaction.state), transaction.newSelection.main];
    const within = (position: number) => (range ? Math.max(range.from + 1, Math.min(position, range.to)) : position);
    if (within(anchor) === anchor && within(head) === head) return transaction;
    return [transaction, { selection: { anchor: within(anchor), head: within(head) }, sequential: true }];
  }),
  EditorState.changeFilter.of((transaction) => {
    const range = hiddenAfter(transaction.startState);
    return !range || transaction.annotation(followed) ? true : [0, range.from + 1, range.to, transaction.startState.doc.length];
  }),
];
