import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { useEffect, useRef, useState } from 'react';
import { mount, useSave } from './shared/app.jsx';
import { PRODUCTS } from './shared/data.mjs';

ModuleRegistry.registerModules([AllCommunityModule]);

const PRICE = { field: 'price', valueFormatter: ({ value }) => `$${value.toFixed(2)}` };

/** The grid keeps its own state, so it takes its options once. */
function Grid(options) {
  const element = useRef();
  useEffect(() => {
    const grid = createGrid(element.current, options);
    return () => grid.destroy();
  }, []);
  return <div ref={element} style={{ height: 480, width: 860 }} />;
}

function Stock() {
  const save = useSave();
  return (
    <Grid
      rowData={PRODUCTS}
      columnDefs={[{ field: 'product' }, PRICE, { field: 'stock', editable: true }]}
      onCellValueChanged={({ data: { product, stock } }) => save('stock', { product, stock })}
    />
  );
}

function Catalogue() {
  const save = useSave();
  const [products, setProducts] = useState([]);
  return (
    <>
      <p>
        <button disabled={products.length === 0} onClick={() => save('archive', { products })}>
          Archive selected
        </button>
      </p>
      <Grid
        rowData={PRODUCTS}
        columnDefs={[{ field: 'product' }, PRICE, { field: 'stock' }]}
        rowSelection={{ mode: 'multiRow', checkboxes: false, headerCheckbox: false, enableClickSelection: true }}
        onSelectionChanged={({ api }) =>
          setProducts(
            api
              .getSelectedRows()
              .map((row) => row.product)
              .sort(),
          )
        }
      />
    </>
  );
}

function Shipments() {
  const save = useSave();
  const [shown, setShown] = useState();
  const rows = PRODUCTS.slice(0, 3).flatMap(({ product }) =>
    ['Oslo', 'Lisbon', 'Gdansk'].map((warehouse) => ({ product, warehouse, status: 'Packed' })),
  );
  function removeButton({ api, data }) {
    const button = Object.assign(document.createElement('button'), { textContent: 'Remove' });
    button.addEventListener('click', async () => {
      if (await save('removal', { product: data.product, warehouse: data.warehouse }))
        api.applyTransaction({ remove: [data] });
    });
    return button;
  }
  return (
    <>
      <Grid
        rowData={rows}
        columnDefs={[
          { field: 'product' },
          { field: 'warehouse' },
          { field: 'status' },
          { headerName: 'Actions', cellRenderer: removeButton },
        ]}
        onCellClicked={({ data, colDef }) => colDef.field && setShown(data)}
      />
      {shown && <p>{`${shown.product} leaves ${shown.warehouse} tomorrow.`}</p>}
    </>
  );
}

mount({ Stock, Catalogue, Shipments });
