// Pays a donation in the page, through NEAR Connect.

const START_LIMIT_MS = 30_000;
// Wallets share no error codes, so a refusal is known by its words.
const REFUSAL =
  /user.{0,20}(reject|cancel|den[iy]|declin|clos)|(rejected|cancell?ed|denied|declined) by (the )?user|wallet closed/i;

/**
 * Has the donor's wallet send the transfer, and returns its hash, which is still to be confirmed.
 * Throws an Error with a message for the donor. Its name is "Refused" if the donor said no.
 *
 * @param {object} payment
 * @param {"mainnet" | "testnet"} payment.network
 * @param {string} payment.donor
 * @param {string} payment.recipient
 * @param {string} payment.yocto The amount, in decimal digits.
 * @param {string} [payment.manifest] The wallet list's address, if not NEAR Connect's own.
 * @param {string} [payment.cspNonce] A script nonce of the page, without `-` or `_`.
 * @returns {Promise<string>}
 */
export async function pay({ network, donor, recipient, yocto, manifest, cspNonce }) {
  const wallet = await connect({ network, donor, manifest, cspNonce }).catch((error) => {
    throw explain(error, "Connecting to the wallet failed, and nothing was paid.");
  });
  try {
    const outcome = await wallet.signAndSendTransaction({
      signerId: donor,
      receiverId: recipient,
      actions: [{ type: "Transfer", params: { deposit: yocto } }],
    });
    const hash = outcome?.transaction?.hash ?? outcome?.transaction_outcome?.id;
    if (typeof hash !== "string") throw new Error("The wallet gave no transaction hash.");
    return hash;
  } catch (error) {
    // A wallet can fail after it has sent the transfer.
    throw explain(
      error,
      "The payment failed. Look in your wallet before you pay again: if it was sent, enter its hash.",
    );
  }
}

async function connect({ network, donor, manifest, cspNonce }) {
  // NEAR Connect drops these two from a nonce, and its frames would then never start.
  if (/[-_]/.test(cspNonce ?? "")) throw new Error("The page's nonce holds - or _.");
  const { NearConnector, SandboxWallet } = await import("./near-connect.js");
  const connector = new NearConnector({
    network,
    manifest,
    cspNonce,
    excludedWallets: ["mynearwallet"],
    // Otherwise a message from any window could start a sign-in.
    autoConnect: false,
  });
  await connector.whenManifestLoaded;
  if (connector.availableWallets.length === 0)
    throw new Error("The list of wallets could not be loaded.");

  const walletId = await connector.selectWallet();
  const wallet = await connector.wallet(walletId);
  const connecting = connector.connect({ walletId });
  await (wallet instanceof SandboxWallet ? unlessStalled(connecting) : connecting);

  const [account] = await wallet.getAccounts({ network });
  if (account?.accountId !== donor) {
    // So that the next try asks for an account again. The mismatch is the error worth showing.
    await connector.disconnect(wallet).catch(() => {});
    throw new Error(
      `The wallet is signed in as ${account?.accountId ?? "nobody"}, not as ${donor}.`,
    );
  }
  return wallet;
}

/** NEAR Connect waits for ever, and shows nothing, when a wallet's script does not start. */
function unlessStalled(connecting) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("The wallet did not start.")), START_LIMIT_MS);
    const onMessage = ({ data }) => data?.method === "wallet-ready" && clearTimeout(timer);
    addEventListener("message", onMessage);
    connecting.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      removeEventListener("message", onMessage);
    });
  });
}

function explain(cause, failure) {
  const said = typeof cause === "string" ? cause : (cause?.message ?? "");
  if (!REFUSAL.test(said)) return new Error(`${failure} ${said}`.trim(), { cause });
  return Object.assign(new Error("You refused in the wallet, or closed it.", { cause }), {
    name: "Refused",
  });
}
