import { DragDropContext, Draggable, Droppable } from '@hello-pangea/dnd';
import { mount } from './shared/app.jsx';
import { STYLES, useBoard } from './shared/board.mjs';

function Card({ id, index }) {
  return (
    <Draggable draggableId={id} index={index}>
      {({ innerRef, draggableProps, dragHandleProps }) => (
        <div
          ref={innerRef}
          {...draggableProps}
          {...dragHandleProps}
          style={{ ...STYLES.card, ...draggableProps.style }}
        >
          {id}
        </div>
      )}
    </Draggable>
  );
}

function Column({ id, cards }) {
  return (
    <div className="column" style={STYLES.column}>
      <h2>{id}</h2>
      <Droppable droppableId={id}>
        {({ innerRef, droppableProps, placeholder }) => (
          <div ref={innerRef} {...droppableProps} className="cards" style={STYLES.list}>
            {cards.map((card, index) => (
              <Card key={card} id={card} index={index} />
            ))}
            {placeholder}
          </div>
        )}
      </Droppable>
    </div>
  );
}

function Board() {
  const [columns, move] = useBoard();
  return (
    <DragDropContext
      onDragEnd={({ draggableId, destination: to }) => to && move(draggableId, to.droppableId, to.index)}
    >
      <div style={STYLES.board}>
        {columns.map(([id, cards]) => (
          <Column key={id} id={id} cards={cards} />
        ))}
      </div>
    </DragDropContext>
  );
}

mount({ Board });
