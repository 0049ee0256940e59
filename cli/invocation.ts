/** Every flag that a command can list in main.ts, under the name that commander gives its value. */
export const FLAGS = {
  json: ['--json', 'write only JSON to stdout, one object a line'],
  stay: ['--stay', 'never restart a finished watch, and keep serving the status page'],
} as const;

export type Flags = {
  [Name in keyof typeof FLAGS]?: (typeof FLAGS)[Name][0] extends `${string}<${string}>` ? string : boolean;
};

/** What the user typed after the command's name. */
export interface Invocation extends Flags {
  /** The flow, or the URLs of `inspect`. */
  args: string[];
  /** From --env. */
  envFile?: string;
}
