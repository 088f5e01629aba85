'use strict'

// Opens a page in Chromium and prints what it leaves in window.played. Arguments: the browser's path and the URL.
const { chromium } = require('playwright-core')

async function visit (executablePath, url) {
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'] })
  try {
    const page = await browser.newPage()
    await page.goto(url)
    console.log(JSON.stringify(await (await page.waitForFunction('window.played')).jsonValue()))
  } finally {
    await browser.close()
  }
}
visit(...process.argv.slice(2))
process.stdin.on('end', () => process.exit(1)).resume().unref()
