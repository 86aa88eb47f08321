// A hidden field that takes the focus while the viewer edits text. Phones raise their keyboard, and input methods
// compose, only for a real field. src/viewer/platform/typing.rs is the other side.
//
// Text takes one of two ways, never both. A key that names itself is passed to the canvas, as if that still had the
// focus, and is kept out of the field. Everything else may change the field, and the change is passed on.

/** The field starts with this, since some keyboards say nothing of a Backspace that has nothing to erase. */
const PADDING = "    ";
/** Android's keyboards and all input methods give their keys the code 229. The Korean keyboard of iOS gives 0. */
const UNNAMED_KEYS = [229, 0, undefined];
const EDITING_KEYS = /^(Arrow.*|Backspace|Delete|End|Enter|Home)$/;
/** A finger that has moved further than this, in CSS pixels, has dragged. */
const LONGEST_TAP = 10;

/** Whether the browser would change the field for this key. The other keys are its own shortcuts. */
function editsField({ key, ctrlKey, metaKey }) {
  return EDITING_KEYS.test(key) || (ctrlKey || metaKey ? key === "a" : [...key].length === 1);
}

export class Keyboard {
  #canvas;
  #field;
  #viewer;
  /** The characters of the field that the viewer has as final text. Any that follow them are being composed. */
  #settled = [];
  #isComposing = false;

  constructor(canvas, field, viewer) {
    this.#canvas = canvas;
    this.#field = field;
    this.#viewer = viewer;
    this.reset();
  }

  listen() {
    this.#passKeys();
    this.#passEdits();
    this.#shareFocus();
    this.#raiseOnTap();
  }

  /** Takes the focus, at the viewer's text cursor. An input method shows its candidates there. */
  raise(x, y, height) {
    Object.assign(this.#field.style, { left: `${x}px`, top: `${y}px`, height: `${height}px` });
    if (document.activeElement === this.#canvas) this.#field.focus({ preventScroll: true });
  }

  lower() {
    if (document.activeElement !== this.#field) return;
    this.reset();
    this.#canvas.focus({ preventScroll: true });
  }

  /** Forgets what was typed, which also ends a composition. The viewer keeps the text. */
  reset() {
    this.#settled = [...PADDING];
    this.#isComposing = false;
    if (this.#field.value !== PADDING) this.#field.value = PADDING;
  }

  #passKeys() {
    const pass = (event) => {
      if (UNNAMED_KEYS.includes(event.keyCode) || (event.isComposing && event.key !== "Enter")) return;
      // The viewer may take Enter before its field sees it, and the word would then stay open to be replaced.
      if (this.#isComposing && event.type === "keydown") this.#passText(false);
      const isLeftToBrowser = this.#canvas.dispatchEvent(new KeyboardEvent(event.type, event));
      if (event.type === "keyup" || (isLeftToBrowser && !editsField(event))) return;
      event.preventDefault();
      // The key may have moved the viewer's cursor away from the text that the field holds.
      this.reset();
    };
    this.#field.addEventListener("keydown", pass);
    this.#field.addEventListener("keyup", pass);
    // Some of Android's keyboards send Enter only as a line break.
    this.#field.addEventListener("beforeinput", (event) => {
      if (!["insertLineBreak", "insertParagraph"].includes(event.inputType)) return;
      event.preventDefault();
      for (const type of ["keydown", "keyup"]) this.#canvas.dispatchEvent(new KeyboardEvent(type, { key: "Enter", code: "Enter" }));
    });
  }

  /** Browsers disagree on what their events say and in which order they come, so only the field's text is trusted. */
  #passText(isComposing) {
    const now = [...this.#field.value];
    let kept = 0;
    while (kept < this.#settled.length && now[kept] === this.#settled[kept]) kept += 1;
    this.#viewer.edit(this.#settled.length - kept, now.slice(kept).join(""), isComposing);
    this.#isComposing = isComposing;
    this.#settled = isComposing ? now.slice(0, kept) : now;
    if (!isComposing && PADDING.startsWith(this.#field.value)) this.reset();
  }

  #passEdits() {
    this.#field.addEventListener("input", (event) => this.#passText(event.isComposing));
    // The end of a composition that was reset would take its text back out of the viewer.
    this.#field.addEventListener("compositionend", () => this.#isComposing && this.#passText(false));
    // The page hands pasted text to the viewer itself.
    this.#field.addEventListener("paste", (event) => event.preventDefault());
    // Sliding over a phone's space bar moves the field's cursor, which must stay out of the padding.
    document.addEventListener("selectionchange", () => {
      const { selectionStart, value } = this.#field;
      const isAstray = document.activeElement === this.#field && selectionStart < Math.min(PADDING.length, value.length);
      if (isAstray) this.#field.setSelectionRange(value.length, value.length);
    });
  }

  /** winit watches only the canvas, and the viewer stops editing without the focus. So the two count as one. */
  #shareFocus() {
    const hideHandover = (event) => {
      if (event.target === this.#canvas && event.relatedTarget === this.#field) event.stopPropagation();
    };
    addEventListener("blur", hideHandover, { capture: true });
    this.#field.addEventListener("focus", () => this.#canvas.dispatchEvent(new FocusEvent("focus")));
    this.#field.addEventListener("blur", (event) => {
      if (event.relatedTarget !== this.#canvas) this.#canvas.dispatchEvent(new FocusEvent("blur"));
    });
    this.#canvas.addEventListener("mousedown", (event) => {
      if (document.activeElement === this.#field) event.preventDefault();
    });
  }

  /** iOS raises its keyboard only for a field that takes the focus during a gesture, so a tap is answered at once. */
  #raiseOnTap() {
    let start;
    this.#canvas.addEventListener("touchstart", (event) => ([start] = event.changedTouches), { passive: true });
    this.#canvas.addEventListener("touchend", ({ changedTouches: [end] }) => {
      if (!start || Math.hypot(end.clientX - start.clientX, end.clientY - start.clientY) > LONGEST_TAP) return;
      // A field whose keyboard was put away must take the focus anew to get it back.
      this.reset();
      this.#canvas.focus({ preventScroll: true });
      this.#viewer.answerTap();
    });
  }
}
