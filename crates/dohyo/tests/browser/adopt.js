import assert from "node:assert/strict";
import { createAccount, inBrowser, setupUrl } from "./browser.js";

await inBrowser(async (open) => {
  const owner = await open(setupUrl);
  await createAccount(owner, "setup", "親方");
  await owner.click("#arena");
  await owner.click("#league");
  assert.equal(await owner.textContent("#rules-version"), "1");
  assert.equal(await owner.locator("#standings table").first().locator("tbody tr").count(), 2);
  const ladder = owner.locator(".ladder").first();
  assert.equal(await ladder.locator("li").count(), 7);
  assert.equal(await ladder.locator("[aria-current]").count(), 1);
  assert.ok(await owner.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  await owner.click("#records a");
  await owner.waitForSelector("#step-8");
  assert.equal(await owner.locator("section.step").count(), 8);
  assert.ok((await owner.locator("section.step[data-done]").count()) >= 7);
  await owner.waitForSelector("#step-1 #turn-1");
  assert.equal(await owner.locator("main img").count(), 0);
  await owner.click(".trail a[href='/arena/league']");

  const proposal = owner.locator(".proposal[data-state=open]");
  await proposal.locator(".changes .add").first().waitFor();
  await proposal.locator("textarea").fill("次の試合で確かめる。");
  await proposal.locator(".adopt").click();
  await owner.click("#confirm-yes");
  assert.match(await owner.textContent(".proposal[data-state=adopted]"), /次の試合で確かめる。/);
  assert.equal(await owner.textContent("#rules-version"), "2");

  await owner.reload();
  assert.equal(await owner.textContent("#rules-version"), "2");
  assert.equal(await owner.locator(".proposal[data-state=open]").count(), 0);
});
