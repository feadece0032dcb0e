// Tell the reader when the browser is not keeping their work.
import { button, element, para, redraw } from "./dom.js";
import { trouble, watch } from "./storage.js";
import { download } from "./work.js";

const CAUSES = { blocked: "This browser blocks storage for this site", full: "This browser’s storage is full or blocked" };

/** An element that is empty unless something is wrong and isWanted() says that it matters here. */
export function storageNotice(isWanted = () => true) {
  const notice = element("div", { class: "storage-notice", "aria-live": "polite" });
  let shown = null;
  watch(() => {
    const cause = isWanted() ? trouble() : null;
    if (cause === shown) return;
    shown = cause;
    redraw(notice, cause && [
      para(`${CAUSES[cause]}, so your new work is not saved, and will be lost when you leave this page. Everything else still works.`),
      button("Download your work", download),
    ]);
  });
  return notice;
}
