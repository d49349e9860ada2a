# Dagster on Postgres, with runs spread over Celery workers. docs/cluster.md says how to start each part.
storage:
  postgres:
    postgres_url: {env: BABELWATCH_DATABASE}

run_launcher:
  module: dagster_celery.launcher
  class: CeleryRunLauncher
  config:
    broker: {env: CELERY_BROKER_URL}
    backend: {env: CELERY_RESULT_BACKEND}

concurrency:
  runs:
    # Set this to the number of runs that your workers can do at once.
    max_concurrent_runs: 2

# A run whose worker died is done again. It asks only for the replies that are still missing.
run_retries:
  enabled: true
  max_retries: 2
  retry_on_asset_or_op_failure: false

run_monitoring:
  enabled: true
  # While a worker is down, a run may wait long for another.
  start_timeout_seconds: 3600

# A run's log is in Postgres. Its raw output stays with the worker.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

python_logs:
  python_log_level: INFO

telemetry:
  enabled: false

nux:
  enabled: false
