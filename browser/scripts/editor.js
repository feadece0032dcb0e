// An exercise's text box. It starts as a plain editable element, which costs no download, and
// becomes CodeMirror when it is first used. If that cannot be fetched, the plain one stays.
import { element } from "./dom.js";

export class Editor {
  #plain;
  #rich = null;
  #upgrading = null;

  /** `stub` is the highlighted <pre> that the page came with. */
  constructor(stub, label, onEdit) {
    this.onEdit = onEdit;
    this.attributes = { "aria-label": label, spellcheck: "false", autocapitalize: "off", autocorrect: "off", translate: "no", tabindex: "0" };
    const editable = { role: "textbox", "aria-multiline": "true", contenteditable: "plaintext-only" };
    this.#plain = element("div", { ...this.attributes, ...editable, class: "plain-editor", oninput: () => onEdit(this.text) }, [...stub.childNodes]);
    this.node = element("div", { class: "editor highlight tex2jax_ignore" }, this.#plain);
  }

  get text() {
    // In the plain element, a last line break only closes the last line.
    return this.#rich ? this.#rich.text() : this.#plain.innerText.replace(/\n$/, "");
  }

  /** Setting the text is not an edit. */
  set text(text) {
    if (text === this.text) return;
    if (this.#rich) this.#rich.setText(text);
    else this.#plain.textContent = `${text}\n`;
  }

  /** Point at a line, counted from 1, until the next edit. */
  markLine(number) {
    this.#rich?.markLine(number);
  }

  upgrade() {
    this.#upgrading ??= import("./code-mirror.js").then(({ codeMirror }) => this.#become(codeMirror), () => {});
  }

  #become(codeMirror) {
    const hasFocus = document.activeElement === this.#plain;
    const selection = hasFocus ? this.#selection() : undefined;
    this.#rich = codeMirror({ text: this.text, selection, attributes: this.attributes, onEdit: this.onEdit });
    this.#plain.replaceWith(this.#rich.node);
    if (hasFocus) this.#rich.focus();
  }

  #selection() {
    const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection();
    const placeOf = (node, offset) => {
      if (!this.#plain.contains(node)) return 0;
      const before = new Range();
      before.setStart(this.#plain, 0);
      before.setEnd(node, offset);
      return Math.min(before.toString().length + before.cloneContents().querySelectorAll("br").length, this.text.length);
    };
    return { anchor: placeOf(anchorNode, anchorOffset), head: placeOf(focusNode, focusOffset) };
  }
}
