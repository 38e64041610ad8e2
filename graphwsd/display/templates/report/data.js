// The embedded data, and DOM construction. Corpus text enters the page as text nodes or as escaped HTML.
const getElement = (id) => document.getElementById(id);
const readJson = (id) => JSON.parse(getElement(id).textContent);
const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const { entries, colors, skipped } = readJson("index");

function createElement(name, properties, ...children) {
  return replaceChildren(Object.assign(document.createElement(name), properties), ...children);
}

// Falsy children are omitted, so that a view can write `condition && node`.
function replaceChildren(element, ...children) {
  element.replaceChildren(...children.filter(Boolean));
  return element;
}
