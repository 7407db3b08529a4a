/** One pull request comment, updated in place. */
import { pullRequest } from '../ci.js';

const REQUEST_MS = 15_000;
const [PER_PAGE, MAX_PAGES] = [100, 30];

interface Comment {
  id: number;
  body?: string;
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

/** A green run starts no comment, but clears an earlier one. Shards that report by themselves each keep their own. */
export async function comment(markdown: string, hasFailures: boolean, shard?: number): Promise<void> {
  const { number } = pullRequest();
  if (!number) return;
  const marker = `<!-- decision-broker verdicts${shard ? ` ${shard}` : ''} -->`;
  const body = `${marker}\n${markdown}`;
  for (let page = 1; page <= MAX_PAGES; page++) {
    const comments = await request<Comment[]>('GET', `${number}/comments?per_page=${PER_PAGE}&page=${page}`);
    const own = comments.find((comment) => comment.body?.startsWith(marker));
    if (own) return request('PATCH', `comments/${own.id}`, { body });
    if (comments.length < PER_PAGE) break;
  }
  if (hasFailures) await request('POST', `${number}/comments`, { body });
}
