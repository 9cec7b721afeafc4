// Talks to the server. A refusal is thrown as an Error with the problem's code.

// body is JSON, as a string or a Blob.
async function post(action, body, signal) {
  // fetch refuses a URL with a password in it, which a relative one would take from the page's.
  const response = await fetch(new URL(`api/${action}`, location.origin + location.pathname), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    signal,
  }).catch((cause) => {
    throw signal?.aborted ? cause : new Error("The server cannot be reached.", { cause });
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem.detail ?? `The server answered ${response.status}.`), { code: problem.code });
}

export const ask = async (action, request = {}, signal) => (await post(action, JSON.stringify(request), signal)).json();

// Yields each line of an answer as it arrives.
export async function* events(action, body, signal) {
  const reader = (await post(action, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await reader.read()).done; ) {
    const lines = read.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}

// Returns an ask that never settles once a later one was made, so that a slow
// answer cannot replace a newer one.
export function askLatest() {
  let latest;
  return (action, body) =>
    new Promise((resolve, reject) => {
      const mine = (latest = ask(action, body));
      mine.then((answer) => mine === latest && resolve(answer), (error) => mine === latest && reject(error));
    });
}
