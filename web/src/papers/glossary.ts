// Plain words for the parser's labels, which are those of Universal Dependencies.
import type { PhraseType, Token } from 'kenning/worker';

const TAGS: Record<string, string> = {
  ADJ: 'adjective',
  ADP: 'preposition',
  ADV: 'adverb',
  AUX: 'helping verb',
  CCONJ: 'conjunction',
  DET: 'determiner',
  INTJ: 'exclamation',
  NOUN: 'noun',
  NUM: 'number',
  PART: 'particle',
  PRON: 'pronoun',
  PROPN: 'name',
  PUNCT: 'mark',
  SCONJ: 'conjunction',
  SYM: 'symbol',
  VERB: 'verb',
};

type Gloss = [label: string, meaning: string];

const TYPES: Record<PhraseType, Gloss> = {
  'adjective-noun': ['describes', 'An adjective and its noun.'],
  'noun-noun': ['kind of', 'A noun that says what kind of thing another is.'],
  'verb-object': ['object', 'What a verb is done to.'],
  'subject-verb': ['subject', 'Who or what does the verb.'],
  'adverb-modifier': ['how', 'An adverb and the word that it qualifies.'],
  prepositional: ['place, time…', 'A noun that is joined on by a word such as “in” or “with”.'],
};

const CLAUSE: Gloss = ['clause', 'A verb, with its own words, that depends on another word.'];
const PART_OF_NAME: Gloss = ['one name', 'Words that make one name or set phrase.'];

const RELATIONS: Record<string, Gloss> = {
  amod: TYPES['adjective-noun'],
  compound: TYPES['noun-noun'],
  obj: TYPES['verb-object'],
  nsubj: TYPES['subject-verb'],
  advmod: TYPES['adverb-modifier'],
  nmod: TYPES.prepositional,
  obl: TYPES.prepositional,
  acl: CLAUSE,
  advcl: CLAUSE,
  ccomp: CLAUSE,
  xcomp: CLAUSE,
  csubj: CLAUSE,
  parataxis: CLAUSE,
  flat: PART_OF_NAME,
  fixed: PART_OF_NAME,
  det: ['which', 'A word such as “the” or “some”.'],
  case: ['joins', 'A word such as “in” or “of”, which joins its noun to the rest.'],
  mark: ['opens', 'A word such as “to” or “because”, which opens a clause.'],
  aux: ['helps', 'A verb such as “will” or “have”, before the main one.'],
  cop: ['is', 'A form of “be”, between a thing and what is said of it.'],
  cc: ['and, or', 'The word between the items of a list.'],
  conj: ['listed with', 'A later item of a list.'],
  nummod: ['how many', 'A number and its noun.'],
  iobj: ['to whom', 'Who receives the object.'],
  appos: ['also called', 'A second name for the same thing.'],
  punct: ['mark', 'Punctuation.'],
  'compound:prt': ['particle', 'The “up” of “give up”.'],
  'nmod:poss': ['whose', 'The owner of a noun.'],
  'nsubj:pass': ['undergoes', 'What a passive verb is done to.'],
  'obl:agent': ['done by', 'Who does a passive verb.'],
};

export const tagOf = ({ tag }: Token) => TAGS[tag] ?? 'other';

export function glossOf({ type, relation }: Token): Gloss {
  if (type) return TYPES[type];
  return (
    RELATIONS[relation] ?? RELATIONS[relation.replace(/:.*/, '')] ?? ['goes with', 'Another kind of link.']
  );
}
