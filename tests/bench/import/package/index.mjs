import all from './index.cjs';

export const { test, expect, defineConfig, devices, mergeTests, mergeExpects } = all;
export const { chromium, firefox, webkit, request, selectors, errors } = all;
export default test;
