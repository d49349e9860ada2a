# Keeps Dagster's runs and events in babelwatch's home ($BABELWATCH_HOME, else .babelwatch),
# so that `dagster dev` and the babelwatch command share one instance.
instance_class:
  module: babelwatch.pipelines.instance
  class: HomeInstance

telemetry:
  enabled: false
