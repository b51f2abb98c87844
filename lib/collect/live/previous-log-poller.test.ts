import { expect, test } from "vitest";
import { FakeCluster } from "../../../test/fake-cluster";
import { POD_OBJECT } from "../../../test/samples";
import { parsePod } from "../../parse/kubernetes/pod";
import { PreviousLogPoller } from "./previous-log-poller";

test("fetches a tail once per restart, keeps it if the log is gone, and drops it with the pod", async () => {
  const cluster = await FakeCluster.start();
  let log = "2025-03-04T11:00:00Z no database\n";
  cluster.intercept = (_url, response) => !!response.end(log);
  const target = {
    key: "uid/app",
    namespace: "shop",
    pod: "api",
    container: "app",
    running: true,
    restarts: 0,
  };
  const pods = [{ pod: parsePod(POD_OBJECT), targets: [target] }];
  const poller = new PreviousLogPoller(cluster.createClient(), () => pods, new AbortController().signal);
  const pollAfter = async (restarts: number) => {
    target.restarts = restarts;
    await poller.pollTails(0);
    return [cluster.requests.length, ...poller.tails.flatMap(({ lines }) => lines)];
  };

  expect(await pollAfter(0)).toEqual([0]);
  expect(await pollAfter(1)).toEqual([1, "no database"]);
  expect(await pollAfter(1)).toEqual([1, "no database"]);
  log = "unable to retrieve container logs for containerd://ab12";
  expect(await pollAfter(2)).toEqual([2, "no database"]);
  pods.pop();
  expect(await pollAfter(2)).toEqual([2]);
});
