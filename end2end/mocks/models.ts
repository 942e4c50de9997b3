// An OpenAI-compatible server whose models play the first move that the reply's schema allows.

import { type Service, startService } from "./service.ts";

export const REASONING = "The first one will do.";

interface Chat {
  messages: { content: string }[];
  response_format?: { json_schema: { schema: { properties: { move: { enum: string[] } } } } };
}

export interface Models extends Service {
  /** None at first. Pushing a name installs that model. */
  installed: string[];
  /** Every prompt that it has been sent. */
  prompts: string[];
}

export async function startModels(): Promise<Models> {
  const installed: string[] = [];
  const prompts: string[] = [];
  const service = await startService(({ route, body }) => {
    if (route === "GET /v1/models") return [200, { data: installed.map((id) => ({ id })) }];
    if (route !== "POST /v1/chat/completions") return [404, {}];
    const { messages, response_format } = JSON.parse(body) as Chat;
    prompts.push(...messages.map(({ content }) => content));
    const move = response_format?.json_schema.schema.properties.move.enum[0];
    const message = { role: "assistant", content: JSON.stringify({ move }), reasoning: REASONING };
    const usage = { prompt_tokens: 90, completion_tokens: 10, total_tokens: 100 };
    return [200, { choices: [{ message, finish_reason: "stop" }], usage }];
  });
  return { ...service, installed, prompts };
}
