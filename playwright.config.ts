import { defineConfig } from './config/config.js';

export default defineConfig({ testDir: 'tests', outputDir: 'test-results/flows', demo: true });
