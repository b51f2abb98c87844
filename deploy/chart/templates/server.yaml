{{- $database := .Values.database.existingSecret }}
{{- if and (gt (int .Values.replicas) 1) (not $database) }}
{{- fail "More than one replica needs PostgreSQL: set database.existingSecret." }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "kubehush.metadata" (list . "server") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if not $database }}
  # The volume contains the SQLite database, which only one node may open at a time.
  strategy: { type: Recreate }
  {{- end }}
  selector:
    matchLabels: {{- include "kubehush.selector" (list . "server") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "kubehush.selector" (list . "server") | nindent 8 }}
      {{- if .Values.alerts.receivers }}
      # The server reads the alert config only at startup.
      annotations: { checksum/alerts: {{ include (print .Template.BasePath "/alerts.yaml") . | sha256sum | quote }} }
      {{- end }}
    spec:
      {{- include "kubehush.pod" . | nindent 6 }}
      serviceAccountName: {{ include "kubehush.name" . }}
      automountServiceAccountToken: {{ .Values.collect }}
      {{- $context := dict "runAsNonRoot" true }}
      {{- if not (include "kubehush.isOpenShift" .) }}{{ $_ := set $context "fsGroup" 1000 }}{{ end }}
      securityContext: {{ mergeOverwrite $context .Values.podSecurityContext | toJson }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      containers:
        - name: server
          {{- include "kubehush.container" . | nindent 10 }}
          args: [serve]
          env:
            - { name: KUBEHUSH_PORT, value: {{ .Values.port | quote }} }
            - { name: KUBEHUSH_COLLECT, value: {{ .Values.collect | quote }} }
            - { name: KUBEHUSH_RETENTION, value: {{ .Values.retention | quote }} }
            - { name: KUBEHUSH_RETENTION_SIZE, value: {{ .Values.retentionMiB | quote }} }
            - name: KUBEHUSH_TOKEN
              valueFrom: { secretKeyRef: { name: {{ include "kubehush.secret" . }}, key: token } }
            # An existingSecret needs this key only for the ServiceMonitor.
            - name: KUBEHUSH_METRICS_TOKEN
              valueFrom: { secretKeyRef: { name: {{ include "kubehush.secret" . }}, key: metrics-token, optional: true } }
            {{- if .Values.agent.enabled }}
            {{- include "kubehush.agentToken" . | nindent 12 }}
            {{- end }}
            {{- if $database }}
            - name: KUBEHUSH_DATABASE_URL
              valueFrom: { secretKeyRef: { name: {{ $database }}, key: {{ .Values.database.key }} } }
            {{- end }}
            {{- if .Values.alerts.receivers }}
            - { name: KUBEHUSH_ALERT_CONFIG, value: /etc/kubehush-alerts/config/alerts.yaml }
            {{- end }}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          ports: [{ name: http, containerPort: {{ .Values.port }} }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 90 }
          readinessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5 }
          # Not /healthz: a database outage must not restart the container.
          livenessProbe: { httpGet: { path: /livez, port: http }, timeoutSeconds: 10, failureThreshold: 6 }
          resources: {{ toJson .Values.resources }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            {{- if .Values.alerts.receivers }}
            - { name: alert-config, mountPath: /etc/kubehush-alerts/config, readOnly: true }
            - { name: alert-secret, mountPath: /etc/kubehush-alerts/secret, readOnly: true }
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- if .Values.alerts.receivers }}
        - { name: alert-config, configMap: { name: {{ include "kubehush.name" . }} } }
        - { name: alert-secret, secret: { secretName: {{ required "Set alerts.existingSecret to the Secret with the receivers' URLs." .Values.alerts.existingSecret | quote }} } }
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
        {{- if $database }}
        - { name: data, emptyDir: {} }
        {{- else }}
        - { name: data, persistentVolumeClaim: { claimName: {{ include "kubehush.name" . }} } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "kubehush.metadata" (list . "server") | nindent 2 }}
  # Uninstalling, or moving to PostgreSQL, must not delete the analyses.
  annotations: { helm.sh/resource-policy: keep }
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: {{ .Values.persistence.size }} } }
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ . }}
  {{- end }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "kubehush.metadata" (list . "server") | nindent 2 }}
spec:
  selector: {{- include "kubehush.selector" (list . "server") | nindent 4 }}
  ports: [{ name: http, port: {{ .Values.port }}, targetPort: http }]
