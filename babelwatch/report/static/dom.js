"use strict";

/** A new element. Strings among the children become text, never markup. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null && value !== false) made.setAttribute(name, value);
  }
  made.append(...children.flat(2).filter(Boolean));
  return made;
}

function dataIn(script) {
  return JSON.parse(script.textContent);
}

function once(make) {
  let made;
  return () => (made ??= make());
}

const naturally = new Intl.Collator("en", { numeric: true }).compare;
