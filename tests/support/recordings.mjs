/** Takes down an attempt's messages, and keeps them under tests/recorded/ for the engine's tests. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { create, toBinary } from '@bufbuild/protobuf';
import {
  ActionSchema,
  BrokerClient,
  ObservationSchema,
  StartSchema,
  Verb,
  VerificationSchema,
} from '@decision-broker/playwright/client';
import { ROOT } from './broker.mjs';

const FOLDER = join(ROOT, 'tests/recorded');
export const IS_RECORDING = process.env.RECORD_PAGES === '1';
export const CURE = 'run `make record-pages`';

/**
 * Runs one attempt, and returns its result with the messages of both directions, in order.
 * @template T
 * @param {() => Promise<T>} run
 * @returns {Promise<{ result: T, messages: { case: string, value: any }[] }>}
 */
export async function listenTo(run) {
  const [messages, { attempt }] = [[], BrokerClient.prototype];
  BrokerClient.prototype.attempt = function () {
    const stream = attempt.call(this);
    const [write, push] = [stream.write.bind(stream), stream.push.bind(stream)];
    stream.write = (request) => (messages.push(request.message), write(request));
    stream.push = (response) => (response && messages.push(response.message), push(response));
    return stream;
  };
  try {
    return { result: await run(), messages };
  } finally {
    BrokerClient.prototype.attempt = attempt;
  }
}

const encode = (schema, value) => Buffer.from(toBinary(schema, create(schema, value))).toString('base64');

/**
 * The messages without what differs between machines and runs: the test, the run, and how often a page that stood still
 * was looked at.
 * @param {{ case: string, value: any }[]} messages
 */
export function passOf(messages) {
  const pass = { start: '', steps: [], verification: '' };
  let observations = [];
  for (const { case: kind, value } of messages) {
    if (kind === 'start') pass.start = encode(StartSchema, { ...value, test: undefined, run: undefined });
    if (kind === 'verification') pass.verification = encode(VerificationSchema, value);
    if (kind === 'observation') {
      const seen = encode(ObservationSchema, { ...value, afterDecision: 0 });
      if (seen !== observations.at(-1)) observations.push(seen);
    }
    if (kind === 'decision' && value.action.verb !== Verb.LOOK_AGAIN) {
      pass.steps.push({ observations, description: value.description, action: encode(ActionSchema, value.action) });
      observations = [];
    }
  }
  return pass;
}

/** @param {string} title */
export const nameOf = (title) => title.toLowerCase().match(/\w+/g).join('-');

/**
 * Differs whenever the page's definition does.
 * @param {object} page
 */
export function digestOf(page) {
  const text = JSON.stringify(page, (_, value) => (value instanceof RegExp ? String(value) : value));
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

/**
 * @param {string} spec
 * @param {string} name
 * @param {object} recording
 */
export function writeRecording(spec, name, recording) {
  mkdirSync(join(FOLDER, spec), { recursive: true });
  writeFileSync(join(FOLDER, spec, `${name}.json`), `${JSON.stringify(recording, null, 1)}\n`);
}

/**
 * @param {string} spec
 * @param {string} name
 */
export function readRecording(spec, name) {
  const file = join(FOLDER, spec, `${name}.json`);
  if (!existsSync(file)) throw new Error(`${spec}/${name} has no recording: ${CURE}`);
  return JSON.parse(readFileSync(file, 'utf8'));
}

/**
 * The names of the pages that have a file in the spec's folder.
 * @param {string} spec
 */
export function recordedNames(spec) {
  const files = existsSync(join(FOLDER, spec)) ? readdirSync(join(FOLDER, spec)) : [];
  return [...new Set(files.map((file) => file.split('.')[0]))].sort();
}

/** The folders for which no spec has pages. */
export function strayFolders() {
  const hasPages = (spec) => {
    const file = join(ROOT, `tests/e2e/${spec}.spec.mjs`);
    return existsSync(file) && readFileSync(file, 'utf8').includes(`testPages('${spec}'`);
  };
  const folders = readdirSync(FOLDER, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name }) => name).filter((spec) => !hasPages(spec));
}
