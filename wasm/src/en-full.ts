/** The address of the bundled `en-full` model, in a form that bundlers follow. Pass it to `load`. */
const url: URL = new URL('../models/en-full.kenning', import.meta.url);

export default url;
