import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';

/** The program that `variable` names, or else the first of `names` on the PATH. */
export function findProgram(variable, ...names) {
  const found =
    process.env[variable] ??
    names
      .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
      .find(existsSync);
  if (!found) throw new Error(`install ${names[0]}, or set ${variable} to its path`);
  return found;
}

export const launchChromium = () =>
  chromium.launch({ executablePath: findProgram('CHROMIUM', 'chromium'), args: ['--disable-quic'] });

/** Opens a page in a new context. `problems` collects uncaught errors and requests to any other origin. */
export async function openPage(browser, url, options) {
  const page = await (await browser.newContext(options)).newPage();
  const problems = [];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'console',
    (message) => /Content.Security.Policy/.test(message.text()) && problems.push(message.text()),
  );
  page.on(
    'request',
    (request) => new URL(request.url()).origin !== new URL(url).origin && problems.push(request.url()),
  );
  await page.goto(url);
  return { page, problems };
}
