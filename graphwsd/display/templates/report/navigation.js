// The selection, its URL and history, the word list and the keyboard.
const ROW_BATCH_SIZE = 100;
const [searchBox, wordList] = [getElement("search"), getElement("words")];
let matches = [];
let selection = { wordIndex: -1, senseIndex: -1, details: null }; // -1: nothing is selected
let hashBeforeSearch = null; // set while the query is being typed, which takes one history entry

const getSelectedRow = () => matches.findIndex(({ wordIndex }) => wordIndex === selection.wordIndex);
const getSenseTabs = () => [...document.querySelectorAll("[role=tab]")];
const scrollToSelectedSense = () => getSenseTabs()[selection.senseIndex]?.scrollIntoView({ block: "nearest" });
const formatHash = (word, sense) => `#${new URLSearchParams(view.hasSenseAddresses ? { word, sense } : { word })}`;
const reportTitle = document.title;

function updateMatches() {
  matches = findMatches(searchBox.value.trim());
  getElement("match-count").textContent = matches.length ? formatCount(matches.length, "word") : "No word matches.";
  wordList.replaceChildren();
  markSelectedRow();
}

// Rows are created on demand, so that a list of 50,000 words loads as quickly as one of 50.
function appendRowsAfter(lastRow) {
  for (let row = wordList.children.length; row < Math.min(matches.length, lastRow + ROW_BATCH_SIZE); row++) {
    const entry = entries[matches[row].wordIndex];
    const { reason } = matches[row];
    const properties = { id: `row-${row}`, role: "option", onclick: () => selectRow(row) };
    const item = createElement("li", properties, createElement("span", {}, entry.word), view.renderRowSummary(entry));
    if (reason) item.append(createElement("small", { className: "gw-muted" }, reason));
    wordList.append(item);
  }
}

function markSelectedRow() {
  const row = getSelectedRow();
  appendRowsAfter(Math.max(row, 0));
  wordList.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  const item = wordList.children[row];
  searchBox.setAttribute("aria-activedescendant", item?.id ?? "");
  if (!item) return;
  item.ariaSelected = "true";
  // `scrollIntoView` would also scroll the page.
  const minScrollTop = item.offsetTop + item.offsetHeight - wordList.clientHeight;
  wordList.scrollTop = Math.min(item.offsetTop, Math.max(wordList.scrollTop, minScrollTop));
}

function showSelection({ wordIndex = -1, senseIndex = -1, notice = [] }) {
  const entry = entries[wordIndex];
  if (wordIndex !== selection.wordIndex) {
    selection = { wordIndex, details: entry && view.readDetails(`details-${wordIndex}`) };
    replaceChildren(getElement("entry"), ...(entry ? view.renderWord(selection.details, entry) : []));
    document.title = entry ? `${entry.word} · ${reportTitle}` : reportTitle;
    markSelectedRow();
    for (const container of [window, getElement("entry")]) container.scrollTo(0, 0);
  }
  selection.senseIndex = senseIndex;
  getElement("notice").replaceChildren(...notice);
  getSenseTabs().forEach((tab, i) => {
    tab.ariaSelected = String(i === senseIndex);
    tab.tabIndex = i === Math.max(senseIndex, 0) ? 0 : -1;
  });
  view.showSense(selection.details, senseIndex);
}

// Show a sense and record it in the history. `mode` is "pushState" or "replaceState".
function navigateTo({ wordIndex, senseIndex }, mode = "pushState") {
  const id = entries[wordIndex]?.ids[senseIndex];
  if (id === undefined) return;
  const hash = formatHash(entries[wordIndex].word, id);
  if (hash !== location.hash) history[mode](null, "", hash);
  hashBeforeSearch = null;
  showSelection({ wordIndex, senseIndex });
}

const selectRow = (row, mode) => navigateTo(matches[row] ?? {}, mode);
const selectSense = (senseIndex, mode) => navigateTo({ wordIndex: selection.wordIndex, senseIndex }, mode);

