import { readRefusal } from "./refusal.js";
import { type CallOptions, type Language, Tools } from "./tools.gen.js";

/** The server gives up on a call after 70 seconds. */
const timeoutMs = 90_000;

export interface FacteurOptions {
  /** The server, like `http://127.0.0.1:8787`. */
  url: string;
  /** Only `signUp` needs none. */
  key?: string | undefined;
  /** Of the sentences in refusals and results. By default, the space's. */
  language?: Language | undefined;
  fetch?: typeof fetch | undefined;
}

/**
 * Calls tools as the holder of one key. A call is made once, and never retried.
 * When the server says no, it rejects with a `Refusal`.
 */
export class Facteur extends Tools {
  readonly #url: string;
  readonly #headers = new Headers({ "Content-Type": "application/json" });
  readonly #fetch: typeof fetch;

  constructor(options: FacteurOptions) {
    super();
    this.#url = new URL(options.url).href.replace(/\/+$/, "");
    this.#fetch = options.fetch ?? ((...args) => fetch(...args));
    if (options.key) this.#headers.set("Authorization", `Bearer ${options.key}`);
    if (options.language) this.#headers.set("Accept-Language", options.language);
  }

  protected override async call<Result>(tool: string, args: object, options?: CallOptions): Promise<Result> {
    const response = await this.#fetch(`${this.#url}/v1/${tool}`, {
      method: "POST",
      headers: this.#headers,
      body: JSON.stringify(args),
      signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(options?.signal ? [options.signal] : [])]),
    });
    if (!response.ok) throw await readRefusal(response);
    return response.json();
  }
}
