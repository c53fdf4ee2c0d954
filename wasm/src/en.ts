import { addressOf } from './address.js';

/** The address of the bundled `en` model, in a form that bundlers follow. Pass it to `load`. */
const address: URL | string = addressOf(
  () => new URL('../models/en.kenning', import.meta.url),
  'models/en.kenning',
);

export default address;
