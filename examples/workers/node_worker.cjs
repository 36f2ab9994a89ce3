// Node's scrypt, and npm's argon2 and bcrypt if the working folder has them, as a worker: device.
// docs/other-code.md describes the lines.
//
//   lyra2-gpubench run --preset node --device 'worker:node node_worker.cjs'
"use strict";

const crypto = require("node:crypto");
const readline = require("node:readline");

const requireHere = require("node:module").createRequire(`${process.cwd()}/`);

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BCRYPT64 = `./${BASE64.slice(0, 62)}`;
const translated = (text, from, to) => Array.from(text, (letter) => to[from.indexOf(letter)]).join("");

const SCHEMES = {
  scrypt: (password, salt, { mcost, blocks, threads, outlen }) =>
    crypto.scryptSync(password, salt, outlen, { N: mcost, r: blocks, p: threads, maxmem: 2 ** 40 }),
  argon2id: (password, salt, given) =>
    requireHere("argon2").hash(password, {
      raw: true,
      salt,
      version: given.argon2_version,
      memoryCost: given.mcost,
      timeCost: given.tcost,
      parallelism: given.threads,
      hashLength: given.outlen,
    }),
  bcrypt: (password, salt, { tcost }) => {
    const letters = translated(salt.toString("base64"), BASE64, BCRYPT64);
    const stored = requireHere("bcrypt").hashSync(password, `$2b$${String(tcost).padStart(2, "0")}$${letters}`);
    return Buffer.from(translated(stored.slice(-31), BCRYPT64, BASE64), "base64");
  },
};

async function answer(request) {
  const [scheme, ...pairs] = request.split(" ");
  if (!Object.hasOwn(SCHEMES, scheme)) return `unsupported this worker has only ${Object.keys(SCHEMES)}`;
  const { password, salt, ...rest } = Object.fromEntries(pairs.map((pair) => pair.split("=")));
  const given = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, Number(value)]));
  try {
    return (await SCHEMES[scheme](Buffer.from(password, "hex"), Buffer.from(salt, "hex"), given)).toString("hex");
  } catch (error) {
    return `${error.code === "MODULE_NOT_FOUND" ? "unsupported" : "error"} ${error.message.split("\n")[0]}`;
  }
}

async function serve() {
  console.log("ready");
  for await (const line of readline.createInterface({ input: process.stdin })) console.log(await answer(line));
}

serve();
