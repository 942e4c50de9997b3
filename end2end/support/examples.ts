// The example webhooks, as processes.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

import type { Service } from "../mocks/service.ts";
import { root } from "./arena.ts";

/** Runs an example on a free port. `command` is the program and its script. */
export async function startExample(command: string): Promise<Service> {
  const [program = "", script = ""] = command.split(" ");
  const agent = spawn(program, [script, "0"], { cwd: root, stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(agent.stdout)) {
    return { url: line.replace("Listening on ", ""), close: () => void agent.kill() };
  }
  throw new Error(`${command} stopped before it was listening.`);
}
