// Holds the content of large files. Megabytes of base64 in a text box would stall
// every keystroke, so the form and the JSON show a stand-in until the call is sent.

const mostShown = 2048;
const held = new Map();

export function hold(data) {
  if (data.length <= mostShown) return data;
  const standIn = `(file ${held.size + 1}: ${Math.round((data.length * 0.75) / 1024)} KiB, sent as base64)`;
  held.set(standIn, data);
  return standIn;
}

export const withHeldFiles = (json) => json.replace(/\(file \d+: \d+ KiB, sent as base64\)/g, (standIn) => held.get(standIn) ?? standIn);
