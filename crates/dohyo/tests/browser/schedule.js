import assert from "node:assert/strict";
import { createAccount, inBrowser, setupUrl } from "./browser.js";

/** 太鼓 and a line's end, as Japanese Windows saves them. */
const TAIKO_IN_SHIFT_JIS = Buffer.from("91be8cdb0d0a", "hex");

await inBrowser(async (open) => {
  const admin = await open(setupUrl);
  await createAccount(admin, "setup", "親方");
  await admin.click("#tab-schedule");
  const upload = async (buffer) => {
    await admin.setInputFiles("#import-file", { name: "予定.csv", mimeType: "text/csv", buffer });
    await admin.click("#import");
  };
  const outcome = async () => {
    await admin.waitForSelector("#panel-schedule form[data-busy]", { state: "detached" });
    const problems = await admin.locator("#panel-schedule .error").allTextContents();
    return [await admin.textContent("#schedule-days tbody a"), problems.join("")];
  };

  await admin.fill("#import-text", "三味線");
  await admin.click("#import");
  assert.deepEqual(await outcome(), ["三味線", ""]);

  await admin.fill("#import-text", "");
  await upload(Buffer.concat([TAIKO_IN_SHIFT_JIS, Buffer.from("piano")]));
  const [unchanged, problem] = await outcome();
  assert.equal(unchanged, "三味線");
  assert.match(problem, /予定\.csv:2: .*piano/);

  await upload(Buffer.alloc(251 * 1024, "\n"));
  assert.match((await outcome())[1], /250 KiB/);

  await upload(TAIKO_IN_SHIFT_JIS);
  assert.deepEqual(await outcome(), ["太鼓", ""]);
});
