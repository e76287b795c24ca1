import assert from "node:assert/strict";
import { chromium } from "playwright-core";

export const [siteUrl, setupUrl] = process.argv.slice(2);

/** Gives `test` a way to open phones, each with its own cookies, and fails it on any script or policy error. */
export async function inBrowser(test) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const errors = [];
  try {
    await test(async (url, beforeScripts = () => {}) => {
      const context = await browser.newContext({ locale: "ja", viewport: { width: 390, height: 760 } });
      const page = await context.newPage();
      page.setDefaultTimeout(90_000);
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => /Content Security/.test(message.text()) && errors.push(message.text()));
      await page.addInitScript(beforeScripts);
      await page.goto(url);
      return page;
    });
    assert.deepEqual(errors, []);
  } finally {
    await browser.close();
  }
}

/** Waits for a turn's answer, and returns it. */
export async function answerOf(page, number) {
  const answer = await page.getAttribute(`#question-${number}[data-answer]`, "data-answer");
  await page.waitForSelector("#ask-form[data-busy]", { state: "detached" });
  return answer;
}

export async function ask(page, number, text) {
  await page.fill("#question", text);
  await page.keyboard.press("Enter");
  return answerOf(page, number);
}

export async function createAccount(page, form, name) {
  await page.fill(`#${form}-name`, name);
  await page.fill(`#${form}-password`, "long enough");
  await page.click(`#${form}-submit`);
}
