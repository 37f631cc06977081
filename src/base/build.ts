declare const BUILD_ID: string | undefined

/** `<version>+<time of the build>`, set by the bundler. */
export const BUILD: string = typeof BUILD_ID === 'string' ? BUILD_ID : '0.0.0+0'

export const isNewer = (build: string, than: string): boolean =>
  build !== than && build.localeCompare(than, 'en', { numeric: true }) > 0
