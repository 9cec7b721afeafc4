// Words what a tool says of itself.

import { badge } from "./dom.js";
import { tokenCount } from "./tokens.js";

export function toolBadges({ readOnly, annotations, confirm, tags, tokens }) {
  const { readOnlyHint, idempotentHint, destructiveHint, openWorldHint } = annotations;
  return [
    // A hint alone may be no more than an outside server's word.
    readOnlyHint && badge(readOnly ? "read-only" : "claims to be read-only"),
    idempotentHint && badge("idempotent", "accent"),
    destructiveHint === true && badge("destructive", "bad"),
    destructiveHint === false && badge("not destructive"),
    openWorldHint !== undefined && badge(openWorldHint ? "open world" : "closed world"),
    confirm && badge("may need approval", "warn"),
    ...tags.map((tag) => badge(tag, "tag")),
    tokenCount(tokens, "badge"),
  ].filter(Boolean);
}
