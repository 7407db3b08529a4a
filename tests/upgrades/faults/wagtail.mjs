import tasks from '../../real/apps/wagtail/page-tasks.mjs';
import { brokenName, covered, fromTask, removedBesideLookAlike, removedRow, wrongPage } from './kinds.mjs';

export default {
  'search-500': ['searches for a page', fromTask(tasks['search for a page'], 'the search answers 500')],
  'publish-unseen': ['publishes a page', fromTask(tasks['publish an article'], 'only Save and Submit are left')],
  'publish-removed': ['publishes a page', removedBesideLookAlike('[name=action-publish]')],
  'edit-removed': ['edits a page from the listing', removedBesideLookAlike('.actions a[href$="/pages/7/edit/"]')],
  'page-removed': ['selects a page', removedRow(['.listing tr', 'Lighthouse reopens'])],
  'form-covered': ['adds an advert', covered('#id_text')],
  'add-user-undefined': ['adds a user', brokenName('.actionbutton a', 'Add a user', 'undefined')],
  'add-misdirected': ['starts to add a document', wrongPage('.actionbutton a', '/admin/images/multiple/add/')],
};
