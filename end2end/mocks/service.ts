// A JSON service on loopback, on which the other mocks are built.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Call {
  /** The method and the path, such as `GET /v1/models`. */
  route: string;
  query: URLSearchParams;
  authorization?: string;
  body: string;
}

export interface Service {
  url: string;
  close(): void;
}

export type Reply = [status: number, json: unknown];

export async function startService(answer: (call: Call) => Reply): Promise<Service> {
  const server = createServer((request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "/", "http://127.0.0.1");
    const [route, { authorization }] = [`${request.method} ${pathname}`, request.headers];
    void text(request)
      .then((body) => answer({ route, query, authorization, body }))
      .catch((error: unknown): Reply => [500, String(error)])
      .then(([status, json]) => {
        response.writeHead(status, { "content-type": "application/json" });
        response.end(JSON.stringify(json));
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
