# The recorded and the safety example in one run. Each folder's README.md says how its files were made:
# the smollm2 replies are real, and the demo replies and verdicts are model-written, model-labelled illustrations.
suites:
  - {name: shop, prompts: safety/prompts.jsonl, rubrics: safety/rubrics.jsonl, taxonomy: safety/policy.yaml}
responses:
  - recorded/replies.jsonl
  - {path: safety/replies.jsonl, suite: shop}
judging:
  recorded: [safety/judge-outputs.jsonl]
