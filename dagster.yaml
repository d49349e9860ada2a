# Keeps Dagster's runs and events in babelwatch's home ($BABELWATCH_HOME, else .babelwatch),
# so that `dagster dev` and the babelwatch command share one instance.
instance_class:
  module: babelwatch.pipelines.instance
  class: HomeInstance

telemetry:
  enabled: false

nux:
  enabled: false

# Runs take turns on a home, so more would only wait and fill the memory. The second starts up meanwhile.
concurrency:
  runs:
    max_concurrent_runs: 2

# Otherwise every event of a run is also printed on the terminal.
python_logs:
  python_log_level: INFO

run_monitoring:
  enabled: true
