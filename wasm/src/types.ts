/** Methods that give a dense vector. `tim` and `observed` need the parser, which `en-mini` leaves out. */
export type DenseMethod = 'auto' | 'tim' | 'add' | 'multiply' | 'observed';

/** Methods over grammatical contexts and nearby words. They need a model with count spaces, such as `en-full`. */
export type SparseMethod = 'apt-union' | 'apt-intersection' | 'window-add' | 'window-multiply';

export type Method = DenseMethod | SparseMethod;

export type PhraseType =
  'adjective-noun' | 'noun-noun' | 'verb-object' | 'subject-verb' | 'adverb-modifier' | 'prepositional';

/** Distributional inference: each word borrows its neighbours' features before composition. */
export interface Inference {
  /** How many neighbours, at most as many as the model lists. 0 turns inference off. */
  neighbors?: number | undefined;
  /** Where neighbours come from. The default is `top`. */
  retrieval?: 'top' | 'density' | 'wordnet' | 'dense' | 'offset' | undefined;
  /** The weight of a word's own vector against each neighbour's. The default is the number of neighbours. */
  alpha?: number | undefined;
}

export interface EmbedOptions {
  /** The default is `auto`. */
  method?: DenseMethod | undefined;
  /** The type of the phrase, in place of the parser's guess. The encoder has no use for it. */
  type?: PhraseType | undefined;
}

export interface ScoreOptions extends Omit<EmbedOptions, 'method'> {
  /** The default is `auto`. */
  method?: Method | undefined;
  /** For the sparse methods. */
  inference?: Inference | undefined;
  /** How an intersection combines the two weights of a shared feature. */
  merge?: 'add' | 'min' | 'product' | undefined;
}

export interface ListOptions extends ScoreOptions {
  /** The most results. The default is 10 for `neighbors`, and otherwise all. */
  limit?: number | undefined;
}

export interface NeighborOptions extends ListOptions {
  /** Only single words, or only phrases. The default is both. */
  kind?: 'both' | 'word' | 'phrase' | undefined;
}

/** What `embed` gives, or a sum of such. Its length does not matter. */
export type Vector = Float32Array | Float64Array | readonly number[];

export type Id = string | number;

/** A plain text, whose id is its index, or a record. A record is kept as JSON would keep it. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- only this index signature admits interfaces
export type Item = string | { id: Id; [key: string]: any };

/** An index of some strings takes any others. */
export type Widened<Kept extends Item> = Kept extends string ? string : Kept;

export interface IndexOptions extends EmbedOptions {
  /** The fields to search, each with a weight above 0. The default is `{ text: 1 }`. */
  fields?: Readonly<Record<string, number>> | undefined;
  /** Groups of words or phrases that mean the same. */
  synonyms?: readonly (readonly string[])[] | undefined;
}

export type FilterValue = string | number | boolean | null;

export interface SearchOptions {
  /** The most results. The default is 10. */
  limit?: number | undefined;
  /** The lowest score to return. 0.3 keeps out what is unrelated. */
  minScore?: number | undefined;
  /** The default is `both`. The scores of `meaning` are those of `similarity`. */
  by?: 'both' | 'meaning' | 'letters' | undefined;
  /** For each field named, the value that a record must have, or a list of those that it may. */
  filter?: Readonly<Record<string, FilterValue | readonly FilterValue[] | undefined>> | undefined;
}

export interface DuplicateOptions {
  /** The lowest score at which two texts are duplicates. The default is 0.85. */
  minScore?: number | undefined;
  /** Lets texts be duplicates though they disagree on a number, code, name, negation or direction, as a log's do. */
  ignoreDetails?: boolean | undefined;
}

export interface MatchOptions {
  /** The lowest score of a partner. By default it is 0.35 to 0.55, by how the lists fit. 0 always answers. */
  minScore?: number | undefined;
  /** Gives each of `right` at most once. */
  unique?: boolean | undefined;
}

export interface ClusterOptions {
  /** How many themes. By default it is chosen. */
  count?: number | undefined;
}

export interface Neighbor {
  text: string;
  /** From -1 to 1. */
  score: number;
}

