import { useState } from 'react';
import { useSave } from './app.jsx';

const COLUMNS = {
  Backlog: ['Write the changelog', 'Fix the login form', 'Update the logo'],
  Doing: ['Plan the launch'],
  Review: [],
  Done: [],
};

export const STYLES = {
  board: { display: 'flex', gap: 16 },
  column: { width: 220, padding: 8, background: '#ebecf0' },
  list: { minHeight: 240 },
  card: { marginBottom: 8, padding: 12, background: 'white' },
};

export function useBoard() {
  const save = useSave();
  const [columns, setColumns] = useState(COLUMNS);
  function move(card, column, index = Infinity) {
    const rest = Object.fromEntries(
      Object.entries(columns).map(([name, cards]) => [name, cards.filter((other) => other !== card)]),
    );
    setColumns({ ...rest, [column]: rest[column].toSpliced(index, 0, card) });
    save('move', { card, column });
  }
  return [Object.entries(columns), move];
}
