apiVersion: v2
name: kubehush
description: Finds what floods Kubernetes and OpenShift events and logs, why, and how to stop it
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
