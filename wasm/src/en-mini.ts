import { addressOf } from './address.js';

/** The address of the bundled `en-mini` model, in a form that bundlers follow. Pass it to `load`. */
const address: URL | string = addressOf(
  () => new URL('../models/en-mini.kenning', import.meta.url),
  'models/en-mini.kenning',
);

export default address;
