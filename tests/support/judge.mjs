import { BrokerClient, VerdictService } from '@decision-broker/playwright/client';

export const diffOf = (path, old, now) =>
  `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${old}\n+${now}\n`;
export const RENAME = {
  diff: diffOf('web/shop.html', '<button>Buy now</button>', '<button>Order</button>'),
  description: 'Say order',
};
export const LOGIC = { diff: diffOf('server/stock.js', 'return left > 0;', 'return left < 0;') };

export const failed = (title = 'buys', more = {}) => ({
  test: { title, file: 'shop.spec.ts', ...more },
  failed: true,
  steps: [{ action: 'click', name: 'Buy now', selector: "getByRole('button', { name: 'Buy now' })", failed: true }],
});

export function call(broker, method, request, options) {
  const client = new BrokerClient({ url: broker.url, ...options });
  return client.call(VerdictService.method[method], request).finally(() => client.close());
}
