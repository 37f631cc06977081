import { defineConfig } from 'vitest/config'

export default defineConfig({
  // A daemon that runs inside a test must not look outdated to the built CLI.
  define: { BUILD_ID: JSON.stringify('999.0.0+0') },
  test: { include: ['src/**/*.test.ts'], setupFiles: ['src/testing/clear-env.ts'], testTimeout: 60_000 },
})
