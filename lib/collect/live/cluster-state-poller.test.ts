import { expect, test } from "vitest";
import { buildRequestCount } from "../../../test/api-load";
import { FakeCluster } from "../../../test/fake-cluster";
import { ClusterStatePoller } from "./cluster-state-poller";
import { CollectionScope } from "./settings";

/** Serves one object per page. `lists` maps a plural to its objects or an HTTP status, which defaults to 403. */
async function createPoller(lists: Record<string, object[] | number>, namespaces: string[] = []) {
  const cluster = await FakeCluster.start();
  cluster.intercept = ({ pathname, searchParams }, response) => {
    const list = lists[pathname.split("/").at(-1)!] ?? 403;
    if (typeof list === "number") return !!response.writeHead(list).end("{}");
    const index = Number(searchParams.get("continue"));
    const metadata = index + 1 < list.length ? { continue: String(index + 1) } : {};
    return !!response.end(JSON.stringify({ metadata, items: list.slice(index, index + 1) }));
  };
  const scope = CollectionScope.parse({ namespaces });
  const poller = new ClusterStatePoller(cluster.createClient(), scope, new AbortController().signal);
  const pollPaths = async (now: number) => {
    await poller.pollState(now);
    return cluster.requests.splice(0).map(({ pathname }) => pathname);
  };
  return { poller, pollPaths };
}

const createObjects = (...names: unknown[]) => names.map((name) => ({ metadata: { name } }));

test("reads every page, skips a malformed object, and keeps only the namespaces of the scope", async () => {
  const lists = { nodes: createObjects("b", 7, "a"), namespaces: createObjects("bank", "shop") };
  const { poller } = await createPoller(lists, ["shop"]);
  await poller.pollState(0);
  expect(poller.state).toMatchObject({
    nodes: [{ name: "a" }, { name: "b" }],
    namespaces: [{ name: "shop" }],
  });
});

test("retries a forbidden list after 10 minutes, and requests a missing API once for all namespaces", async () => {
  const { pollPaths } = await createPoller({ services: [], subscriptions: 404 }, ["bank", "shop"]);
  const firstPaths = await pollPaths(0);
  expect(firstPaths.filter((path) => path.endsWith("/subscriptions"))).toHaveLength(1);
  expect(await pollPaths(599_000)).toEqual([
    "/api/v1/namespaces/bank/services",
    "/api/v1/namespaces/shop/services",
  ]);
  expect(await pollPaths(600_000)).toEqual(firstPaths);
});

test.each([
  ["are listed", [], false],
  ["are forbidden", 403, true],
])("lists Endpoints only as a fallback: EndpointSlices %s", async (_name, endpointslices, expected) => {
  const { pollPaths } = await createPoller({ endpointslices });
  expect((await pollPaths(0)).includes("/api/v1/endpoints")).toBe(expected);
});

test("an unavailable API server ends the poll, and leaves no outdated state", async () => {
  const lists: Record<string, object[] | number> = { nodes: createObjects("a") };
  const { poller, pollPaths } = await createPoller(lists);
  await pollPaths(0);
  lists.nodes = 503;
  expect(await pollPaths(600_000)).toEqual(["/api/v1/nodes"]);
  expect(poller.state.nodes).toEqual([]);
});

test("lists APIRequestCount objects every 5 minutes, and only for the whole cluster", async () => {
  const lists = { apirequestcounts: [buildRequestCount("pods.v1", { 11: 7 })] };
  const path = "/apis/apiserver.openshift.io/v1/apirequestcounts";
  const { poller, pollPaths } = await createPoller(lists);
  expect(await pollPaths(0)).toContain(path);
  expect(await pollPaths(299_000)).not.toContain(path);
  expect(poller.state.apiRequestCounts).toMatchObject([
    { api: "pods.v1", clients: [{ countsByHour: { 11: 7 } }] },
  ]);
  expect(await pollPaths(300_000)).toContain(path);
  expect(await (await createPoller(lists, ["shop"])).pollPaths(0)).not.toContain(path);
});
