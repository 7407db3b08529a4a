import { DndContext, useDraggable, useDroppable } from '@dnd-kit/core';
import { mount } from './shared/app.jsx';
import { STYLES, useBoard } from './shared/board.mjs';

function Card({ id }) {
  const { attributes, listeners, setNodeRef, transform: by } = useDraggable({ id });
  const transform = by ? `translate3d(${by.x}px, ${by.y}px, 0)` : undefined;
  return (
    <div ref={setNodeRef} style={{ ...STYLES.card, transform }} {...listeners} {...attributes}>
      {id}
    </div>
  );
}

function Column({ id, cards }) {
  const { setNodeRef } = useDroppable({ id });
  return (
    <div className="column" style={STYLES.column}>
      <h2>{id}</h2>
      <div ref={setNodeRef} className="cards" style={STYLES.list}>
        {cards.map((card) => (
          <Card key={card} id={card} />
        ))}
      </div>
    </div>
  );
}

function Board() {
  const [columns, move] = useBoard();
  return (
    <DndContext onDragEnd={({ active, over }) => over && move(active.id, over.id)}>
      <div style={STYLES.board}>
        {columns.map(([id, cards]) => (
          <Column key={id} id={id} cards={cards} />
        ))}
      </div>
    </DndContext>
  );
}

mount({ Board });