// Return the selection that `hash` names. A word or sense that does not exist yields a notice.
function resolveHash(hash) {
  const parameters = new URLSearchParams(hash.slice(1));
  const id = parameters.get("sense");
  const word = parameters.get("word") ?? id?.replace(/\.\d+[a-z]*$/, "");
  if (word === undefined) return hash.length > 1 ? { notice: ["This address names no word. Choose one from the list."] } : getElement("overview") ? {} : { wordIndex: 0, senseIndex: 0 };
  const wordIndex = entries.findIndex((entry) => entry.word === word);
  if (wordIndex < 0) return { notice: [new Map(skipped).get(word) ?? `This report has no word “${word}”. Choose one from the list.`] };
  const { ids, successors } = entries[wordIndex];
  if (!id || ids.includes(id)) return { wordIndex, senseIndex: id ? ids.indexOf(id) : 0 };
  const successorIds = new Map(successors).get(id);
  if (!successorIds) return { wordIndex, notice: [`“${word}” has no sense “${id}”. Choose one below.`] };
  if (!successorIds.length) return { wordIndex, notice: [`${id} was dropped. Choose another sense below.`] };
  const links = successorIds.flatMap((successorId) => [", ", createElement("a", { href: formatHash(word, successorId) }, successorId)]);
  return { wordIndex, senseIndex: ids.indexOf(successorIds[0]), notice: [`${id} was replaced by `, ...links.slice(1), "."] };
}

function openUrl() {
  hashBeforeSearch = null;
  searchBox.value = "";
  updateMatches();
  showSelection(resolveHash(location.hash));
  // The autofocus attribute takes effect a frame later, and would lose the first keystrokes.
  (location.hash ? document.querySelector("main") : searchBox).focus({ preventScroll: true });
  if (location.hash) scrollToSelectedSense();
}

// Typing opens the best match, or the sense from before the search if there is none. Deleting only filters.
function handleSearchInput(event) {
  updateMatches();
  if (!searchBox.value.trim()) hashBeforeSearch = null;
  if (!searchBox.value.trim() || event.inputType?.startsWith("delete")) return;
  const previousHash = hashBeforeSearch ?? location.hash;
  navigateTo(matches[0] ?? resolveHash(previousHash), previousHash === location.hash ? "pushState" : "replaceState");
  hashBeforeSearch = previousHash;
  // In a single column, this would scroll the search box out of view.
  if (getElement("entry").scrollHeight > getElement("entry").clientHeight) scrollToSelectedSense();
}

function handleKeyDown(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const mode = event.repeat ? "replaceState" : "pushState";
  const focusSearch = () => (searchBox.focus(), searchBox.select());
  const moveWord = (step) => () => selectRow(getSelectedRow() + step, mode);
  const moveSense = (step) => () => {
    selectSense(Math.max(selection.senseIndex + step, 0), mode);
    getSenseTabs()[selection.senseIndex]?.focus();
  };
  const openWord = () => {
    if (getSelectedRow() < 0) selectRow(0);
    moveSense(0)();
  };
  // The entry scrolls separately, and would otherwise consume these keys.
  const scrollPage = (direction) => () => scrollBy(0, direction * 0.85 * innerHeight);
  const pageActions = { PageUp: scrollPage(-1), PageDown: scrollPage(1), " ": scrollPage(event.shiftKey ? -1 : 1) };
  const globalActions = { "/": focusSearch, Escape: focusSearch, ArrowLeft: moveSense(-1), ArrowRight: moveSense(1) };
  const wordActions = { ArrowUp: moveWord(-1), ArrowDown: moveWord(1), Enter: openWord };
  const senseActions = { ArrowUp: moveSense(-1), ArrowDown: moveSense(1), Enter: moveSense(0), ...pageActions };
  const localActions = event.target === wordList ? wordActions : event.target.role === "tab" ? senseActions : {};
  const action = (event.target === searchBox ? wordActions : { ...globalActions, ...localActions })[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

searchBox.oninput = handleSearchInput;
wordList.onscroll = () => {
  if (wordList.scrollTop + 2 * wordList.clientHeight > wordList.scrollHeight) appendRowsAfter(wordList.children.length);
};
document.onkeydown = handleKeyDown;
window.onhashchange = openUrl;
history.scrollRestoration = "manual";
openUrl();
