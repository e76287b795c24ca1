import assert from "node:assert/strict";
import { createAccount, inBrowser, setupUrl, siteUrl } from "./browser.js";

const arenaUrl = new URL("/arena", siteUrl).href;
const MODELS = /lab\/[abc]/;

await inBrowser(async (open) => {
  const admin = await open(setupUrl);
  await createAccount(admin, "setup", "親方");
  await admin.click("#arena");
  await admin.fill("#duel-player", "lab/a");
  await admin.fill("#duel-opponent-1", "lab/b");
  await admin.fill("#duel-turns", "4");
  await admin.click("#duel-form .price");
  await admin.waitForSelector("#duel-form .estimate .document");
  await admin.click("#duel-start");

  const firstTurn = await admin.waitForSelector("#turns > li");
  await admin.waitForSelector("#match-state[data-state=complete]");
  assert.ok(await firstTurn.evaluate((node) => node.isConnected), "a later turn redrew the first");
  assert.equal(await admin.locator("#turns > li").count(), 4);
  assert.match(await admin.textContent("#turn-1"), /Speech number \d+\./);
  assert.equal(await admin.textContent("#turn-1 strong"), "bold");
  assert.equal(await admin.locator("main img").count(), 0);
  assert.equal(await admin.evaluate(() => window.hacked), undefined);
  assert.ok(await admin.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  assert.equal(await admin.locator(".verdict").count(), 2);
  await admin.locator(".verdict .decisive").first().click();
  await admin.waitForSelector("#turn-1.cited:focus");

  assert.doesNotMatch(await admin.content(), MODELS);
  await admin.click(".guess-different");
  await admin.waitForSelector("#truth[data-tone=right]");
  const backstage = await admin.textContent("#backstage");
  assert.ok(backstage.includes("lab/a") && backstage.includes("lab/b"), backstage);
  const matchUrl = admin.url();

  const visitor = await open(arenaUrl);
  await visitor.waitForSelector("#sign-in");
  assert.equal(await visitor.locator(".run, form").count(), 0);
  await visitor.goto(matchUrl);
  await visitor.waitForSelector("#failure #sign-in");
  assert.doesNotMatch(await visitor.content(), /Speech number/);

  await admin.click(".trail a[href^='/arena/runs/']");
  await admin.waitForSelector("#report .document");
  await admin.click(".publish");
  await admin.waitForSelector(".run[data-published]");

  await visitor.goto(arenaUrl);
  await visitor.click(".run h3 a");
  await visitor.waitForSelector("#report .document");
  assert.equal(await visitor.locator(".run button").count(), 0);
  await visitor.click("#matches a");
  await visitor.waitForSelector("#turn-3");
  assert.doesNotMatch(await visitor.content(), MODELS);
  await visitor.click(".guess-same");
  await visitor.waitForSelector("#truth[data-tone=wrong]");
});
