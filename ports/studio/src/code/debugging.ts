// What the debugger shows in the code: breakpoints, and the line at which the game has stopped.

import { RangeSet, StateEffect, StateField, type EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, lineNumbers, WidgetType, type BlockInfo, type DecorationSet } from "@codemirror/view";
import { element } from "../../../../assets/web/elements.js";

class Dot extends GutterMarker {
  override elementClass = "breakpoint";
}

const toggle = StateEffect.define<number>();

const breakpoints = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty as RangeSet<GutterMarker>,
  update(dots, { effects, changes, docChanged, newDoc }) {
    if (!docChanged && effects.length === 0) return dots;
    // Each stays at the start of the line that its place has come to be in.
    const starts = new Set<number>();
    for (const dot = dots.iter(); dot.value; dot.next()) starts.add(newDoc.lineAt(changes.mapPos(dot.from, 1)).from);
    for (const { value: start } of effects.filter((effect) => effect.is(toggle))) {
      if (!starts.delete(start)) starts.add(start);
    }
    return RangeSet.of([...starts].map((start) => new Dot().range(start)), true);
  },
});

export function breakpointLines(state: EditorState): number[] {
  const lines = [];
  for (const dot = state.field(breakpoints).iter(); dot.value; dot.next()) lines.push(state.doc.lineAt(dot.from).number);
  return lines;
}

/** `onToggle` is called once the person has set a breakpoint or taken one away. */
export function breakpointGutter(onToggle: () => void) {
  const toggleAt = (view: EditorView, position: number): true => {
    view.dispatch({ effects: toggle.of(view.state.doc.lineAt(position).from) });
    onToggle();
    return true;
  };
  const domEventHandlers = { click: (view: EditorView, line: BlockInfo) => toggleAt(view, line.from) };
  const dots = gutter({ class: "breakpoints", markers: (view) => view.state.field(breakpoints), renderEmptyElements: true, domEventHandlers });
  const extension: Extension = [breakpoints, dots, lineNumbers({ domEventHandlers })];
  return { extension, toggleAtCursor: (view: EditorView) => toggleAt(view, view.state.selection.main.head) };
}

class ErrorText extends WidgetType {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  override eq(other: ErrorText): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    return element("div", { class: "error-text" }, this.text);
  }
}

/** With the error that the game stopped on, if it did. Null takes the mark away. */
export const markStop = StateEffect.define<{ line: number; error: string | null } | null>();

export const stopMark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(mark, { effects, changes, newDoc }) {
    const stop = effects.find((effect) => effect.is(markStop))?.value;
    if (stop === undefined) return mark.map(changes);
    if (stop === null) return Decoration.none;
    const { from, to } = newDoc.line(Math.min(stop.line, newDoc.lines));
    const text = stop.error === null ? [] : [Decoration.widget({ widget: new ErrorText(stop.error), block: true, side: 1 }).range(to)];
    return Decoration.set([Decoration.line({ class: stop.error === null ? "stopped-line" : "failed-line" }).range(from), ...text]);
  },
  provide: (field) => EditorView.decorations.from(field),
});
