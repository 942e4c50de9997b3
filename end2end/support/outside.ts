// An arena with the world around it: agents' servers, a model server and a NEAR chain.

/* eslint-disable no-empty-pattern -- Playwright reads the pattern for dependencies. */

import { type Hub, startHub } from "../mocks/hub.ts";
import { type Models, startModels } from "../mocks/models.ts";
import { type Near, startNear } from "../mocks/near.ts";
import { type Service, startService } from "../mocks/service.ts";
import { startExample } from "./examples.ts";
import { test as base } from "./fixtures.ts";

/** What the `broken` webhook says, which only its owner should see. */
export const TRACE = "KeyError at <b>line 7</b>";

async function lend<T extends { close(): unknown }>(
  starting: Promise<T>,
  use: (service: T) => Promise<void>,
): Promise<void> {
  const service = await starting;
  await use(service);
  await service.close();
}

export const test = base.extend<
  { hub: Hub; models: Models; near: Near },
  { webhook: Service; broken: Service }
>({
  webhook: [({}, use) => lend(startExample("node examples/webhook.mjs"), use), { scope: "worker" }],
  broken: [
    ({}, use) =>
      lend(
        startService(() => [500, TRACE]),
        use,
      ),
    { scope: "worker" },
  ],
  hub: ({}, use) => lend(startHub(), use),
  models: ({}, use) => lend(startModels(), use),
  near: ({}, use) => lend(startNear(), use),

  settings: ({ webhook, broken, models, near }, use) =>
    use({
      // Every agent that passes its check is placed against every level.
      OUTFLANK_TOP_LEVEL: "1",
      OUTFLANK_ALLOW_AGENT_HOST: [webhook, broken].map(({ url }) => new URL(url).host).join(),
      OUTFLANK_MODEL_SERVER: models.url,
      OUTFLANK_NEAR_RPC: near.url,
      OUTFLANK_NEAR_WALLET: near.url,
      OUTFLANK_NEAR_WALLET_LIST: near.manifest,
    }),
});
