// A NEAR AI hub that hosts one agent, which plays the first move that it is offered.

import { type Call, type Reply, type Service, startService } from "./service.ts";

export const HUB_AGENT = "carol.near/othello/latest";
export const HUB_TOKEN = JSON.stringify({
  account_id: "arena.near",
  public_key: "ed25519:11111111111111111111111111111111",
  signature: "bW9jaw==",
  message: "Welcome to NEAR AI",
  nonce: "1700000000000".padStart(32, "0"),
  recipient: "ai.near",
});

interface Request {
  turns_list: string[];
}

export interface Hub extends Service {
  /** What the agent has been sent, oldest first. */
  requests: Request[];
}

export async function startHub(): Promise<Hub> {
  const requests: Request[] = [];
  const threads = new Map<string, { id: string }[]>();

  function run(body: string): Reply {
    const { agent_id, new_message } = JSON.parse(body) as Record<string, string | undefined>;
    if (agent_id !== HUB_AGENT) return [404, { detail: `Agent '${agent_id}' not found` }];
    const request = JSON.parse(new_message ?? "") as Request;
    const thread = `thread_${String(requests.push(request)).padStart(24, "0")}`;
    const message = (n: number, role: string, value?: string, metadata: object | null = null) => ({
      id: `msg_${n}`,
      object: "thread.message",
      thread_id: thread,
      role,
      metadata,
      content: [{ type: "text", text: { value, annotations: [] } }],
    });
    threads.set(thread, [
      message(1, "user", new_message),
      message(2, "assistant", request.turns_list[0]),
      // Never legal, so an arena that took a log for an answer would have to ask again.
      message(3, "assistant", "Looked at d4", { message_type: "system:log" }),
    ]);
    return [200, thread];
  }

  function answer({ route, query, authorization, body }: Call): Reply {
    if (authorization !== `Bearer ${HUB_TOKEN}`) return [403, { detail: "Not authenticated" }];
    if (route === "POST /v1/threads/runs") return run(body);
    const all = threads.get(/^GET \/v1\/threads\/(\w+)\/messages$/.exec(route)?.[1] ?? "");
    if (!all) return [404, { detail: "Thread not found" }];
    const later = all.slice(all.findIndex(({ id }) => id === query.get("after")) + 1);
    const limit = Number(query.get("limit") ?? 20);
    const data = (query.get("order") === "asc" ? later : later.reverse()).slice(0, limit);
    const ends = { first_id: data[0]?.id ?? "", last_id: data.at(-1)?.id ?? "" };
    return [200, { object: "list", data, has_more: data.length === limit, ...ends }];
  }

  return { ...(await startService(answer)), requests };
}
