// The view of a change result or a comparison. A word's details are HTML that the notebook templates escaped.
const view = {
  hasSenseAddresses: false,
  readDetails: (id) => getElement(id).textContent,
  renderRowSummary: ({ score, isSignificant }) => createElement(isSignificant ? "b" : "span", { className: isSignificant ? "" : "gw-muted" }, score),
  renderWord: (html) => [document.createRange().createContextualFragment(html)],
  showSense: () => {},
};
