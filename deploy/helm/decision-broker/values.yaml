replicas: 2

image:
  # Required: ghcr.io/OWNER/REPOSITORY, where the release workflow pushes it, or your own build of deploy/Dockerfile.
  repository: ''
  tag: ''

# Existing Secrets for a private registry, such as [{ name: ghcr }].
imagePullSecrets: []

# An existing Secret, whose keys become the environment: DECISION_BROKER_STORE (postgres://…),
# DECISION_BROKER_ADMIN_TOKEN, TYPESAFE_API_KEY, an LLM's key if one is configured, and the variables
# that a webhook's url_env and secret_env name.
secretName: decision-broker

# An existing kubernetes.io/tls Secret. With one, both ports speak TLS.
tlsSecretName: ''

# An existing Secret of certificates, whose keys become files in /etc/ca. For a private authority of PostgreSQL's, end
# DECISION_BROKER_STORE with ?sslmode=verify-full&sslrootcert=/etc/ca/ca.crt.
caSecretName: ''

# How long a stopping replica takes to finish or hand over its attempts.
drainSeconds: 20

# Where people reach the web pages, for links in errors and reports.
publicUrl: ''

# Further configuration as TOML, other than [server] and [tls].
config: ''

# Further environment, such as OTEL_EXPORTER_OTLP_ENDPOINT.
env: {}

resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { memory: 2Gi }