export interface Match extends Neighbor {
  /** The text's position among the candidates, or among all texts ever added to an index. */
  index: number;
}

export interface Duplicate<Kept extends Item = Item> extends Match {
  id: Id;
  /** A copy of the item. */
  record: Kept;
}

/** `text` is the passage that fits best. `score` is from 0 to 1, or by meaning alone from -1 to 1. */
export interface Hit<Kept extends Item = Item> extends Duplicate<Kept> {
  /** The field that `text` is from. */
  field: string;
  /** What to highlight, as arguments for `text.slice`. In order, and none overlapping. */
  ranges: [start: number, end: number][];
}

export interface Theme {
  /** A few words that its members use. */
  name: string;
  /** The most typical first. */
  members: Match[];
}

export interface Example {
  text: string;
  /** Null for "none of these". */
  label: string | null;
}

export interface Classification {
  /** Null for "none of these". */
  label: string | null;
  /** The chance that `label` is right, from 0 to 1. */
  confidence: number;
  /** Up to ten of the likeliest labels, best first, each with its chance. */
  ranking: { label: string; confidence: number }[];
}

export interface Token {
  /** As it was written. */
  text: string;
  lemma: string;
  /** A Universal Dependencies part of speech, such as `NOUN`. */
  tag: string;
  /** Its head's position among the tokens, or -1 for the root of a sentence. */
  head: number;
  /** A Universal Dependencies relation, such as `obj`. */
  relation: string;
  /** False if the model lacks the word, so that its vector comes from its parts and spelling. */
  known: boolean;
  /** What a typo was read as. */
  correction?: string;
  /** The type of the phrase that it makes with its head. */
  type?: PhraseType;
}

export interface Analysis {
  tokens: Token[];
}

/** A pair of words, or for a sparse method a context that both texts have. */
export interface Feature {
  /** One word from each text, as it was written. Empty for a sparse method. */
  words: string[];
  /** Where each of `words` is among the words of its text, from 0. */
  positions: number[];
  /** Dependency steps joined by `»`, where `_` marks a step up to a head. Empty but for the APT methods. */
  path: string;
  /** The word that `path` reaches, or the last of `words`. */
  word: string;
  /** For a person: "is the object of build". */
  description: string;
  /** Its part of the score. That of a pair of words may be below 0. */
  share: number;
  /** True if either text has the feature only through inference. */
  inferred: boolean;
  /** The neighbours that an inferred feature came from. */
  from: string[];
}

export interface Explanation {
  score: number;
  /** Largest share first. Their shares and `rest` add up to `score`. */
  features: Feature[];
  /** The share of the features that `limit` left out. */
  rest: number;
  /** How many features there were before `limit`. */
  featureCount: number;
}

export interface ModelInfo {
  name: string;
  methods: Method[];
  /** The phrase types that have a tensor. */
  types: PhraseType[];
  dimensions: number;
  vocabularySize: number;
  /** How many phrases `neighbors` can offer. */
  phrases: number;
  /** The size of the model file. */
  bytes: number;
  formatVersion: number;
  /** The model's data sources and licences. */
  credits: string;
  /** Changes whenever `embed` would. Keep it with vectors that you store, and renew them when it differs. */
  fingerprint: string;
}

export type Bytes = ArrayBuffer | ArrayBufferView;

/** A URL, a path (in Node), or the model file itself. */
export type ModelSource = string | URL | Bytes | Blob | Response;

export interface Progress {
  /** Bytes so far, after any decompression. It never falls or passes `total`. */
  loaded: number;
  total: number;
}

export interface LoadOptions {
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Aborting rejects at once, with the code `aborted`. */
  signal?: AbortSignal | undefined;
  /** By default the browser keeps a download, asks the server on each load whether it is current, and uses it offline. */
  cache?: boolean | undefined;
  /** `kenning.wasm`, if it is not beside the package's code: its address, its bytes, or the compiled module. */
  wasm?: string | URL | Bytes | WebAssembly.Module | undefined;
  /** A download that brings nothing for this many milliseconds fails. The default is 30,000. */
  stallTimeout?: number | undefined;
}
