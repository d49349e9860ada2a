"""Reading users' files: any table, recorded replies and suites of prompts."""
