import type { RefusalCode } from "./tools.gen.js";

/** The server's no. Any other error of a call leaves its outcome unknown. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: RefusalCode,
    message: string,
    /** What to do next. */
    readonly hint: string,
    readonly status: number,
    /** Zero unless the server asks for a pause. */
    readonly retryAfterSeconds: number,
    /** Names the call in the server's log. */
    readonly requestId: string,
  ) {
    super(message);
  }

  /** Whether the same call can succeed later: a limit was reached, or a server failed. */
  get temporary(): boolean {
    return this.status === 429 || this.status >= 500;
  }
}

export async function readRefusal(response: Response): Promise<Error> {
  const { status, headers } = response;
  const error = (await response.json().catch(() => null))?.error;
  if (typeof error?.code !== "string") return new Error(`HTTP ${status}, which is not an answer of Facteur`);
  const retryAfter = Number(headers.get("Retry-After")) || 0;
  return new Refusal(error.code, error.message, error.hint ?? "", status, retryAfter, headers.get("X-Request-Id") ?? "");
}
