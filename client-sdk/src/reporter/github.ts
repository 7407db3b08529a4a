/** The pull request's comments: one for each red matrix job, updated in place. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { FullConfig } from '@playwright/test/reporter';
import { pullRequest } from '../run/ci.js';
import { currentRun } from '../run/identity.js';
import { cut } from '../util/text.js';
import { isOutdatedBy, matrixJobOf, mayOverwrite, stampIn, written, type JobResult } from './matrix-jobs.js';

const REQUEST_MS = 15_000;
/** Long enough for a matrix job that read the comments at the same time to have written. */
const SETTLE_MS = 1500;
const STRANGERS = ['NONE', 'CONTRIBUTOR', 'FIRST_TIMER', 'FIRST_TIME_CONTRIBUTOR'];
const MAX_JOB_NAME = 200;
const [PER_PAGE, MAX_PAGES] = [100, 30];

interface Comment {
  id: number;
  body?: string;
  user?: { type?: string } | null;
  author_association?: string;
}

async function request<T>(method: string, path: string, body?: object): Promise<T> {
  const { GITHUB_API_URL = 'https://api.github.com', GITHUB_REPOSITORY, GITHUB_TOKEN } = process.env;
  if (!GITHUB_TOKEN || /[^!-~]/.test(GITHUB_TOKEN))
    throw new Error('the comment needs GITHUB_TOKEN in the environment');
  const response = await fetch(`${GITHUB_API_URL}/repos/${GITHUB_REPOSITORY}/issues/${path}`, {
    method,
    headers: {
      authorization: `Bearer ${GITHUB_TOKEN}`,
      accept: 'application/vnd.github+json',
      'content-type': 'application/json',
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(REQUEST_MS),
  });
  if (!response.ok)
    throw new Error(`GitHub answered the comment with ${response.status}; the job needs \`pull-requests: write\``);
  return (await response.json()) as T;
}

/** Anyone can write the marker, and with a stamp from the future would silence every run. */
function isStrangers({ user, author_association: association = '' }: Comment): boolean {
  return user?.type === 'User' && STRANGERS.includes(association);
}

async function marked(number: number, marker: string): Promise<Comment[]> {
  const found: Comment[] = [];
  for (let page = 1; page <= MAX_PAGES; page++) {
    const comments = await request<Comment[]>('GET', `${number}/comments?per_page=${PER_PAGE}&page=${page}`);
    found.push(...comments.filter((comment) => comment.body?.startsWith(marker) && !isStrangers(comment)));
    if (comments.length < PER_PAGE) break;
  }
  return found;
}

/** So that a green comment is not read as speaking for other matrix jobs. */
function signature(results: JobResult[]): string {
  const { job, try: tryNumber } = currentRun();
  const code = (text: string): string => `\`${cut(text.replace(/[`\p{Cc}]/gu, ' '), MAX_JOB_NAME)}\``;
  const projects = [...new Set(results.map((result) => result.project))].filter(Boolean).join(', ');
  const facts = [
    job && `job ${code(job)}`,
    projects && `projects ${code(projects)}`,
    tryNumber > 1 && `try ${tryNumber}`,
  ];
  return facts.some(Boolean) ? `\nFrom ${facts.filter(Boolean).join(', ')}.\n` : '';
}

/** A green matrix job starts no comment, but clears those that it has made untrue. Shards that report by themselves each keep their own. */
export async function comment(markdown: string, results: JobResult[], { shard, projects }: FullConfig): Promise<void> {
  const { number } = pullRequest();
  if (!number) return;
  const { GITHUB_WORKFLOW = '', GITHUB_RUN_ID } = process.env;
  const run = currentRun();
  const names = projects.map((project) => project.name);
  const job = { job: [GITHUB_WORKFLOW, run.job], id: GITHUB_RUN_ID || run.id, try: run.try };
  const matrixJob = matrixJobOf(job, results, names);
  const marker = `<!-- decision-broker verdicts${shard ? ` ${shard.current}` : ''} -->`;
  const stamp = written(matrixJob.stamp);
  const body = `${marker}\n${stamp}\n${markdown}${signature(results)}`;

  const comments = (await marked(number, marker)).map(({ id, body = '' }) => ({ id, stamp: stampIn(body) }));
  if (comments.some((other) => isOutdatedBy(other.stamp, matrixJob))) return;
  const open = comments.filter((other) => mayOverwrite(other.stamp, matrixJob));
  if (!matrixJob.stamp.failures) {
    for (const { id } of open) await request('PATCH', `comments/${id}`, { body });
    return;
  }
  const own = open.find((other) => other.stamp?.failures === matrixJob.stamp.failures) ?? open[0];
  if (own) {
    await request('PATCH', `comments/${own.id}`, { body });
    // GitHub has no conditional write, so another matrix job may have taken the same comment.
    await sleep(SETTLE_MS);
    const now = (await marked(number, marker)).map(({ body = '' }) => body);
    if (now.some((other) => other.includes(stamp) || isOutdatedBy(stampIn(other), matrixJob))) return;
  }
  await request('POST', `${number}/comments`, { body });
}
