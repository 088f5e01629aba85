# A GitHub workflow that runs a bot through the tap. Save it as .github/workflows/movement.yml, and set the three
# values under env. The repository variable TICKTAP_REPOSITORY names the place of ticktap's source, as OWNER/NAME.
name: movement
on: [push, pull_request]

env:
  SERVER: node server.js
  GAME: ws://127.0.0.1:3000
  BOT: node bot.js # it connects to $TICKTAP_URL, plays, and ends

jobs:
  bot:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with: { repository: "${{ vars.TICKTAP_REPOSITORY }}", path: .ticktap }
      - uses: actions/setup-go@v5
        with: { go-version-file: .ticktap/go.mod, cache-dependency-path: .ticktap/go.sum }
      - name: Install
        run: go install -C .ticktap . && npm ci

      - name: Start the server
        run: |
          sh -c "$SERVER" >server.log 2>&1 &
          address=${GAME#*://} && address=${address%%/*}
          for _ in $(seq 60); do
            (: <"/dev/tcp/${address%:*}/${address##*:}") 2>/dev/null && exit 0
            sleep 1
          done
          cat server.log && exit 1

      # For Minecraft, write 'ticktap mc HOST:PORT', and let the bot join $TICKTAP_ADDR.
      - name: Run the bot through the tap
        run: ticktap ws "$GAME" --listen 127.0.0.1:0 --duration 5m -o run.ttap -- sh -c "$BOT"

      - name: Write the test report
        if: always()
        run: mkdir -p kept && ticktap check run.ttap --format junit >kept/junit.xml

      # run.ttap has names and chat, so it isn't kept. The clip and the film have none.
      - name: Cut out the first fault
        if: failure()
        run: |
          n=$(ticktap report run.ttap | awk '!n && /^ *[0-9]+\. (warning|error) / { n = $1 + 0; print n }')
          ticktap clip run.ttap ${n:+--finding $n} -o kept/bug.ttap
          ticktap clip run.ttap ${n:+--finding $n} -o kept/bug.gif

      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: movement, path: kept }
