// Seeded text for tests.

/** Mulberry32. */
export function seeded(seed) {
  const random = () => {
    let bits = (seed = (seed + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  return { random, pick: (items) => items[Math.floor(random() * items.length)] };
}

const words = (text) => text.split(' ');

const TOPICS = [
  {
    nouns: words('dog cat horse goat farm barn field meadow pony sheep cow hen'),
    verbs: words('feeds chases sees likes'),
    adjectives: words('small big furry tame wild'),
  },
  {
    nouns: words('boat ship harbor sail anchor house dock river sailor mast oar deck'),
    verbs: words('builds steers paints repairs'),
    adjectives: words('wooden wet salty swift old'),
  },
];

/** Paragraphs that each keep to one of two topics, so that a model trained on them must tell the topics apart. */
export function topicCorpus(paragraphs, seed = 1) {
  const { pick, random } = seeded(seed);
  return Array.from({ length: paragraphs }, () => {
    const { nouns, verbs, adjectives } = pick(TOPICS);
    const phrase = () => `${pick(random() < 0.6 ? adjectives : nouns)} ${pick(nouns)}`;
    return Array.from({ length: 3 }, () => `The ${phrase()} ${pick(verbs)} a ${phrase()}.`).join(' ') + '\n';
  }).join('');
}

const COMMON = words(
  'water light book order price window travel garden music market system paper report change answer open quick green heavy early clean drive write find keep turn make bought children running better',
);
const FUNCTION = words("the a of in on off not no to with my and 's is was");
const ODD = [
  'Café',
  'naïve',
  'XJ-900',
  '3.14',
  '1,000',
  'wi-fi',
  'snake_case',
  'pasword',
  'resturant',
  'colour',
  '東京',
  'привет',
  '🙂',
  '“quoted”',
  '…',
  '?!',
  ',',
  '.',
  '(',
  'don’t',
  'a@b.org',
  '½',
  'ＷＩＤＥ',
];

/** Mostly plain phrases, with function words, marks, other scripts and typos among them. */
export function mixedTexts(count, seed = 1, longest = 6) {
  const { pick, random } = seeded(seed);
  const word = () => {
    const roll = random();
    return pick(roll < 0.7 ? COMMON : roll < 0.9 ? FUNCTION : ODD);
  };
  return Array.from({ length: count }, () =>
    [pick(COMMON), ...Array.from({ length: Math.floor(random() * longest) }, word)].join(' '),
  );
}

export function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}
