import { tasks } from '../../real/apps/swagger-ui/tasks.mjs';
import { brokenName, disabled, duplicated, fromTask, removedBesideLookAlike, removedRow } from './kinds.mjs';

export default {
  'api-500': ['finds a book', fromTask(tasks['find a book by id'], 'the API answers 500')],
  'write-lost': ['adds a book', fromTask(tasks['add a book'], 'the write is lost')],
  'genre-dropped': ['adds a book', fromTask(tasks['add a book'], 'the genre is dropped')],
  'wrong-header': [
    'lists the orders for staff',
    fromTask(tasks['authorise and list the orders'], 'the key goes in the wrong header'),
  ],
  'execute-unseen': [
    'removes a book after looking it up',
    fromTask(tasks['remove a book beside another open operation'], 'its Execute button is gone'),
  ],
  'execute-removed': ['removes a book after looking it up', removedBesideLookAlike('.opblock-delete .execute')],
  'logout-removed': ['forgets a staff key', removedBesideLookAlike(['.modal-ux button', 'Logout'])],
  'operation-removed': ['finds a book', removedRow('#operations-books-get_books__id_')],
  'schema-removed': ['expands a schema', removedRow('#model-Order')],
  'filter-disabled': ['filters by tag', disabled('.operation-filter-input')],
  'authorize-untranslated': ['accepts a staff key', brokenName('.modal-ux .authorize', 'Authorize', 'auth.submit')],
  'try-out-twice': ['shows the address that was called', duplicated('.try-out__btn')],
};
