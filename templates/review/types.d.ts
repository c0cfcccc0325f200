// What the server sends, and the records that the modules share.

export interface Translation {
  text: string;
  html: string;
  state: "done" | "missing" | "unreviewed" | "outdated" | "same";
  previous: string | null;
}

export interface Row {
  kind: "heading" | "item" | "paragraph" | "row";
  level: number;
  text: string;
  html: string;
  code: string;
  cites: string[];
  unknown: string[];
  folded: boolean;
  has_fold_mark: boolean;
  /** It announces the breaking changes that it cites, so they are not listed again. */
  warns: boolean;
  unreviewed: boolean;
  flags: string[];
  translations: Record<string, Translation>;
}

export interface Change {
  reference: string;
  url: string | null;
  title: string;
  original_title: string | null;
  author: string | null;
  labels: { name: string; origin: string }[];
  section: string | null;
  breaking: boolean;
  note: string | null;
  later: boolean;
  vague: boolean;
  state: "listed" | "hidden" | "excluded" | "left-out";
  reason: string | null;
  translations: Record<string, Translation>;
  note_translations: Record<string, Translation>;
}

export interface ChangeDetails {
  description: string;
  paths: string[];
  why: string[];
}

export interface State {
  revision: number;
  project: string;
  version: string;
  range: string;
  name: Record<string, string>;
  written_languages: string[];
  language: string;
  other_languages: string[];
  language_names: Record<string, string>;
  ui_language: string;
  files: Record<string, string>;
  error: { message: string; file: string | null; line: number | null } | null;
  has_notes: boolean;
  rest: string;
  writer: string | null;
  job: { kind: string; done: number; total: number; error: string | null } | null;
  order: string[];
  rows: Record<string, Row>;
  change_order: string[];
  changes: Record<string, Change>;
  sections: { id: string; title: string }[];
  labels: string[];
  warnings: string[];
  can_undo: boolean;
  can_redo: boolean;
}

export interface Answer extends Partial<State> {
  unchanged?: boolean;
  full?: boolean;
  select?: string[];
}

export interface Action {
  type: string;
  row?: string;
  rows?: string[];
  after?: string | null;
  [field: string]: unknown;
}

/** One line of the screen: a block of the text, or a change. */
export interface Line {
  id: string;
  group: "text" | "breaking" | "uncited" | "cited" | "out";
  row?: Row;
  change?: Change;
  /** The changes that it cites, or its own key. */
  keys: string[];
  /** The ids of the headings above it, outermost first. */
  topics: string[];
  needs: string[];
}

/** Text that a person typed, and the action that saves it. */
export interface Typed {
  action: Action;
  text: string;
  /** What adds the text as a new block, if its own block is gone. */
  asNew?: Action;
  reason?: string;
  stale?: boolean;
}

export interface Command {
  /** Its label is the word `do_NAME`. */
  name: string;
  keys: string[];
  run: () => unknown;
  when?: () => boolean;
}
