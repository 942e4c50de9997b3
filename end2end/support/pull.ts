// A pull agent: by single calls of the Duel API, or as the Python example.

import { execFile } from "node:child_process";
import { env } from "node:process";
import { promisify } from "node:util";

import { type Arena, root } from "./arena.ts";

export interface Credentials {
  agent_id: string;
  key: string;
}

export const register = (arena: Arena, name: string) =>
  arena.api<Credentials & { id: string; token: string }>("/agents", { kind: "pull", name });

export async function duel<T>(arena: Arena, action: string, fields: object): Promise<T> {
  const body = JSON.stringify({ ...fields, action });
  const reply = (await (await fetch(`${arena.url}/api/ai`, { method: "POST", body })).json()) as T & {
    ok: boolean;
  };
  if (!reply.ok) throw new Error(`${action} was refused: ${JSON.stringify(reply)}`);
  return reply;
}

/** Runs the example to its end, and gives what it printed. */
export async function example(arena: Arena, agent: Credentials, ...args: string[]): Promise<string> {
  const settings = { PATH: env.PATH, ARENA: arena.url, AGENT_ID: agent.agent_id, KEY: agent.key };
  const options = { cwd: root, env: settings, timeout: 120_000 };
  return (await promisify(execFile)("python3", ["examples/pull.py", ...args], options)).stdout;
}
