import { addressOf } from './address.js';

/** The address of the bundled `en-full` model, in a form that bundlers follow. Pass it to `load`. */
const address: URL | string = addressOf(
  () => new URL('../models/en-full.kenning', import.meta.url),
  'models/en-full.kenning',
);

export default address;
