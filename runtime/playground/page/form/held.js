// Holds the content of large files. Megabytes of base64 in a text box would stall
// every keystroke, so the form and the JSON show a stand-in until the call is sent.

const mostShown = 1536; // bytes
const pieceBytes = 3 << 18; // a multiple of three, so that the pieces' base64 can be joined
const standInPattern = /(\(file [a-z0-9]+: \d+ KiB, sent as base64\))/;
const wholeStandIn = new RegExp(`^${standInPattern.source}$`);

// For each stand-in, {content}, which is a promise of a Blob of base64, or else {fault}.
const held = new Map();
let argumentBytes = Infinity;

export function limitFiles(bytes) {
  argumentBytes = bytes;
}

const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });

async function encode(file) {
  const pieces = [];
  for (let at = 0; at < file.size; at += pieceBytes) pieces.push(new Blob([await base64(file.slice(at, at + pieceBytes))]));
  return new Blob(pieces);
}

const mebibytes = (bytes) => `${Number((bytes / 2 ** 20).toPrecision(3))} MiB`;

// Returns a file's base64, or a stand-in for it.
export async function hold(file) {
  if (file.size <= mostShown) return base64(file);
  // The name is random, since a stand-in from before the page was loaded again must not get another file.
  const standIn = `(file ${Math.random().toString(36).slice(2, 8)}: ${Math.round(file.size / 1024)} KiB, sent as base64)`;
  const encodedBytes = Math.ceil(file.size / 3) * 4;
  if (encodedBytes > argumentBytes) {
    held.set(standIn, { fault: `this file is ${mebibytes(encodedBytes)} in base64, and a call takes at most ${mebibytes(argumentBytes)}` });
  } else {
    const content = encode(file);
    content.catch(() => held.set(standIn, { fault: "this file cannot be read; choose it again" }));
    held.set(standIn, { content });
  }
  return standIn;
}

// Returns why text, if it is a stand-in, cannot be sent.
export function heldFault(text) {
  if (!wholeStandIn.test(text)) return undefined;
  return held.has(text) ? held.get(text).fault : "a page that is loaded again loses its files; choose this one again";
}

// Returns json as a Blob, with each file's base64 in place of its stand-in.
export async function withHeldFiles(json) {
  return new Blob(await Promise.all(json.split(standInPattern).map((part) => held.get(part)?.content ?? part)));
}
