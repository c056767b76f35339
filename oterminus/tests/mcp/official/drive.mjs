// Takes the official TypeScript client through a whole change, on the revision 2025-11-25.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const NAME = 'typescript-check';
const REPLACE = 'replace notes.txt --text colour --with color';

const home = mkdtempSync(join(tmpdir(), 'oterminus-'));
const project = join(home, 'project');
const notes = join(project, 'notes.txt');
mkdirSync(project);
writeFileSync(notes, 'one colour\n');

// The person says no to the first question, and yes to the rest.
const questions = [];
const client = new Client({ name: NAME, version: '1' }, { capabilities: { elicitation: { form: {} } } });
client.setRequestHandler('elicitation/create', async ({ params }) =>
  questions.push(params.message) === 1 ? { action: 'decline' } : { action: 'accept', content: { confirm: true } },
);

async function call(name, outcome, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.structuredContent.outcome, outcome, result.content[0].text);
  assert.equal(result.isError, !['done', 'planned'].includes(outcome));
  return result.structuredContent;
}

try {
  const server = { command: process.argv[2], args: ['mcp'], cwd: project, env: { HOME: home } };
  await client.connect(new StdioClientTransport(server));
  assert.equal(client.getNegotiatedProtocolVersion(), '2025-11-25');
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name), ['help', 'inspect', 'plan', 'apply', 'undo']);
  assert.equal((await call('inspect', 'done', { request: 'cat notes.txt' })).stdout, 'one colour\n');
  await call('inspect', 'refused', { request: REPLACE });

  for (const [outcome, text] of [['declined', 'one colour\n'], ['done', 'one color\n']]) {
    const { handle } = await call('plan', 'planned', { request: REPLACE });
    await call('apply', outcome, { handle });
    assert.match(questions.at(-1), /\+ one color/);
    assert.equal(readFileSync(notes, 'utf8'), text);
  }

  await call('undo', 'done', {});
  assert.deepEqual([questions.length, readFileSync(notes, 'utf8')], [3, 'one colour\n']);
  const records = readFileSync(join(home, '.oterminus', 'audit.jsonl'), 'utf8').trimEnd().split('\n');
  assert.deepEqual(new Set(records.map((record) => JSON.parse(record).client)), new Set([NAME]));
} finally {
  await client.close();
  rmSync(home, { recursive: true });
}
console.log('The TypeScript client listed, inspected, planned, confirmed, applied and undid on 2025-11-25.');
