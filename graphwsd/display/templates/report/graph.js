// A sense's graph in a circular layout. Each label has its own row, so labels cannot overlap.
// SVG units are CSS pixels, so labels have the same size on every screen.
const LAYOUT = { height: 280, maxRadius: 120, labelWidth: 112, labelGap: 10, maxRowHeight: 42, neighborCount: 6 };

function createSvgElement(name, attributes, ...children) {
  const element = document.createElementNS(getElement("graph").namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

// Order the sense's nodes depth first along the heaviest edges, then their neighbours in other senses.
function orderNodes({ nodes, edges, senses }, senseIndex) {
  const indices = senses[senseIndex].words.map((word) => nodes.findIndex(([name]) => name === word));
  const members = new Set(indices.filter((node) => node >= 0));
  const arcs = edges.flatMap(([a, b]) => [[a, b], [b, a]]).filter(([a]) => members.has(a));
  const visited = new Set();
  function visitNode(node) {
    if (visited.has(node) || !members.has(node)) return;
    visited.add(node);
    for (const [a, b] of arcs) if (a === node) visitNode(b);
  }
  members.forEach(visitNode);
  const neighbors = [...new Set(arcs.map(([, b]) => b).filter((b) => !members.has(b)))].slice(0, LAYOUT.neighborCount);
  return { members, order: [...visited, ...neighbors.sort((a, b) => nodes[a][1] - nodes[b][1])] };
}

function computePosition(index, nodeCount, radius) {
  const rightCount = Math.ceil(nodeCount / 2);
  const [side, rowCount, row] = index < rightCount ? [1, rightCount, index] : [-1, nodeCount - rightCount, index - rightCount];
  const rowHeight = Math.min(LAYOUT.maxRowHeight, (LAYOUT.height - 20) / rightCount);
  const sine = (2 * row + 1) / rowCount - 1;
  return { side, x: side * radius * Math.sqrt(1 - sine ** 2), y: (side * sine * rowCount * rowHeight) / 2 };
}

function truncateLabel(label, maxWidth) {
  const characters = [...label.textContent].slice(0, 60);
  while (label.getComputedTextLength() > maxWidth && characters.pop()) label.textContent = `${characters.join("")}…`;
}

function drawGraph(details, senseIndex) {
  const svg = getElement("graph");
  const width = svg.clientWidth;
  const radius = Math.max(30, Math.min(LAYOUT.maxRadius, width / 2 - LAYOUT.labelWidth));
  const { members, order } = orderNodes(details, senseIndex);
  const positions = new Map(order.map((node, index) => [node, computePosition(index, order.length, radius)]));
  const edges = details.edges.filter((ends) => ends.every((end) => positions.has(end)) && ends.some((end) => members.has(end)));
  const paths = edges.map((ends, rank) => {
    const [a, b] = ends.map((end) => positions.get(end));
    const isInternal = ends.every((end) => members.has(end));
    const controlScale = 0.36 - Math.hypot(a.x - b.x, a.y - b.y) / 1500;
    return createSvgElement("path", {
      d: `M${a.x},${a.y} Q${(a.x + b.x) * controlScale},${(a.y + b.y) * controlScale} ${b.x},${b.y}`,
      class: isInternal ? "" : "external",
      "stroke-width": isInternal ? 2.2 - (1.6 * rank) / edges.length : 1,
    });
  });
  const groups = order.map((node) => {
    const [word, rank] = details.nodes[node];
    const nodeSenseIndex = details.senses.findIndex((sense) => sense.rank === rank);
    const { x, y, side } = positions.get(node);
    const isMember = members.has(node);
    const group = createSvgElement(
      "g",
      isMember ? {} : { class: "external", style: `--color:${colors[rank]}` },
      createSvgElement("title", {}, isMember ? word : `${word} (${details.senses[nodeSenseIndex].id})`),
      createSvgElement("circle", { cx: x, cy: y, r: 6 }),
      createSvgElement("text", { x: x + side * LAYOUT.labelGap, y: y * 1.03, "text-anchor": side > 0 ? "start" : "end" }, word),
    );
    group.onpointerenter = () => highlightNode(node);
    group.onpointerleave = () => highlightNode(null);
    if (!isMember) group.onclick = () => selectSense(nodeSenseIndex);
    return group;
  });
  function highlightNode(node) {
    const adjacent = new Set([node, ...edges.filter((ends) => ends.includes(node)).flat()]);
    paths.forEach((path, i) => path.classList.toggle("faded", node !== null && !edges[i].includes(node)));
    groups.forEach((group, i) => group.classList.toggle("faded", node !== null && !adjacent.has(order[i])));
  }
  svg.setAttribute("viewBox", `${-width / 2} ${-LAYOUT.height / 2} ${width} ${LAYOUT.height}`);
  svg.replaceChildren(...paths, ...groups);
  groups.forEach((group, i) => truncateLabel(group.lastChild, width / 2 - Math.abs(positions.get(order[i]).x) - LAYOUT.labelGap));
  const { id } = details.senses[senseIndex];
  getElement("caption").textContent = members.size
    ? `The words of ${id}; thicker links are stronger.${order.length > members.size ? " Dashed links lead to other senses." : ""}`
    : `None of the words of ${id} is in the graph.`;
}
