import { expect, test } from "vitest";
import { createTar } from "../../../test/archives";
import { createInput, readBundleFiles } from "../../../test/gathers";
import { readBundle } from "./read-bundle";

type File = [path: string, content: string];

const CONFIG = "cluster-scoped-resources/config.openshift.io";
const createClusterVersion = (id: string): File => [
  `${CONFIG}/clusterversions/version.yaml`,
  `kind: ClusterVersion\nspec:\n  clusterID: ${id}\n`,
];
const createInfrastructure = (name: string): File => [
  `${CONFIG}/infrastructures/cluster.yaml`,
  `kind: Infrastructure\nstatus:\n  infrastructureName: ${name}\n`,
];
const createNamespace = (uid: string, name = "kube-system"): File => [
  `namespaces/${name}/${name}.yaml`,
  `apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${name}\n  uid: ${uid}\n`,
];
const createNamespaceList = (uid: string): File => [
  "cluster-resources/namespaces.json",
  JSON.stringify([{ metadata: { name: "kube-system", uid }, spec: { finalizers: ["kubernetes"] } }]),
];
const addRoot = (root: string, files: File[]) =>
  files.map(([path, content]): File => [`${root}/${path}`, content]);

const getDifferingField = (reading: Promise<unknown>) =>
  reading.then(
    () => undefined,
    (error) => (error.code === "multiple-clusters" ? error.values.field : Promise.reject(error)),
  );

test.each<[string, File[], File[], string | undefined]>([
  ["different cluster ids", [createClusterVersion("a")], [createClusterVersion("b")], "clusterID"],
  [
    "different infrastructure names",
    [createInfrastructure("a")],
    [createInfrastructure("b")],
    "infrastructureName",
  ],
  ["different kube-system uids", [createNamespace("a")], [createNamespace("b")], "kube-system uid"],
  ["a gather and a support bundle", [createNamespace("a")], [createNamespaceList("b")], "kube-system uid"],
  [
    "a cloned cluster",
    [createClusterVersion("a"), createNamespace("x")],
    [createClusterVersion("b"), createNamespace("x")],
    "clusterID",
  ],
  [
    "the same cluster",
    [createClusterVersion("a"), createNamespace("x")],
    [createClusterVersion("a")],
    undefined,
  ],
  ["no common field", [createClusterVersion("a")], [createNamespace("b")], undefined],
  ["a recreated namespace", [createNamespace("a", "shop")], [createNamespace("b", "shop")], undefined],
])("two bundles with %s", async (_, first, second, expected) => {
  const asInputs = readBundle([createInput(first), createInput(second)], { threads: 1 });
  expect(await getDifferingField(asInputs)).toBe(expected);
  const asDirectories = readBundleFiles([...addRoot("monday", first), ...addRoot("tuesday", second)]);
  expect(await getDifferingField(asDirectories)).toBe(expected);
  const asUpload = readBundleFiles([
    ["monday.tar", await createTar(new Map(first))],
    ["tuesday.tar", await createTar(new Map(second))],
  ]);
  expect(await getDifferingField(asUpload)).toBe(expected);
});

test("a hosted cluster inside the gather of its management cluster is part of that bundle", async () => {
  const files = [createClusterVersion("a"), ...addRoot("hostedcluster-shop", [createClusterVersion("b")])];
  expect(await getDifferingField(readBundleFiles(addRoot("gather", files)))).toBeUndefined();
});
