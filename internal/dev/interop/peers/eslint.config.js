'use strict'

const js = require('@eslint/js')
const globals = require('globals')

const inBrowser = ['**/probe.js', '**/probe-page.js']

module.exports = [
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { sourceType: 'commonjs' }
  },
  { files: inBrowser, languageOptions: { sourceType: 'script', globals: globals.browser } },
  { ignores: inBrowser, languageOptions: { globals: globals.node } },
  {
    linterOptions: { noInlineConfig: true },
    rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' }
  }
]
