export const IN_PACKAGE = 'kenning/';

/**
 * A file of the package. Where modules have no address, as in a CommonJS bundle or Cloudflare's workers, it is the
 * file's name in the package, which Node can still resolve.
 */
export function addressOf(besideModule: () => URL, name: string): URL | string {
  try {
    return besideModule();
  } catch {
    return IN_PACKAGE + name;
  }
}
