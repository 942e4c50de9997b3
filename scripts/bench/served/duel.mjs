// A pull agent for the benchmarks. It calls by `node:http`, since `fetch` takes longer than the arena.

import { once } from "node:events";
import { Agent, request } from "node:http";

const agent = new Agent({ keepAlive: true });

/** A POST if there is a body. Gives the text of a reply whose status is 200. */
export async function call(url, body, bearer) {
  const headers = bearer ? { authorization: `Bearer ${bearer}` } : {};
  const sent = request(url, { method: body ? "POST" : "GET", agent, headers }).end(JSON.stringify(body));
  const [response] = await once(sent, "response");
  const text = Buffer.concat(await response.toArray()).toString();
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}: ${text}`);
  return text;
}

export async function pullAgent(arena, name) {
  const { agent_id, key } = await arena.api("/agents", { kind: "pull", name });
  const duel = async (body) => {
    const reply = JSON.parse(await call(`${arena.url}/api/ai`, { agent_id, key, ...body }));
    if (!reply.ok) throw new Error(JSON.stringify(reply));
    return reply;
  };
  return {
    duel,
    /** A self-play room's keys, away first. */
    async openRoom(game) {
      return (await duel({ action: "create", game })).keys.map((grant) => grant.key).reverse();
    },
    anyAct(key, { allowed_actions, situation: { turns_list = [] } }) {
      const move = turns_list[Math.floor(Math.random() * turns_list.length)];
      return duel({ action: "act", key, op: allowed_actions[0], move });
    },
  };
}
