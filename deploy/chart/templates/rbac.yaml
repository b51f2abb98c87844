apiVersion: v1
kind: ServiceAccount
metadata: {{- include "kubehush.metadata" (list . "server") | nindent 2 }}
{{- if .Values.collect }}
{{- $name := printf "%s-%s" (include "kubehush.name" .) .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: {{ $name }} }
rules:
  - { apiGroups: [""], resources: [events, pods], verbs: [list, watch] }
  {{- if not .Values.agent.enabled }}
  - { apiGroups: [""], resources: [pods/log], verbs: [get] }
  {{- end }}
  # The cluster state that diagnosis uses as evidence.
  - { apiGroups: [""], resources: [namespaces, nodes, services], verbs: [list] }
  - { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list] }
  - apiGroups: [apps]
    resources: [controllerrevisions, daemonsets, deployments, replicasets, statefulsets]
    verbs: [list]
  - { apiGroups: [operators.coreos.com], resources: [clusterserviceversions, subscriptions], verbs: [list] }
  - { apiGroups: [config.openshift.io], resources: [clusteroperators], verbs: [list] }
  - { apiGroups: [apiserver.openshift.io], resources: [apirequestcounts], verbs: [list] }
  # OpenShift's version, and the log levels that its operators declare.
  - { apiGroups: [config.openshift.io], resources: [clusterversions], verbs: [list] }
  - apiGroups: [operator.openshift.io, imageregistry.operator.openshift.io, samples.operator.openshift.io]
    resources: ["*"]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: {{ $name }} }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects: [{ kind: ServiceAccount, name: {{ include "kubehush.name" . }}, namespace: {{ .Release.Namespace }} }]
{{- end }}
