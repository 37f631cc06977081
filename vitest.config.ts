import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['src/**/*.test.ts'], setupFiles: ['src/testing/clear-env.ts'], testTimeout: 30_000 },
})
