# Paths are relative to this file. `babelwatch run --dry-run` shows what a run would ask.
models:
  - name: candidate
    base_url: http://127.0.0.1:8000/v1
    model: your-model-id
    concurrency: 8
    # api_key_env: MY_KEY                # the environment variable that holds the key
    # system_prompt: Reply in the language that the user asks for.
    # temperature: 0.7                   # only the sampling settings given here are sent
    # max_tokens: 1000
    # price: {input: 0.5, output: 1.5}   # per million tokens

# A language model wrote these prompts; see starter/README.md.
suites:
  - name: starter
    prompts: starter/monolingual.csv
  - name: starter-crosslingual
    prompts: starter/crosslingual.csv
    crosslingual: [ar, de, es, fr, hi, id, it, ja, ko, pt, ru, tr, vi, zh]
