/** A program that reports a merge which Playwright gave up before it called any reporter. It reads the options from stdin. */
import { readFileSync } from 'node:fs';
import type { FullConfig, Suite } from '@playwright/test/reporter';
import VerdictReporter, { type ReporterOptions } from './index.js';

const reporter = new VerdictReporter(JSON.parse(readFileSync(0, 'utf8')) as ReporterOptions);
const config: Partial<FullConfig> = { rootDir: process.cwd(), projects: [] };
const suite: Partial<Suite> = { allTests: () => [] };
reporter.onBegin(config as FullConfig, suite as Suite);
reporter.onError({ message: "the shards' reports are missing or cannot be read, so tests may have failed unseen" });
void reporter.onEnd({ status: 'failed', startTime: new Date(), duration: 0 });
