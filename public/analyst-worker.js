// The Othello engine, off the page's thread. Messages both ways are JSON: `Job` and `Report` in
// crates/model/src/review.rs.
import start, { work } from "./analyst.js";

const started = start();

self.onmessage = async ({ data }) => {
  try {
    await started;
    work(data);
  } catch (error) {
    self.postMessage(JSON.stringify({ Failed: String(error) }));
  }
};
