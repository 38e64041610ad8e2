// The view of an inventory: a word's dictionary entry, beside the selected sense's graph and examples.
// The entry has the markup of entry_macros.html, so that notebook.css styles both.
const view = { hasSenseAddresses: true, readDetails: readJson, renderRowSummary: ({ shares }) => renderShareBar(shares), renderWord, showSense };
const hasOneColumn = () => getComputedStyle(getElement("entry")).position === "static";
const createStyled = (name, style, ...children) => createElement(name, { className: `gw-${style}` }, ...children);

function renderWord({ senses, forms, note, usageCount }, { word, shares }) {
  const counts = `${formatCount(shares.length, "sense")} in ${formatCount(usageCount, "usage")}`;
  const title = createElement("h1", { id: "word", className: "gw-headword" }, word);
  const tabs = senses.flatMap((sense, senseIndex) => [
    sense.heading && createElement("div", { className: "gw-word-class", role: "presentation" }, sense.heading),
    renderSenseTab(sense, senseIndex),
  ]);
  return [
    createStyled("header", "head", title, createStyled("span", "muted", counts)),
    renderShareBar(shares),
    renderCounts("forms", forms),
    note && createElement("p", { id: "note", className: "gw-note" }, note),
    createElement("div", { id: "senses", role: "tablist", ariaLabel: "Senses", ariaOrientation: "vertical" }, ...tabs),
  ];
}

function renderShareBar(shares) {
  const segments = shares.map((share, i) => createElement("span", { style: `--color:${colors[i]};flex:${share}` }));
  return createElement("div", { className: "gw-bar", ariaHidden: "true" }, ...segments);
}

function renderField(name, ...items) {
  return items.some(Boolean) && createStyled("div", `field gw-${name}`, createStyled("span", "key", name), " ", createElement("span", {}, ...items));
}

function renderCounts(name, counts) {
  const renderItem = ([text, count]) => createStyled("span", "item", `${text} `, createElement("small", {}, count.toLocaleString("en")));
  return renderField(name, ...counts.flatMap((item) => [renderItem(item), " "]));
}

function renderExample([before, form, after, citation], name = "div") {
  const quotation = createElement("q", {}, before, createElement("b", {}, form), after);
  return createElement(name, { className: "gw-example", dir: "auto" }, quotation, " ", createElement("cite", {}, citation));
}

// Tabs are not buttons, so that their text can be selected and Space scrolls the page.
function renderSenseTab(sense, senseIndex) {
  const itemCount = sense.isSubsense ? 3 : 6;
  const statistics = createStyled("span", "muted", sense.statistics.map((text) => ` · ${text}`).join(""));
  const figures = createStyled("span", "figures", createStyled("b", "share", sense.share), statistics);
  const handleClick = () => {
    selectSense(senseIndex);
    if (hasOneColumn() && getSelection().isCollapsed) getElement("sense").scrollIntoView();
  };
  return createElement(
    "div",
    { role: "tab", className: `gw-sense${sense.isSubsense ? " gw-subsense" : ""}`, style: `--color:${colors[sense.rank]}`, onclick: handleClick },
    createStyled("span", "sense-number", sense.number),
    createStyled("div", "sense-head", createStyled("b", "label", sense.label), figures),
    renderField("similar", sense.synonyms.slice(0, itemCount).join(", ")),
    renderCounts("collocations", sense.collocations.slice(0, itemCount)),
    sense.lines[sense.exampleIndex] && renderExample(sense.lines[sense.exampleIndex]),
  );
}

function showSense(details, senseIndex) {
  const panel = getElement("sense");
  const sense = details?.senses[senseIndex];
  if (!sense) return panel.replaceChildren();
  const returnToEntry = () => getSenseTabs()[senseIndex].scrollIntoView({ block: "center" });
  const category = sense.category && createStyled("i", "category", sense.category);
  panel.style.setProperty("--color", colors[sense.rank]);
  replaceChildren(
    panel,
    createElement("button", { id: "return", onclick: returnToEntry }, "↑ Entry"),
    createElement("h2", { id: "label" }, sense.label, " ", category, " ", createStyled("small", "muted", sense.id)),
    renderField("similar", sense.synonyms.join(", ")),
    renderCounts("collocations", sense.collocations),
    createElement("h3", { className: "gw-section" }, "Cue words"),
    createElement("div", { id: "cues", className: "gw-chips" }, ...sense.words.map((word) => createStyled("span", "chip", word))),
    getElement("graph-template").content.cloneNode(true),
    createElement("h3", { className: "gw-section" }, formatCount(sense.lines.length, "example")),
    createElement("ul", { id: "lines", ariaLabel: "Examples" }, ...sense.lines.map((line) => renderExample(line, "li"))),
  );
  if (!hasOneColumn()) scrollTo(0, 0);
  drawGraph(details, senseIndex);
}

window.onresize = () => getElement("graph") && drawGraph(selection.details, selection.senseIndex);
