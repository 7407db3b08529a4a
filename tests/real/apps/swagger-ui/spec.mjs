/** The OpenAPI description of the bookshop in `server.mjs`. */

const parameter = (place, name, schema) => ({ in: place, name, required: place === 'path', schema });
const id = parameter('path', 'id', { type: 'integer' });
const json = (name) => ({ 'application/json': { schema: { $ref: `#/components/schemas/${name}` } } });
const object = (properties) => ({ type: 'object', properties });
const operation = (tag, summary, more) => ({
  tags: [tag],
  summary,
  responses: { 200: { description: 'Done' } },
  ...more,
});

export const SPEC = {
  openapi: '3.0.3',
  info: { title: 'Bookshop', version: '1.0.0' },
  servers: [{ url: '/api' }],
  tags: [{ name: 'books' }, { name: 'orders' }, { name: 'reports' }],
  paths: {
    '/books': {
      get: operation('books', 'List books', {
        parameters: [
          parameter('query', 'genre', { type: 'string', enum: ['crime', 'history', 'poetry'] }),
          parameter('query', 'limit', { type: 'integer' }),
        ],
      }),
      post: operation('books', 'Add a book', { requestBody: { required: true, content: json('Book') } }),
    },
    '/books/{id}': {
      get: operation('books', 'Find a book', { parameters: [id] }),
      delete: operation('books', 'Remove a book', { parameters: [id] }),
    },
    '/books/{id}/blurb': {
      put: operation('books', 'Upload a blurb', {
        parameters: [id],
        requestBody: {
          content: { 'multipart/form-data': { schema: object({ file: { type: 'string', format: 'binary' } }) } },
        },
      }),
    },
    '/orders': { get: operation('orders', 'List orders', { security: [{ staffKey: [] }] }) },
    '/reports/sales': { get: operation('reports', 'Sales by month') },
  },
  components: {
    securitySchemes: { staffKey: { type: 'apiKey', in: 'header', name: 'X-Staff-Key' } },
    schemas: {
      Book: object({ title: { type: 'string' }, genre: { type: 'string' } }),
      Order: object({ customer: { type: 'string' }, deliveryNote: { type: 'string', maxLength: 140 } }),
    },
  },
};
