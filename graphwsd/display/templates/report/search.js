// Ranked search of words, sense ids, labels, near-synonyms, collocations and cue words.
// Letters that Unicode does not decompose into a base letter and a diacritic.
const LETTER_FOLDS = { ß: "ss", æ: "ae", œ: "oe", þ: "th", ð: "d", đ: "d", ħ: "h", ı: "i", ł: "l", ø: "o", ŧ: "t", ς: "σ" };
const foldText = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^\0-\x7f]/g, (letter) => LETTER_FOLDS[letter] ?? letter);
const splitTerms = (text) => text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
// Spaces delimit the terms, so that `indexOf` finds a whole term or a prefix.
const buildTermKey = (text) => ` ${splitTerms(foldText(text)).join(" ")} `;

function buildSearchKeys({ word, ids, labels, synonyms, collocations, cues }) {
  return {
    word: foldText(word),
    ids: ids.map(foldText),
    labels: labels.map(buildTermKey),
    synonyms: synonyms.map((items) => buildTermKey(items.join(" "))),
    collocations: collocations.map((items) => buildTermKey(items.join(" "))),
    cues: cues.map((text, i) => buildTermKey(`${text} ${labels[i]} ${word}`)),
  };
}

// Return the sense whose key has all `patterns`, earliest, and for which `describeMatch` gives a reason.
// Earlier terms are the more distinctive.
function matchSense(keys, patterns, describeMatch) {
  let best;
  keys.forEach((key, senseIndex) => {
    if (!patterns.length || !patterns.every((pattern) => key.includes(pattern))) return;
    const rank = key.slice(0, key.indexOf(patterns[0])).split(" ").length;
    const reason = (!best || rank < best.rank) && describeMatch(senseIndex);
    if (reason) best = { senseIndex, rank, reason };
  });
  return best;
}

function matchId(entry, foldedQuery) {
  const successorId = entry.successors.find(([id]) => foldText(id) === foldedQuery)?.[1][0];
  const senseIndex = successorId ? entry.ids.indexOf(successorId) : entry.keys.ids.indexOf(foldedQuery);
  return senseIndex >= 0 && { senseIndex, reason: `id: ${entry.ids[senseIndex]}` };
}

// Return {wordIndex, senseIndex, reason} for each matching word, best first.
function findMatches(query) {
  if (!query) return entries.map((_, wordIndex) => ({ wordIndex, senseIndex: 0 }));
  const foldedQuery = foldText(query);
  const prefixes = splitTerms(foldedQuery).map((term) => ` ${term}`);
  const terms = prefixes.map((prefix) => `${prefix} `);
  const matchLabel = (entry, patterns) => matchSense(entry.keys.labels, patterns, (i) => `label: ${entry.labels[i]}`);
  // All patterns must match one item, so that a query does not span two collocations.
  const matchItem = (entry, field, name, patterns) => {
    const findItem = (i) => entry[field][i].find((item) => patterns.every((pattern) => buildTermKey(item).includes(pattern)));
    return matchSense(entry.keys[field], patterns, (i) => findItem(i) && `${name}: ${findItem(i)}`);
  };
  const matchCue = (entry, patterns) =>
    matchSense(entry.keys.cues, patterns, (i) => {
      const cues = splitTerms(entry.cues[i]).filter((cue) => patterns.some((pattern) => buildTermKey(cue).includes(pattern)));
      return cues.length ? `cue word: ${cues.join(", ")}` : `label: ${entry.labels[i]}`;
    });
  const matchers = [
    (entry) => entry.word === query,
    (entry) => entry.keys.word === foldedQuery,
    (entry) => matchId(entry, foldedQuery),
    (entry) => matchLabel(entry, terms),
    (entry) => entry.keys.word.startsWith(foldedQuery),
    (entry) => entry.keys.word.includes(foldedQuery),
    (entry) => matchItem(entry, "synonyms", "similar", terms),
    (entry) => matchItem(entry, "collocations", "collocation", terms),
    (entry) => matchLabel(entry, prefixes),
    (entry) => matchCue(entry, terms),
    (entry) => matchItem(entry, "synonyms", "similar", prefixes),
    (entry) => matchItem(entry, "collocations", "collocation", prefixes),
    (entry) => matchCue(entry, prefixes),
  ];
  const matches = entries.flatMap((entry, wordIndex) => {
    entry.keys ??= buildSearchKeys(entry);
    for (const [priority, matcher] of matchers.entries()) {
      const match = matcher(entry);
      if (match) return { wordIndex, senseIndex: 0, priority, rank: 0, ...match };
    }
    return [];
  });
  return matches.sort((a, b) => a.priority - b.priority || a.rank - b.rank);
}
