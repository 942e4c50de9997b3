// Data folders with a long history, cached until the schema or the seeding changes.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";

import { whole } from "./report.mjs";
import { run, startArena } from "./servers.mjs";

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "outflank/seeded");
const seeder = join(import.meta.dirname, "seed.py");

async function startAndStop(outflank, data) {
  await (await startArena(outflank, data)).stop();
}

/** Gives the folder, and the agents and rivals that `seed.py` put in it. */
export async function seeded(outflank, scratch, games) {
  const empty = join(scratch, "empty");
  await startAndStop(outflank, empty);
  const schema = await run("python3", seeder, "describe", join(empty, "outflank.db"));
  const hash = createHash("sha256").update(schema).update(await readFile(seeder));
  const key = hash.digest("hex").slice(0, 12);
  const data = join(cache, key, String(games));
  const contents = join(data, "contents.json");

  if (!existsSync(contents)) {
    console.error(`Seeding ${whole(games)} games in ${data}`);
    await mkdir(cache, { recursive: true });
    const outdated = (await readdir(cache)).filter((other) => other !== key);
    for (const folder of [data, ...outdated.map((other) => join(cache, other))]) {
      await rm(folder, { recursive: true, force: true });
    }
    await startAndStop(outflank, data);
    const database = join(data, "outflank.db");
    const written = await run("python3", seeder, "seed", database, outflank, games);
    // The first start stores the fitted ratings, which a later one need not do.
    await startAndStop(outflank, data);
    await writeFile(contents, written);
  }
  return { data, ...JSON.parse(await readFile(contents, "utf8")) };
}
