#!/usr/bin/env bash
# Runs a command against a real Kubernetes cluster, with the path of its kubeconfig in KUBEHUSH_TEST_KUBECONFIG.
# If that variable is already set, its cluster is used. It needs an admin user, and KUBEHUSH_TEST_IMAGE must be a busybox image.
# Otherwise a one-node cluster is started, which requires Linux and root. Missing dependencies are installed from Debian and conda-forge.
set -euo pipefail
[ -z "${KUBEHUSH_TEST_KUBECONFIG:-}" ] || exec "$@"

script_dir=$(cd "$(dirname "$0")" && pwd)
VERSION=1.34.3
export K8S_BIN=${K8S_BIN:-${XDG_CACHE_HOME:-$HOME/.cache}/kubehush/kubernetes-$VERSION/bin}

skip_tests() {
  printf '\n%s\n' "################################################################" \
    "# CLUSTER TESTS DID NOT RUN: $1." \
    "# Set KUBEHUSH_TEST_KUBECONFIG to run them on a test cluster." \
    "################################################################" >&2
  [ -z "${CI:-}" ]
  exit
}

[ "$(uname)" = Linux ] && [ "$(id -u)" = 0 ] || skip_tests "starting a cluster requires Linux and root"
if ! { hash containerd runc busybox ip openssl ps && [ -e /usr/lib/cni/loopback ]; } 2>/dev/null; then
  hash apt-get 2>/dev/null || skip_tests "containerd, runc, a static busybox and the CNI plugins are not installed"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq containerd runc busybox-static containernetworking-plugins iproute2 openssl procps
fi
if [ ! -x "$K8S_BIN/helm" ]; then
  hash micromamba 2>/dev/null || skip_tests "Kubernetes is not in $K8S_BIN, and there is no micromamba to install it"
  micromamba create -y -q -p "${K8S_BIN%/bin}" -c conda-forge kubernetes-{server,node,client}=$VERSION etcd kubernetes-helm
fi

export NAME=kubehush-$$ STATE=/tmp/kubehush-cluster-$$
# A small size limit and a short check interval, so that logs rotate within seconds.
export LOG_MAX_SIZE=${LOG_MAX_SIZE:-1Mi} LOG_MONITOR=${LOG_MONITOR:-3s}
export APISERVER_ARGS="--audit-policy-file=$script_dir/audit-policy.yaml --audit-log-path=$STATE/log/audit.log"
trap '"$script_dir/down.sh"' EXIT
"$script_dir/up.sh" || skip_tests "the cluster did not start on this machine"
"$script_dir/run.sh" env KUBEHUSH_TEST_KUBECONFIG="$STATE/admin.kubeconfig" "$@"
