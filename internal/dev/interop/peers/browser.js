'use strict'

// Opens pages in Chromium, all at once, and prints what the last leaves in window.played once all have.
// Arguments: the browser's path and the URLs.
const { chromium } = require('playwright-core')

async function visit (executablePath, ...urls) {
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'] })
  try {
    const played = await Promise.all(urls.map(async (url) => {
      const page = await browser.newPage()
      await page.goto(url)
      // Waiting with waitForFunction needs eval, which a page's policy may forbid.
      return page.evaluate(() => new Promise((resolve) => setInterval(() => globalThis.played && resolve(globalThis.played), 50)))
    }))
    console.log(JSON.stringify(played.at(-1)))
  } finally {
    await browser.close()
  }
}
visit(...process.argv.slice(2))
process.stdin.on('end', () => process.exit(1)).resume().unref()
