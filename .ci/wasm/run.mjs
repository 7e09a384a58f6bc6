// Loads the module that is named on the command line, and checks its fit.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
for (const rows of [20, 200_000]) {
  const fitted = [0, 1, 2].map((index) => instance.exports.coefficient(rows, index));
  assert.deepEqual(fitted, [2, -0.5, 3]);
}
console.log("The wasm module loads, and its fits are exact.");
