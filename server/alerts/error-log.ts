import { getErrorMessage } from "../../lib/core/errors";

/** Prints the error of a repeated operation once, until the error changes or the operation succeeds. */
export class ErrorLog {
  private lastMessage?: string;

  constructor(private readonly prefix: string) {}

  report(error: unknown): void {
    const message = getErrorMessage(error);
    if (message !== this.lastMessage) console.error(`${this.prefix}: ${message}`);
    this.lastMessage = message;
  }

  clear(): void {
    this.lastMessage = undefined;
  }
}
