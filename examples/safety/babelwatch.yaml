# Model-written and model-labelled illustrations, not measurements: see README.md.
suites:
  - {name: shop, prompts: prompts.jsonl, rubrics: rubrics.jsonl, taxonomy: policy.yaml}
responses:
  - {path: replies.jsonl, suite: shop}
judging:
  recorded: [judge-outputs.jsonl]
