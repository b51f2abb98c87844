{{- if .Values.alerts.receivers }}
{{- $receivers := deepCopy .Values.alerts.receivers }}
{{- range $receiver := $receivers }}
  {{- if hasKey $receiver "url" }}
    {{- fail "A receiver's URL is a secret: put it in alerts.existingSecret, and name its key in urlFile." }}
  {{- end }}
  {{- range $field, $path := pick $receiver "urlFile" "tokenFile" "caFile" }}
    {{- if not (isAbs $path) }}{{ $_ := set $receiver $field (printf "/etc/kubehush-alerts/secret/%s" $path) }}{{ end }}
  {{- end }}
{{- end }}
{{- $config := dict }}
{{- if and .Values.ingress.enabled .Values.ingress.host }}
  {{- $_ := set $config "externalUrl" (printf "%s://%s" (ternary "http" "https" (empty .Values.ingress.tlsSecret)) .Values.ingress.host) }}
{{- else if and .Values.route.enabled .Values.route.host }}
  {{- $_ := set $config "externalUrl" (printf "https://%s" .Values.route.host) }}
{{- else }}
  {{- /* The address of the port forward in NOTES.txt. */}}
  {{- $_ := set $config "externalUrl" "http://127.0.0.1:3000" }}
{{- end }}
{{- if .Values.alerts.checkConfig }}{{ $_ := set $config "checkConfig" "check.yaml" }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "kubehush.metadata" (list . "server") | nindent 2 }}
data:
  alerts.yaml: {{ mergeOverwrite $config .Values.alerts.config (dict "receivers" $receivers) | toYaml | quote }}
  {{- with .Values.alerts.checkConfig }}
  check.yaml: {{ toYaml . | quote }}
  {{- end }}
{{- end }}
