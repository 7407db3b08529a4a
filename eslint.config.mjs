import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['target', 'test-results', '.scratch', 'client-sdk/dist', 'client-sdk/src/broker/gen'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      // Playwright reads a fixture's dependencies from its first parameter's pattern, used or not.
      'no-empty-pattern': ['error', { allowObjectPatternsAsParameters: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  { files: ['client-sdk/entry/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['**/*.jsx'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ['client-sdk/src/**'], rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' } },
);
