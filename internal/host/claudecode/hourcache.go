package claudecode

// HourCacheStep tells a user how to have the prompt cache kept for an hour.
const HourCacheStep = `add "promptCacheTtl": "1h" to Claude Code's settings.json`
