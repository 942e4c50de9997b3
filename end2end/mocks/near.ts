// A NEAR chain on loopback: a JSON-RPC node, a redirect wallet and a NEAR Connect wallet.

import { createServer, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";

export interface Transfer {
  signer: string;
  receiver: string;
  yocto: string;
  /** The chain took the transaction, and it failed there. */
  failed?: boolean;
  /** Its block's time in milliseconds; by default, when it is recorded. */
  time?: number;
}

export type Recorded = Required<Transfer> & { hash: string; block: string };

export interface Near {
  /** The address of both the node and the redirect wallet. */
  url: string;
  /** The address of the NEAR Connect wallet list. */
  manifest: string;
  /** Everything on the chain, oldest first. */
  transfers: readonly Recorded[];
  /** Puts a transfer on the chain, as a wallet of the donor's own would, and gives its hash. */
  record(transfer: Transfer): string;
  /**
   * Until the returned function is called, the node keeps questions about this sender waiting
   * (`slow`) or denies knowing the transaction (`unknown`). Other senders are not affected.
   */
  hold(sender: string, how: "slow" | "unknown"): () => void;
  close(): Promise<void>;
}

interface Reply {
  status?: number;
  headers: OutgoingHttpHeaders;
  body?: string;
}

interface Call {
  id: unknown;
  method: string;
  params: Record<string, string | undefined>;
}

export async function startNear(): Promise<Near> {
  const transfers: Recorded[] = [];
  const holds = new Map<string, "unknown" | Promise<void>>();

  function record(transfer: Transfer): Recorded {
    const recorded = {
      failed: false,
      time: Date.now(),
      ...transfer,
      hash: newHash(),
      block: newHash(),
    };
    transfers.push(recorded);
    return recorded;
  }

  function hold(sender: string, how: "slow" | "unknown"): () => void {
    let wake: (() => void) | undefined;
    holds.set(sender, how === "slow" ? new Promise((resolve) => (wake = resolve)) : how);
    return () => {
      holds.delete(sender);
      wake?.();
    };
  }

  async function answer({ method, params }: Call): Promise<object> {
    if (method === "tx") {
      const held = await holds.get(params.sender_account_id ?? "");
      // Like a real node, it finds a transaction whoever is named as its sender.
      const found = transfers.find(({ hash }) => hash === params.tx_hash);
      return found && held !== "unknown"
        ? { result: outcome(found) }
        : rpcError("UNKNOWN_TRANSACTION");
    }
    if (method !== "block") return rpcError("METHOD_NOT_FOUND");
    const found = transfers.find(({ block }) => block === params.block_id);
    if (!found) return rpcError("UNKNOWN_BLOCK");
    return { result: { header: { hash: found.block, timestamp_nanosec: `${found.time}000000` } } };
  }

  function sign(query: URLSearchParams, choice: string | null): Reply {
    const transfer = decode(query.get("transactions") ?? "");
    const back = new URL(query.get("callbackUrl") ?? "");
    if (choice === null)
      return { headers: { "content-type": "text/html" }, body: signPage(transfer) };
    if (choice === "approve") {
      back.searchParams.set("transactionHashes", record(transfer).hash);
    } else {
      const refused = choice === "refuse";
      const message = refused ? "User rejected transaction" : "The balance is too low";
      back.searchParams.set("errorCode", refused ? "userRejected" : "NotEnoughBalance");
      back.searchParams.set("errorMessage", encodeURIComponent(message));
    }
    return { status: 303, headers: { location: back.href } };
  }

  async function route(request: IncomingMessage): Promise<Reply> {
    const { pathname, searchParams } = new URL(request.url ?? "/", url);
    let body = "";
    for await (const chunk of request.setEncoding("utf8")) body += chunk as string;
    switch (pathname) {
      case "/": {
        const call = JSON.parse(body) as Call;
        return json({ jsonrpc: "2.0", id: call.id, ...(await answer(call)) });
      }
      case "/sign":
        return sign(searchParams, new URLSearchParams(body).get("choice"));
      case "/manifest.json":
        return json(manifest(url));
      case "/wallet.js":
        return { headers: { "content-type": "text/javascript" }, body: walletScript(url) };
      case "/send":
        return json(outcome(record(JSON.parse(body) as Transfer)));
      case "/favicon.ico":
        return { status: 204, headers: {} };
      default:
        return { status: 404, headers: {} };
    }
  }

  const server = createServer((request, response) => {
    void route(request)
      .catch((error: unknown): Reply => ({ status: 400, headers: {}, body: String(error) }))
      .then(({ status = 200, headers, body }) => {
        response.writeHead(status, { "access-control-allow-origin": "*", ...headers }).end(body);
      });
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    manifest: `${url}/manifest.json`,
    transfers,
    record: (transfer) => record(transfer).hash,
    hold,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function json(value: object): Reply {
  return { headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

function rpcError(name: string): object {
  return { error: { name: "HANDLER_ERROR", cause: { name, info: {} }, code: -32000 } };
}

/** Any 44 digits of base58 that start with one from 2 to H make 32 bytes. */
function newHash(): string {
  const digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  return `A${Array.from({ length: 43 }, () => digits[Math.floor(Math.random() * 58)]).join("")}`;
}

function outcome({ hash, block, signer, receiver, yocto, failed }: Recorded): object {
  const failure = {
    ActionError: { index: 0, kind: { AccountDoesNotExist: { account_id: receiver } } },
  };
  const status = failed ? { Failure: failure } : { SuccessValue: "" };
  return {
    final_execution_status: "FINAL",
    status,
    transaction: {
      hash,
      signer_id: signer,
      receiver_id: receiver,
      actions: [{ Transfer: { deposit: yocto } }],
    },
    transaction_outcome: { id: hash, block_hash: block },
    receipts_outcome: [{ outcome: { executor_id: receiver, status } }],
  };
}

/** Reads an unsigned transaction, and throws unless it is exactly one transfer. */
function decode(base64: string): Transfer {
  let rest = Buffer.from(base64, "base64");
  if (rest.toString("base64") !== base64) throw new Error("not standard base64");
  const take = (count: number): Buffer => {
    if (rest.length < count) throw new Error("the transaction is cut short");
    const taken = rest.subarray(0, count);
    rest = rest.subarray(count);
    return taken;
  };
  const account = (): string => {
    const name = take(take(4).readUInt32LE()).toString();
    if (!/^[a-z0-9._-]{2,64}$/.test(name)) throw new Error("not an account");
    return name;
  };
  const signer = account();
  if (take(1).readUInt8() !== 0) throw new Error("not an Ed25519 key");
  take(32 + 8); // The key and the nonce.
  const receiver = account();
  take(32); // The block's hash.
  if (take(4).readUInt32LE() !== 1 || take(1).readUInt8() !== 3)
    throw new Error("not one transfer");
  const yocto = take(8).readBigUInt64LE() + (take(8).readBigUInt64LE() << 64n);
  if (rest.length > 0) throw new Error("bytes follow the transaction");
  return { signer, receiver, yocto: yocto.toString() };
}

const CHOICES = ["Approve", "Refuse", "Fail"]
  .map((label) => `<button name="choice" value="${label.toLowerCase()}">${label}</button>`)
  .join("");

function signPage({ signer, receiver, yocto }: Transfer): string {
  return `<!DOCTYPE html><title>Mock Wallet</title>
    <p>${signer} sends ${yocto} yoctoNEAR to ${receiver}</p><form method="post">${CHOICES}</form>`;
}

function manifest(url: string): object {
  const wallet = {
    id: "mock-wallet",
    name: "Mock Wallet",
    icon: "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E",
    website: url,
    version: "1.0.0",
    executor: `${url}/wallet.js`,
    type: "sandbox",
    features: {
      signAndSendTransaction: true,
      signInWithoutAddKey: true,
      mainnet: true,
      testnet: true,
    },
    permissions: { storage: true },
  };
  return { version: "1.0.0", wallets: [wallet] };
}

/**
 * NEAR Connect runs this in a new frame for each call, and gives it `selector`. The frame slides in,
 * which Playwright does not wait for, so a click may miss: use `press("Enter")` on its buttons.
 */
function walletScript(url: string): string {
  return `
    async function ask(html) {
      const root = document.getElementById("root");
      root.innerHTML = html;
      root.style.display = "flex";
      await selector.ui.showIframe();
      return new Promise((resolve) => {
        for (const button of root.querySelectorAll("button")) button.onclick = () => resolve(button.value);
      });
    }
    async function getAccounts() {
      const accountId = await selector.storage.get("account");
      return accountId ? [{ accountId }] : [];
    }
    selector.ready({
      getAccounts,
      async signIn() {
        await ask('<label>Account <input></label><button>Connect</button>');
        await selector.storage.set("account", document.querySelector("input").value);
        return getAccounts();
      },
      signOut: () => selector.storage.remove("account"),
      async signAndSendTransaction({ receiverId: receiver, actions }) {
        if (actions.length !== 1 || actions[0].type !== "Transfer") throw new Error("not one transfer");
        const [{ accountId: signer }] = await getAccounts();
        const yocto = actions[0].params.deposit;
        const choice = await ask(\`<p>\${signer} sends \${yocto} yoctoNEAR to \${receiver}</p>${CHOICES}\`);
        if (choice !== "approve") throw new Error(choice === "refuse" ? "User rejected" : "The balance is too low");
        const body = JSON.stringify({ signer, receiver, yocto });
        return (await fetch("${url}/send", { method: "POST", body })).json();
      },
    });`;
}
