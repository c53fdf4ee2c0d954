/** The address of the bundled `en-mini` model, in a form that bundlers follow. Pass it to `load`. */
const url: URL = new URL('../models/en-mini.kenning', import.meta.url);

export default url;
