// Rebuilds the model's versions from their edits, and shows one as a diff.

const CONTEXT_LINES = 3;

// Gives each version its `title`, the `old` lines that its edits apply to, and how many they add and remove.
function rebuildVersions(versions) {
  let old = [];
  versions.forEach((version, index) => {
    version.title = version.at === null ? "Final version" : `Version ${index + 1}`;
    if (!version.edits) return;
    const lines = diffLines(Object.assign(version, { old }));
    version.added = lines.filter(({ sign }) => sign === "+").length;
    version.removed = lines.filter(({ sign }) => sign === "-").length;
    old = lines.filter(({ sign }) => sign !== "-").map(({ text }) => text);
  });
}

function diffLines({ old, edits }) {
  const lines = [];
  let done = 0;
  let number = 0;
  const add = (sign, texts) =>
    texts.forEach((text) => lines.push({ sign, text, number: sign === "-" ? "" : ++number }));
  for (const [start, end, added] of edits) {
    add(" ", old.slice(done, start));
    add("-", old.slice(start, end));
    add("+", added);
    done = end;
  }
  add(" ", old.slice(done));
  return lines;
}

function diffSize({ edits, added, removed }) {
  if (!edits) return element("span", { class: "muted" }, "no text");
  return element(
    "span",
    {},
    element("span", { class: "good" }, `+${added}`),
    " ",
    element("span", { class: "bad" }, `−${removed}`),
  );
}

function diffView(version, isWhole = false) {
  if (!version.edits)
    return element("p", { class: "muted" }, `The file models/${version.name}.py was not beside the log.`);
  const lines = diffLines(version);
  const isNear = (i) =>
    lines.slice(Math.max(0, i - CONTEXT_LINES), i + CONTEXT_LINES + 1).some(({ sign }) => sign !== " ");
  // A first version is all new, and reads better plain.
  const tones = version.old.length ? { "+": "added", "-": "removed" } : {};
  const rows = [];
  let skipped = 0;
  const endGap = () => {
    if (skipped) rows.push(element("div", { class: "skipped" }, counted(skipped, "unchanged line")));
    skipped = 0;
  };
  lines.forEach(({ sign, text, number }, i) => {
    if (!isWhole && !isNear(i)) {
      skipped++;
      return;
    }
    endGap();
    const attributes = {
      class: `line ${tones[sign] ?? ""}`,
      "data-number": number,
      "data-sign": tones[sign] ? sign : " ",
    };
    rows.push(element("div", attributes, text));
  });
  endGap();
  return element("div", { class: "diff" }, rows);
}
