import forms from '../../real/apps/django/form-tasks.mjs';
import lists from '../../real/apps/django/list-tasks.mjs';
import {
  brokenName,
  changedNumber,
  disabled,
  duplicated,
  failureMessage,
  fromTask,
  hidden,
  lostRole,
  removedBesideLookAlike,
  removedRow,
  wrongPage,
} from './kinds.mjs';

export default {
  'search-500': ['searches for a book', fromTask(lists['search for a book'], 'the search answers 500')],
  'edit-lost': ['edits the stock in the list', fromTask(lists['edit stock in the list'], 'the edit is lost')],
  'action-forbidden': ['marks a book as out of print', fromTask(lists['run a bulk action'], 'the action is forbidden')],
  'deletion-lost': ['deletes an order', fromTask(lists['delete an order'], 'the deletion is lost')],
  'continue-unseen': [
    'saves and keeps editing',
    fromTask(forms['rename and keep editing'], 'only the other Save buttons are left'),
  ],
  'choose-unseen': ['chooses a genre', fromTask(forms['choose a genre'], 'only "Choose all" is left')],
  'inlines-missing': ['adds a line', fromTask(forms['add an order line'], 'the script for inlines fails to load')],
  'calendar-missing': ['picks a delivery date', fromTask(forms['pick a delivery date'], 'the calendar fails to load')],
  'save-removed': ['renames a book', removedBesideLookAlike('[name=_save]')],
  'choose-all-removed': ['chooses every genre', removedBesideLookAlike('.selector-chooseall')],
  'line-delete-removed': ['removes a line', removedBesideLookAlike('#id_line_set-1-DELETE')],
  'date-picker-removed': ['picks a delivery date', removedBesideLookAlike('#calendarlink1')],
  'book-removed': ['edits the stock in the list', removedRow(['#result_list tr', 'Broken Garden'])],
  'day-removed': ['narrows the orders to a day', removedRow(['.toplinks li', 'March 5'])],
  'continue-disabled': ['saves and keeps editing', disabled('[name=_continue]')],
  'remove-hidden': ['removes a genre', hidden('.selector-remove')],
  'search-undefined': ['searches for a book', brokenName('#changelist-search [type=submit]', 'Search', 'undefined')],
  'log-out-plain': ['logs out', lostRole('#user-tools a[href$="/logout/"]')],
  'save-failed': ['renames a book', failureMessage('.messagelist li', 'was changed successfully', 'was not changed')],
  'count-wrong': ['filters the books that are out of print', changedNumber('.paginator', '11 books', '12 books')],
  'orders-misdirected': ['opens the orders from the dashboard', wrongPage('.model-order th a', '/admin/shop/genre/')],
  'add-line-twice': ['adds a line', duplicated('tr.add-row')],
};
