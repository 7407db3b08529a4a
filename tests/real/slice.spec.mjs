/** The slice of `make bench-real` that `make test` runs, on Django's admin. Here a miss is a failure. */
import { expect } from '@playwright/test';
import { series } from '../support/series.mjs';
import django from './apps/django/index.mjs';
import { judgeFor, keyless, pursue, runExport } from './passes.mjs';
import { test } from './world.mjs';

const edition = { app: django, age: 'new', version: django.versions.new };

const SLICE = [
  { title: 'search for a book', fault: 'the search answers 500', says: /answered GET \S+ with 500/ },
  { title: 'edit stock in the list', fault: 'the edit is lost', says: /`verify` failed/ },
  { title: 'delete an order', fault: 'the deletion is lost', says: /`verify` failed/ },
];

for (const { title, fault, says } of SLICE) {
  const task = django.tasks[title];

  series(`Django: ${title}`, (shared) => {
    test.beforeEach(() => {
      shared.jev.judge = judgeFor(task, edition);
    });

    test('passes cold', async ({ enter, intent }) => {
      const result = await pursue(task, await enter(edition, task), intent);
      expect(result.modelCalls).toBeGreaterThan(0);
    });

    test('replays with other values, and needs no heal', async ({ enter, intent }) => {
      const result = await pursue(task, await enter(edition, task, { run: 1 }), intent);
      expect(result.healed).toEqual([]);
    });

    test('then replays them for free', async ({ enter, intent }) => {
      const result = await pursue(task, await enter(edition, task, { run: 1 }), intent);
      expect(result).toMatchObject({ modelCalls: 0, healed: [] });
    });

    test('passes as exported code', async ({ enter }) => {
      await runExport(task, await enter(edition, task, { run: 1 }), shared.broker);
    });

    test('passes with no key, given explicit instructions', async ({ enter, intent }) => {
      const result = await keyless(task, await enter(edition, task), intent, task.explicit);
      expect(result.steps).toBeGreaterThan(0);
    });

    test(`fails when ${fault}`, async ({ enter, intent }) => {
      const world = await enter(edition, task, { fault: task.faults[fault] });
      await expect(pursue(task, world, intent)).rejects.toThrow(says);
    });
  });
}
