export interface Question {
  message: string;
  hidden?: boolean;
  /** What is wrong with an answer, if anything. */
  check(answer: string): string | undefined;
}

/** How `init` talks to whoever runs it. */
export interface Dialogue {
  ask(question: Question): Promise<string>;
  /** `suggestion` is only offered to a person: a script's silence is a no. */
  confirm(message: string, suggestion: boolean): Promise<boolean>;
  say(text: string): void;
  warn(text: string): void;
  end(text: string): void;
  /** Lets go of the input, which would keep the process alive. */
  close?(): void;
}
