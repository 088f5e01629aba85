import * as core from '@colyseus/core'
import * as schema from '@colyseus/schema'
import * as sdk from '@colyseus/sdk'
import * as transport from '@colyseus/ws-transport'

export default { '@colyseus/core': core, '@colyseus/schema': schema, '@colyseus/sdk': sdk, '@colyseus/ws-transport': transport }
