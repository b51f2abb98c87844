image:
  # Required. Repository of the image built from the Containerfile.
  repository: ""
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret with three different values: `token`, `agent-token` for the agents, and `metrics-token` for the ServiceMonitor.
# If empty, the chart generates the tokens and preserves them across upgrades.
# Required with tools that only render the chart, such as Argo CD, since they cannot preserve generated tokens.
existingSecret: ""

# Collect from this cluster. If false, the server has no cluster access and analyses only uploads.
collect: true
retention: 7d
retentionMiB: 64

database:
  # A Secret with a PostgreSQL URL, to use in place of SQLite and its volume.
  existingSecret: ""
  key: url

# More than 1 requires database.existingSecret.
replicas: 1

persistence:
  size: 5Gi
  # Defaults to the cluster's default StorageClass.
  storageClass: ""

resources:
  requests: { cpu: 200m, memory: 512Mi }
  limits: { memory: 3Gi }

# fsGroup defaults to 1000. On OpenShift it defaults to the group assigned to the project.
podSecurityContext: {}
# Additional environment variables: see docs/settings.md.
env: []
# Additional volumes of the server, such as a ConfigMap with the file that KUBEHUSH_KNOWN_ISSUES names.
extraVolumes: []
extraVolumeMounts: []
hostNetwork: false
port: 3000
nodeSelector: {}
tolerations: []

agent:
  # Read logs on each node instead of through the API server. The namespace must allow hostPath volumes.
  enabled: false
  # Server URL. Defaults to the server's Service.
  server: ""
  resources:
    requests: { cpu: 50m, memory: 192Mi }
    limits: { memory: 768Mi }
  env: []
  nodeSelector: { kubernetes.io/os: linux }
  tolerations: [{ operator: Exists }]

# See docs/alerts.md. Nothing is sent without a receiver.
alerts:
  # A Secret that holds the receivers' URLs. Its keys are mounted as files in /etc/kubehush-alerts/secret.
  existingSecret: ""
  # As in the alert config file, except that `url` is refused. A relative path is a key of existingSecret:
  # - { type: slack, urlFile: slack-url }
  receivers: []
  # The other keys of the alert config file, such as `conditions`, `flood` and `resolveAfter`.
  # `externalUrl` defaults to the host of the Ingress or the Route.
  config: {}
  # The `budgets` and `allow` of a `kubehush check` config. Defaults to the default budgets.
  checkConfig: {}

ingress:
  enabled: false
  host: ""
  className: ""
  # Name of the TLS Secret. Without TLS, the token and the logs are sent in plain text.
  tlsSecret: ""
  # Most ingress controllers need annotations that raise their body size limit and timeout for uploads.
  annotations: {}

route:
  enabled: false
  host: ""

serviceMonitor:
  enabled: false
  labels: {}
