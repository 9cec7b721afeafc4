// One call of a tool, from its ticket to its end. It is never sent a second time.

import { ask, events } from "./api.js";
import { askUser, withdraw } from "./approval.js";
import { Attachment } from "./attachments.js";
import { withHeldFiles } from "./form/held.js";

const interrupted = {
  label: "interrupted",
  message:
    "The connection ended before the result came, as it does when the program exits or is rebuilt. " +
    "The tool may have run. It was not run again.",
  isUncertain: true,
};

export class Call {
  #controller = new AbortController();
  #questions = [];
  #changed;
  #isSent = false;

  // status is that of the program which the call went to.
  status;
  progress;
  files = [];
  // A call ends with the server's outcome, or else with a failure: {label, message, problems, isUncertain}.
  outcome;
  failure;

  // changed is told of each step.
  constructor(tool, run, text, changed) {
    Object.assign(this, { tool, run, text });
    this.#changed = changed;
  }

  get isRunning() {
    return !this.outcome && !this.failure;
  }

  get problems() {
    return (this.outcome?.error ?? this.failure)?.problems;
  }

  async start() {
    try {
      await this.#follow(await this.#send());
      this.fail(interrupted);
    } catch (error) {
      this.fail(this.#failureOf(error));
    }
  }

  cancel() {
    const fate = this.#isSent ? "What the tool had done by then stays done." : "It had not been sent.";
    this.fail({ label: "canceled", message: `You canceled the call. ${fate}` });
  }

  // Ends the call, unless it has ended.
  fail(failure) {
    if (!this.isRunning) return;
    this.failure = failure;
    this.#controller.abort();
    this.#end();
  }

  async #send() {
    const { signal } = this.#controller;
    const { ticket, status } = await ask("ticket", {}, signal);
    const body = await withHeldFiles(JSON.stringify({ ticket, tool: this.tool, run: this.run, text: this.text }));
    this.status = status;
    this.#isSent = true;
    return events("call", body, signal);
  }

  async #follow(stream) {
    for await (const { progress, question, withdrawn, file, data, outcome } of stream) {
      if (!this.isRunning) return;
      if (question) this.#ask(question);
      if (withdrawn) withdraw([withdrawn]);
      if (file) this.files.push(new Attachment(file));
      if (data) this.files.at(-1).append(data);
      if (progress) {
        this.progress = progress;
        this.#changed(this);
      }
      if (outcome) {
        this.outcome = outcome;
        this.#end();
      }
    }
  }

  #ask(question) {
    this.#questions.push(question.id);
    askUser(question, async (approved) => {
      try {
        await ask("answer", { question: question.id, approved });
      } catch (error) {
        if (error.code !== "not_found") this.fail(interrupted); // otherwise the call has gone on, and its outcome says how
      }
    });
  }

  #failureOf(error) {
    if (!this.#isSent) return { label: "not sent", message: error.message };
    // Only the server's refusals have a code in words. A used ticket means that the browser, having lost the connection, sent the call again.
    if (typeof error.code !== "string" || error.code === "used_ticket") return interrupted;
    return { label: error.code.replaceAll("_", " "), message: error.message };
  }

  #end() {
    withdraw(this.#questions);
    this.#changed(this);
  }
}
