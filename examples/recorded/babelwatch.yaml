# Real replies of a very small model, with and without a system prompt. README.md says how they were recorded.
responses: [replies.jsonl]
