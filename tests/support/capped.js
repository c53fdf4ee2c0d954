// Runs a process under caps on memory and time. They are several times what each job needs, so that only a
// hang, or a cost that grows faster than its input, meets them.
import assert from 'node:assert/strict';

import { attempt, program, root } from './paths.js';

function capped(command, args, { megabytes, seconds = 60, ...options }) {
  const script = `ulimit -d ${1024 * megabytes} -t ${seconds}; exec "$@"`;
  return attempt('bash', ['-c', script, 'bash', command, ...args], options);
}

/** Runs the program. With no `refusal` it must succeed, and otherwise exit with a message that matches. */
export function cappedKenning(args, { refusal, megabytes = 500, ...options } = {}) {
  const threads = args[0] === 'info' ? [] : ['--threads', '2'];
  const { status, signal, stdout, stderr } = capped(program, [...args, ...threads], {
    megabytes,
    ...options,
  });
  assert.deepEqual([status, signal], [refusal ? 1 : 0, null], `${args.join(' ')}: ${stderr.slice(0, 300)}`);
  if (refusal) assert.match(stderr, refusal);
  return (stdout ?? '') + stderr;
}

/** Runs `check({ assert, load, model })` in a Node of its own. It cannot use variables from outside itself. */
export function cappedNode(check, { model = 'models/en.kenning', megabytes = 1000, ...options } = {}) {
  const script = `
    import assert from 'node:assert/strict';
    import { load } from 'kenning';
    await (${check})({ assert, load, model: await load(${JSON.stringify(model)}) });`;
  const { status, signal, stderr } = capped('node', ['--input-type=module', '-e', script], {
    megabytes,
    cwd: root,
    ...options,
  });
  assert.deepEqual([status, signal], [0, null], stderr.slice(-2000));
}
